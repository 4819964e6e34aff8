import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { withDiagram, openLabelling, openView } from '../../src/api/index.ts';
import { model } from '../../test/bpmn/draw.ts';
import { launchBrowser } from '../../test/browser/launch.ts';
import { startStudio } from '../../test/studio/start.ts';
import { corpusPath } from '../../test/support/corpus.ts';
import { inputFile, milliseconds, type Row } from '../measure.ts';
import { generated } from './data.ts';

const TRIALS = 9;
const BUSY = '[aria-busy=true]';

/** Wall time as the user sees it, taken in the page: from the input event to the frame that shows its result. */
export default async function* studio(): AsyncGenerator<Row> {
  const browser = await launchBrowser();
  try {
    for (const [what, path] of [
      ['the largest IBM net', await largestSafe('nets/ibm-process-libraries/models', '.lola')],
      ['the largest MIWG model', await largestSafe('bpmn/miwg', '.bpmn')],
    ]) {
      yield* inStudio(browser, inputFile(basename(path), readFileSync(path)), what, clicks);
    }
    const [small, large] = [await withTasks(browser, 100, TRIALS), await withTasks(browser, 1000, 3)];
    yield* small;
    for (const [at, what] of ['the first diagram', 'an edit to its verdict'].entries())
      yield growth(`${what}, 1,000 tasks against 100`, small[at].value, large[at].value, 10);
    yield* withData(browser);
  } finally {
    await browser.close();
  }
  await inLibrary(1000);
  const [usual, tenfold] = [await inLibrary(1000), await inLibrary(10_000)];
  yield { what: 'studio: reading, laying out and labelling 1,000 tasks in the library', value: usual, unit: 'ms' };
  yield growth('the same on 10,000 tasks against 1,000', usual, tenfold, 15);
}

/** Blocks of four tasks with a choice in each, and no diagram. */
function choices(tasks: number): string {
  const blocks = Array.from({ length: tasks / 4 }, (_, at) => {
    const next = at < tasks / 4 - 1 ? `A${at + 1}` : 'end';
    return `A${at} > xor${at} > B${at} > xorJoin${at} > D${at} > ${next}; xor${at} > C${at} > xorJoin${at}`;
  });
  return model(['start > A0', ...blocks].join(';'));
}

async function withTasks(browser: Browser, tasks: number, trials: number): Promise<Row[]> {
  inputFile(`choices${tasks}.security.yaml`, 'labels:\n  high: [B20]\nsoundness: true\n');
  const [file, what] = [inputFile(`choices${tasks}.bpmn`, choices(tasks)), `a model of ${tasks} tasks`];
  const deleted = Array.from({ length: trials }, (_, at) => `C${at}`);
  const rows: Row[] = [];
  for await (const row of inStudio(browser, file, what, (page) => edits(page, what, deleted, 200))) rows.push(row);
  return rows;
}

/** An edit may take as long as the command may for that secret. */
function withData(browser: Browser): AsyncGenerator<Row> {
  const { model: text, decisions } = generated(5);
  inputFile('with-data/decisions.dmn', decisions);
  inputFile('with-data/stages.security.yaml', 'opacity:\n  - { observer: "group:mailers", task: check_v0_5 }\n');
  const what = '200 tasks with data and a secret';
  const deleted = Array.from({ length: 5 }, (_, at) => `file0_${at}`);
  return inStudio(browser, inputFile('with-data/stages.bpmn', text), what, (page) => edits(page, what, deleted, 2000));
}

/** What the studio's worker does for a model, apart from the analyses. */
function inLibrary(tasks: number): Promise<number> {
  const file = { name: 'choices.bpmn', content: choices(tasks) };
  return milliseconds(async () => {
    await withDiagram(file);
    const view = await openView({ model: file });
    const changes = view.outline.tasks.map(({ id }) => ({ id, level: 'high' as const }));
    const name = 'choices.security.yaml';
    view.follow({ name, content: view.relabel({ name, content: '' }, changes) }, view.outline);
  });
}

