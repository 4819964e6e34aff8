import { BpmnModdle } from 'bpmn-moddle';
import { expect, test } from 'vitest';
import { check, repair } from '../../src/api/index.ts';
import { corpusFile, corpusRows } from '../support/corpus.ts';
import { ON_DISK, sampledLeaks } from '../support/leaks.ts';

test('real leaks get a repair that passes check, and that bpmn-moddle reads as cleanly as the original', async () => {
  const leaks = await (process.env.EVERY ? sampledLeaks(300) : sampledLeaks(20, 23));
  // New lines move the faults that the file already had.
  const warningsOf = async (content) =>
    (await new BpmnModdle().fromXML(Buffer.from(content).toString())).warnings.map(({ message }) =>
      message.replace(/\b(line|column): \d+/g, ''),
    );
  let repaired = 0;
  for (const { file, ...leak } of leaks) {
    const asked = { ...leak, ...ON_DISK };
    const model = corpusFile('bpmn', file);
    const report = await repair({ model, ...asked, allow: ['cover', 'disguise', 'reorder', 'withhold'], pick: 1 });
    if (!report.repaired) continue;
    repaired++;
    expect((await check({ ...asked, model: report.repaired, spec: report.repairedSpec })).exitStatus, file).toBe(0);
    // A cover has the performer of its step, so a reference to one that the file lacks comes once more.
    const old = new Set(await warningsOf(model.content));
    expect(
      (await warningsOf(report.repaired.content)).filter((own) => !old.has(own)),
      file,
    ).toEqual([]);
  }
  expect(repaired / leaks.length).toBeGreaterThanOrEqual(process.env.EVERY ? 0.9 : 0.8);
}, 600_000);

test("insertion functions for VEiP's examples", async () => {
  const stated = { 'models/test1-G.fsm': false, 'models/test2-G.fsm': true };
  for (const { model, verdict } of corpusRows('opacity', 'veip-examples', 'expected.tsv')) {
    if (verdict === 'opaque') continue;
    const { repairs, tried } = await repair({
      model: corpusFile('opacity', 'veip-examples', model),
      allow: ['insert'],
    });
    expect(repairs.length > 0, model).toBe(!tried[0].isImpossible);
    if (model in stated) expect(repairs.length > 0, model).toBe(stated[model]);
  }
});

test('a repair that cuts many mappings says once what the job worker may fetch', async () => {
  const model = corpusFile('bpmn/miwg/sap-signavio-process-manager-19.9.0/C.8.1-roundtrip.bpmn');
  const leak = { observer: ['worker:emailService'], secret: ['_2b960d84-feb1-46a9-a1a1-c300dd996b99'] };
  const { findings } = await repair({ model, ...leak, ...ON_DISK, allow: ['cover', 'disguise', 'withhold'] });
  const told = JSON.stringify(findings.find(({ title }) => title.startsWith('Repair 1')).details);
  expect(told.match(/do not hand/g).length).toBeGreaterThan(1);
  expect(told.match(/let job worker/g)).toHaveLength(1);
});
