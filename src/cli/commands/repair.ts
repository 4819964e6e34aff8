import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import {
  checkCommand,
  extensionOf,
  type FailedReport,
  InputError,
  repair,
  REPAIR_EDIT_KINDS as KINDS,
  type RepairAnswer,
  type RepairEditKind,
  type RepairOptions,
  type Report,
  type Request,
  specPathFor,
  XML_ENDINGS,
} from '../../api/index.ts';
import { isSameFile, writeFiles } from '../files.ts';
import { type CommonOptions, positiveInteger, withCommonOptions, withQuestionOptions } from '../options.ts';
import { bytesAtRisk, marked, refusal, requireNoInput } from '../overwrite.ts';
import { runOnModels } from '../run.ts';
import type { Subcommand } from '../subcommand.ts';
import type { FileContent } from '../writer.ts';

type Options = CommonOptions & RepairOptions & { write?: string };

export default {
  description: 'find the cheapest edits of the model that close its leaks, and write them',
  examples: ['loan.bpmn', 'loan.bpmn --allow reorder --output repair.html', 'opacity/patrol.fsm'],
  page: 'repair',
  idle: ['--jobs', '--verbose', '--agents', '--assert', '--set'],
  define(command) {
    command
      .argument('<model>', 'a process in any notation, or an automaton')
      .option('--allow <kind>', `use only these edits (repeatable): ${KINDS.join(', ')}`, kinds)
      .option('--write <file>', 'store the model with the best repair')
      .option('--pick <n>', 'write, or show in HTML, this repair of the list', positiveInteger);
    withCommonOptions(withQuestionOptions(command)).action((path: string, options: Options) =>
      runOnModels([path], options, (request) => repairAndStore(request, options)),
    );
  },
} satisfies Subcommand;

function kinds(text: string, before: RepairEditKind[] = []): RepairEditKind[] {
  const kind = KINDS.find((own) => own === text);
  if (kind) return [...before, kind];
  throw new InvalidArgumentError(`Give one of ${KINDS.join(', ')}.`);
}

async function repairAndStore(
  request: Request,
  { write: target, pick, force, format }: Options,
): Promise<Report<RepairAnswer> | FailedReport> {
  if (target !== undefined) requireNoInput('--write', target, request.spec ? [request.spec.name] : []);
  const isShown = format === 'html';
  const report = await repair({
    ...request,
    pick: pick ?? (target !== undefined || isShown ? 1 : undefined),
    to: target && extensionOf(target),
  });
  if (report.error) return report;
  const { repaired, repairedSpec, usesOtherFiles, ...rest } = report;
  const shown = isShown ? report : rest;
  if (target === undefined) return shown;
  if (!repaired) return { ...shown, notes: [...report.notes, `${target} was not written.`] };
  const isModel = isSameFile(target, request.model.name);
  if (isModel && repaired.name !== request.model.name) {
    const message = `--write would replace ${target} by a copy in another notation.`;
    throw new InputError({
      code: 'usage/wrong-kind',
      message,
      remedy: `Give --write a new name that ends in .${extensionOf(repaired.name)}.`,
    });
  }
  const specs = repairedSpec
    ? [{ path: specPlace(target, repairedSpec, request, isModel, force), content: repairedSpec.content }]
    : [];
  writeFiles([{ path: target, content: contentFor(target, repaired, isModel, force) }, ...specs]);
  const paths = [target, ...specs.map(({ path }) => path)];
  const title = `Wrote repair ${report.picked} to ${paths.join(' and ')}`;
  // The spec file stays beside the original.
  const spec = isModel || repairedSpec ? undefined : request.spec?.name;
  const details = spec === undefined ? [] : [{ label: 'to check it', lines: [checkCommand([target, '--spec', spec])] }];
  const isElsewhere = dirname(resolve(target)) !== dirname(resolve(request.model.name));
  const away = `${target} needs the forms, decisions and called processes of the model in its own folder, or below.`;
  const written: Report<RepairAnswer & { written: string[] }> = {
    ...shown,
    written: paths,
    notes: [...report.notes, ...(usesOtherFiles && isElsewhere ? [away] : [])],
    findings: [...report.findings, { verdict: 'info', rule: 'repair/written', title, details }],
  };
  return written;
}

/** Beside the written model. A spec file is replaced only along with its own model. */
function specPlace(
  target: string,
  { content }: Request['model'],
  { spec, isSpecShared }: Request,
  isModel: boolean,
  force = false,
): string {
  if (isModel && spec && !isSpecShared) return spec.name;
  const path = specPathFor(target);
  requireNoInput('--write', path, spec && !isModel ? [spec.name] : []);
  if (!force && bytesAtRisk(path) > 0 && readFileSync(path, 'utf8') !== content)
    throw refusal('--write', path, 'is another spec file');
  return path;
}

/** The model itself gets no mark, so that no later run takes it for an output that it may replace. */
function contentFor(target: string, { name, content }: Request['model'], isModel: boolean, force = false): FileContent {
  const [wanted, given] = [name, target].map(extensionOf);
  const isXml = (ending: string): boolean => XML_ENDINGS.includes(ending);
  if (
    given !== '' &&
    given !== wanted &&
    !(isXml(given) ? wanted !== 'fsm' && wanted !== 'gen' : isXml(wanted) && /^(bpmn|pnml)$/.test(given))
  ) {
    const message = `The repaired model is a .${wanted} file, which ${target} would not be read as.`;
    throw new InputError({ code: 'usage/wrong-kind', message, remedy: `Give --write a name that ends in .${wanted}.` });
  }
  if (!isModel && typeof content === 'string') return marked('--write', target, content, wanted, force);
  if (!isModel && !force && bytesAtRisk(target) > 0 && !readFileSync(target).equals(content as Uint8Array))
    throw refusal('--write', target, 'is not marked as an earlier output');
  return content;
}