function growth(what: string, usual: number, tenfold: number, atMost: number): Row {
  const detail = `${Math.round(tenfold)} ms against ${Math.round(usual)} ms`;
  return { what: `studio: ${what}`, value: tenfold / usual, unit: '×', atMost, detail };
}

/** By the size of the file. Only a safe model has implied labels. */
async function largestSafe(folder: string, ending: string): Promise<string> {
  const files = readdirSync(corpusPath(folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(corpusPath(folder), name))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  for (const name of files) {
    if (await openLabelling({ model: { name, content: readFileSync(name) } }).catch(() => false)) return name;
  }
  throw new Error(`No model in ${folder} is safe.`);
}

async function* inStudio(
  browser: Browser,
  file: string,
  what: string,
  measure: (page: Page, what: string) => Promise<Row>,
): AsyncGenerator<Row> {
  const { address, stop } = await startStudio(file);
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  try {
    // The loader of this file wraps named functions in a helper, which the page must then have.
    await page.addInitScript('globalThis.__name = (own) => own');
    await page.goto(address, { waitUntil: 'commit' });
    const shown = await page.waitForFunction(() => document.querySelector('.djs-shape') && performance.now());
    const value = Number(await shown.jsonValue());
    yield { what: `studio: the first diagram, ${what}`, value, unit: 'ms', atMost: 1500, detail: basename(file) };
    await page.waitForSelector('.is-task', { state: 'attached' });
    await settle(page);
    yield await measure(page, what);
  } finally {
    await page.close();
    stop();
  }
}

async function clicks(page: Page, what: string): Promise<Row> {
  const ids = await page.$$eval('.is-task', (tasks) => tasks.map((task) => (task as SVGElement).dataset.task!));
  const times: number[] = [];
  // A stride that shares no factor with the count visits tasks from all over the model.
  for (let trial = 0; times.length < TRIALS && trial < ids.length; trial++) {
    const task = `[data-task="${ids[(trial * 7919) % ids.length]}"]`;
    const time = await timed(page, task, '.implied');
    if (time !== undefined) times.push(time);
    await settle(page);
    await page.dispatchEvent(task, 'click');
    await settle(page);
  }
  return rowOf(`studio: a click to its implied labels, ${what}`, times, 50);
}

async function edits(page: Page, what: string, deleted: readonly string[], atMost: number): Promise<Row> {
  const times: number[] = [];
  await page.getByRole('button', { name: 'Edit', exact: true }).click();
  for (const task of deleted) {
    await page.dispatchEvent(`[data-task=${task}]`, 'click');
    await page.waitForSelector('.djs-context-pad.open [data-action=delete]', { state: 'attached' });
    times.push(
      (await timed(page, '[data-action=delete]', `body:not(:has([data-task=${task}])) .status:not(${BUSY})`, 30_000))!,
    );
    await settle(page);
  }
  return rowOf(`studio: an edit to its verdict, ${what}`, times, atMost);
}

/** Clicks `target`. Undefined if nothing matches `result` in time. */
function timed(page: Page, target: string, result: string, limit = 1000): Promise<number | undefined> {
  return page.evaluate(
    async ([selector, wanted, most]) => {
      const frame = (): Promise<number> => new Promise(requestAnimationFrame);
      const start = performance.now();
      document.querySelector(selector)!.dispatchEvent(new MouseEvent('click', { bubbles: true }));
      do await frame();
      while (!document.querySelector(wanted) && performance.now() - start < most);
      // A task that is queued from a frame runs when that frame has been painted.
      await new Promise((resolve) => setTimeout(resolve));
      return document.querySelector(wanted) ? performance.now() - start : undefined;
    },
    [target, result, limit] as const,
  );
}

async function settle(page: Page): Promise<void> {
  await page.waitForSelector(BUSY, { state: 'detached' });
  await page.waitForTimeout(300);
}

function rowOf(what: string, times: number[], atMost: number): Row {
  const sorted = times.toSorted((a, b) => a - b);
  const detail = `median of ${times.length}; the first took ${Math.round(times[0])} ms, the slowest ${Math.round(sorted.at(-1)!)} ms`;
  return { what, value: sorted[sorted.length >> 1], unit: 'ms', atMost, detail };
}
