import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Budget } from '../../src/base/budget.ts';
import { convert, explore, mutate } from '../../src/api/index.ts';
import { plainNet } from '../../src/models/net/plain.ts';
import { ends, model, sub } from '../bpmn/draw.ts';
import { blocks, drawBlock, drawn, graphs } from '../bpmn/random.ts';
import { converted, meaningOf, verdictsOf } from '../support/conversion.ts';
import { enabled, fired, nets, reachable } from '../support/nets.ts';

const bpmn = (file) => (typeof file === 'string' ? { name: 'a.bpmn', content: file } : file);
const example = (name) => readFileSync(new URL(`../../examples/${name}`, import.meta.url), 'utf8');
const TWO_FLOWS_IN = bpmn(model('start > xor > Check > Pay; xor > Pay'));
const STOPPED = bpmn(model('start > and > Sub > stop; and > B > C', { Sub: sub('A'), stop: ends('terminate') }));
const GUARDED = {
  name: 'a.pnml',
  content: `<pnml><net id="n"><place id="p" initialMarking="1"/><place id="q"/>
    <transition id="t" guard="x ?? @ 1"><name><text>100% {sure} &amp; ]]&gt;</text></name></transition>
    <arc id="a" source="p" target="t"/><arc id="b" source="t" target="q"/>
    <finalmarkings><marking><place idref="q"><text>1</text></place></marking></finalmarkings></net></pnml>`,
};
const FAIR = { name: 'a.lola', content: 'PLACE p; MARKING p; TRANSITION t LOW WEAK FAIR CONSUME p; PRODUCE;' };

describe.each(['pnml', 'lola'])('converted to %s', (to) => {
  test('a model reads back whole', async () => {
    const files = fc.oneof(
      blocks.map((tree) => drawBlock(tree).file),
      graphs.map(drawn),
    );
    await fc.assert(
      fc.asyncProperty(files.map(bpmn), async (file) => {
        const copy = await converted(file, to, { maxStates: 300 });
        fc.pre(copy.error?.code !== 'convert/not-plain');
        expect(await meaningOf(copy)).toEqual(await meaningOf(file));
      }),
      { numRuns: 40 },
    );
  });

  test.each([GUARDED, FAIR])('$name keeps its approximations, final markings and fairness', async (file) => {
    expect(await meaningOf(await converted(file, to))).toEqual(await meaningOf(file));
  });

  test('what is unread but cannot change the flow leaves soundness decided', async () => {
    const content = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:hushflow="urn:hushflow">
      <process id="p"><startEvent id="s"/><endEvent id="e"/>
      <task id="t"><extensionElements><hushflow:unread what="a copy" keepsFlow="true"/></extensionElements></task>
      <sequenceFlow id="a" sourceRef="s" targetRef="t"/><sequenceFlow id="b" sourceRef="t" targetRef="e"/></process></definitions>`;
    const copy = await converted(bpmn(content), to);
    for (const file of [bpmn(content), copy]) expect(await verdictsOf(file, 'soundness: true')).toEqual(['holds']);
    expect(await meaningOf(copy)).toEqual(await meaningOf(bpmn(content)));
  });

  test('an id names all the transitions of its task', async () => {
    const spec = 'temporal: ["not_precedence(Check, Pay)", "F Pay"]';
    expect(await verdictsOf(await converted(TWO_FLOWS_IN, to), spec)).toEqual(['violated', 'holds']);
  });

  test.each(['loan', 'loan-mended', 'referral', 'tender-mended'])('%s has the same verdicts', async (name) => {
    const [file, spec] = [bpmn(example(`${name}.bpmn`)), example(`${name}.security.yaml`)];
    expect(await verdictsOf(await converted(file, to), spec)).toEqual(await verdictsOf(file, spec));
  });

  test('what was unknown stays so, also after an edit', async () => {
    const copy = await converted(GUARDED, to);
    const edited = {
      ...copy,
      content: copy.content.replace('<page', '<place id="z"/><page').replace('PLACE', 'PLACE z,'),
    };
    for (const file of [GUARDED, copy, edited]) expect(await verdictsOf(file, 'temporal: [F t]')).toEqual(['unknown']);
  });

  test('an edited net has the arcs of its file, and the tasks of its model', async () => {
    const copy = await converted(STOPPED, to);
    const size = async (content) => (await explore({ model: { ...copy, content } })).states;
    const edited = copy.content
      .replace('<initialMarking><text>1', '<initialMarking><text>2')
      .replace(/:1(?=[,;])/, ':2');
    const bare = edited.replace(/<record>.*<\/record>|\{ Hushflow record.*/, '');
    expect(await size(edited)).toBe(await size(bare));
    expect(await size(edited)).toBeGreaterThan(await size(copy.content));
    const ids = async (file) => (await meaningOf(file)).net.elements.map(({ id }) => id).toSorted();
    expect(await ids({ ...copy, content: edited })).toEqual(await ids(STOPPED));
  });

  test('its mutants are read', async () => {
    const spec = { name: 's.yaml', content: 'temporal: [F Pay]' };
    const report = await mutate({ model: await converted(TWO_FLOWS_IN, to), spec });
    const kinds = new Set(report.mutants.map(({ outcome }) => outcome));
    expect([kinds.has('killed'), kinds.has('invalid')]).toEqual([true, false]);
  });

  test.each([
    ['"digest"', 'digest'],
    ['"element":0', '"element":99'],
    ['"role":"task"', '"role":7'],
  ])('a record with %s damaged is refused', async (from, into) => {
    const copy = await converted(TWO_FLOWS_IN, to);
    expect(await verdictsOf({ ...copy, content: copy.content.replace(from, into) })).toBe('net/bad-record');
  });

  test('a plain net needs no record', async () => {
    expect((await converted(FAIR, to)).content).not.toContain('record');
  });
});

test('a plain net has the edges of a net with inhibitors and resets, each once', () => {
  fc.assert(
    fc.property(nets({ extended: true, noise: 30 }), (net) => {
      fc.pre(reachable(net) !== undefined);
      const own = (marking) => marking.slice(0, net.places.length);
      const edgesOf = (one) =>
        reachable(one).flatMap((marking) =>
          one.transitions
            .filter((step) => enabled(step, marking))
            .map((step) => `${own(marking)} ${step.element} ${own(fired(step, marking))}`),
        );
      expect(edgesOf(plainNet(net, new Budget())).toSorted()).toEqual(edgesOf(net).toSorted());
    }),
  );
});

test('a reset arc that is added to a converted net counts', async () => {
  const copy = await converted(TWO_FLOWS_IN, 'pnml');
  const [, place, step] = copy.content.match(/<arc id="[^"]+" source="([^"]+)" target="([^"]+)"/);
  const content = copy.content.replace(
    '</page>',
    `<arc id="x" source="${place}" target="${step}" type="reset"/></page>`,
  );
  expect((await meaningOf({ ...copy, content })).net.transitions.flatMap(({ resets }) => resets)).toHaveLength(1);
});

test('an approximated automaton is not written as an exact one', async () => {
  const content = '<Generator><T> a go b <Timing></Timing></T><I> a </I></Generator>';
  for (const to of ['fsm', 'gen'])
    expect((await convert({ model: { name: 'a.gen', content }, to })).error.code).toBe('convert/approximated');
});

test('a limit on memory ends a conversion', async () => {
  const { exitStatus, content, reason } = await convert({ model: STOPPED, to: 'pnml', maxMemory: 0.001 });
  expect([exitStatus, content, reason]).toEqual([3, undefined, expect.stringContaining('--max-memory')]);
});
