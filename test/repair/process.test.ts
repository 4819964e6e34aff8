import { expect, test } from 'vitest';
import { check, repair } from '../../src/api/index.ts';
import { collaboration, flows, starts } from '../bpmn/draw.ts';
import { runs } from '../bpmn/support.ts';
import { seeded } from '../support/nets.ts';
import { ASKED, bpmn, CAMUNDA, example, FORK, JOB, laned, mended, repairs, specOf } from './support.ts';

const withSpec = (name) => ({ model: example(`${name}.bpmn`), spec: example(`${name}.security.yaml`) });

test.each([
  ['loan', ['return']],
  ['referral', ['cover']],
  ['tender', ['ask', 'references_received']],
])('%s is mended by moving what its mended form moves', async (name, steps) => {
  expect(await mended(withSpec(name))).toMatchObject({ edits: [{ kind: 'reorder', steps }], isCheapest: true });
  expect(await repairs(withSpec(`${name}-mended`))).toMatchObject({ verdict: 'holds', repairs: [], exitStatus: 0 });
});

test('a cover goes on the path that lacks it, in the lane, and says what it is for', async () => {
  const { edits, text } = await mended({ model: laned(FORK, ['A']), ...ASKED });
  expect(edits).toMatchObject([{ kind: 'cover', step: 'A' }]);
  expect(text).toMatch(/<lane id="Out">.*Cover_1_of_A<.*<lane id="In">/);
  expect(text).toContain('<documentation>A cover for "A"');
});

test('steps whose names share words are disguised by those words', async () => {
  const special = { A: ['task', 'name="Send refusal letter"'], Other: ['task', 'name="Send welcome letter"'] };
  const { edits, text } = await mended({ model: laned(FORK, ['A', 'Other'], special), ...ASKED });
  expect(edits).toMatchObject([{ kind: 'disguise' }]);
  expect(text.match(/name="Send letter"/g)).toHaveLength(2);
});

test('a party whose process starts by a message gets a cover case', async () => {
  const pools = { Shop: flows(FORK), Out: flows('Ordered > Ship > end2', { Ordered: starts('message') }) };
  const model = bpmn(collaboration(pools, 'A > Ordered'));
  const { edits } = await mended({ model, secret: ['Secret'], observer: ['pool:Out'], allow: ['cover'] });
  expect(edits.map(({ step }) => step)).toEqual(['Ship']);
});

test('reassigning is the last resort, and the spec fixes tasks and sets costs', async () => {
  const request = { model: laned(FORK, ['A']), ...ASKED };
  const kindsWith = async (more) => (await repairs({ ...request, ...more })).repairs.map(({ edits }) => edits[0].kind);
  expect(await kindsWith({})).toEqual(['cover', 'reorder']);
  expect(await kindsWith({ spec: specOf({ repair: { costs: { cover: 9 } } }) })).toEqual(['reorder', 'cover']);
  expect(await kindsWith({ spec: specOf({ repair: { fixed: ['A'] } }) })).toEqual([]);
  const two = laned(FORK.replace('start', 'start > B'), ['A', 'B']);
  expect(await kindsWith({ model: two, allow: ['reassign'] })).toEqual(['reassign']);
});

test('a check that held must still hold', async () => {
  const spec = specOf({ temporal: [{ formula: 'G(Other -> G !Mail)' }, { formula: '(G !Mail) or (!Mail U Secret)' }] });
  const report = await repairs({
    model: laned(FORK, ['A'], { A: ['task', 'name="Mail"'] }),
    ...ASKED,
    spec,
    allow: ['cover', 'reorder'],
  });
  expect(report.repairs).toEqual([]);
  expect(report.tried.every(({ models }) => models > 0)).toBe(true);
});

test('a sound model stays sound, though the spec does not ask', async () => {
  const edits = [
    {
      kind: 'reorder',
      steps: ['ask'],
      flow: /id="([^"]+)" sourceRef="bid_received"/.exec(`${example('tender.bpmn').content}`)[1],
    },
  ];
  const request = { model: example('tender.bpmn'), secret: ['Shortlist bid'], observer: ['pool:Bidder'], edits };
  expect((await repairs(request)).repairs).toEqual([]);
});

const worker = ['serviceTask', JOB];
const form = (...fields) => [
  'userTask',
  CAMUNDA,
  `<extensionElements><camunda:formData>${fields.map((id) => `<camunda:formField id="${id}" type="boolean"/>`).join('')}</camunda:formData></extensionElements>`,
];

test('a step does not move ahead of the data that it reads', async () => {
  const model = laned(FORK, ['A'], { Secret: form('x'), Other: form('x'), A: form('x') });
  const reorder = (flow) => repair({ model, ...ASKED, edits: [{ kind: 'reorder', steps: ['A'], flow }] });
  expect((await reorder('start-xor-0')).error?.code).toBe('repair/bad-edit');
  expect((await reorder('xor2-end-4')).error).toBeUndefined();
});

test('a variable is taken off a form', async () => {
  const model = laned('start > B > Secret > A > end', ['A'], { B: form('y'), Secret: form('x'), A: form('x', 'y') });
  const { edits, text } = await mended({ model, secret: ['data:x'], observer: ['lane:Out'] });
  expect(edits).toMatchObject([{ kind: 'withhold', step: 'A', variable: 'x' }]);
  expect(text.match(/formField id="\w"/g)).toHaveLength(3);
});

test('what a worker fetches is stated in the spec file, whose comments stay', async () => {
  const model = laned('start > B > Secret > A > end', ['A'], { B: form('y'), Secret: form('x'), A: worker });
  const content = '# Ours.\nobservers:\n  mailer: { sees: worker:mail }\nopacity:\n  - { observer: mailer, data: x }\n';
  const { text, spec } = await mended({ model, spec: { name: 'model.security.yaml', content } });
  expect(text).toBe(model.content);
  expect(spec).toMatch(/^# Ours\.[^]*fetches: \[y\]/);
});

test('a new observer of a worker replaces none, and fetches nothing that was out of scope', async () => {
  const local =
    '<extensionElements><camunda:inputOutput><camunda:inputParameter name="own">1</camunda:inputParameter></camunda:inputOutput></extensionElements>';
  const special = { B: form('y'), C: ['task', CAMUNDA, local], Secret: form('x'), A: worker };
  const model = laned('start > B > C > Secret > A > end', ['A'], special);
  const spec = { name: 'model.security.yaml', content: 'observers:\n  mail: { sees: B }\n' };
  const repair = await mended({ model, spec, secret: ['data:x'], observer: ['worker:mail'] });
  expect(repair.spec).toMatch(/mail: \{ sees: B \}[^]*fetches: \[y\]/);
  expect(repair.edits[0].text).toBe('let job worker mail fetch only "y", and so not "x"');
});

test('a form that was not found is told what it may show', async () => {
  const model = laned(FORK, ['A'], {
    Secret: form('x'),
    A: ['userTask', `${CAMUNDA} camunda:formKey="embedded:app:lost.html"`],
  });
  const { edits, spec } = await mended({ model, ...ASKED });
  expect(edits.map(({ kind }) => kind)).toEqual(['cover', 'withhold']);
  expect(spec).toMatch(/sees: A\s+fetches: \[\]/);
});

test('a public step does not lose its label by a new name', async () => {
  const special = { A: ['task', 'name="Send letter"'], Other: ['task', 'name="Post letter"'] };
  const model = laned(FORK.replace('start', 'start > B'), ['A'], { ...special, B: ['task', 'name="Send receipt"'] });
  const edits = [{ kind: 'disguise', steps: ['A', 'Other'] }];
  const spec = specOf({ labels: { high: ['Secret'], low: ['Send*', 'Other'] } });
  expect((await repair({ model, spec, edits })).error?.code).toBe('repair/bad-edit');
});

test('a transition with a guard does not move', async () => {
  const arcs = 'i secret p a q close o,i other q'
    .split(',')
    .flatMap((path) =>
      path
        .split(' ')
        .flatMap((id, at, ids) =>
          at ? `<arc id="${ids[at - 1]}-${id}" source="${ids[at - 1]}" target="${id}"/>` : [],
        ),
    );
  const net = (guard) => ({
    name: 'n.pnml',
    content: `<pnml><net id="n"><page id="g"><place id="i"><initialMarking><text>1</text></initialMarking></place><place id="p"/><place id="q"/><place id="o"/>
    <transition id="secret"/><transition id="other"/><transition id="close"/><transition id="a" guard="${guard}"/>${arcs.join('')}</page></net></pnml>`,
  });
  const moved = (guard) =>
    repair({
      model: net(guard),
      secret: ['secret'],
      observer: ['a'],
      edits: [{ kind: 'reorder', steps: ['a'], flow: 'close→o' }],
    });
  expect([(await moved('true')).repairs.length, (await moved('x != 1')).repairs?.length ?? 0]).toEqual([1, 0]);
});

test('a net is written as PNML', async () => {
  const content = `PLACE i, p, q, o; MARKING i;
    TRANSITION secret CONSUME i; PRODUCE p; TRANSITION other CONSUME i; PRODUCE q;
    TRANSITION a CONSUME p; PRODUCE q; TRANSITION close CONSUME q; PRODUCE o;`;
  for (const kind of ['cover', 'reorder']) {
    const { edits, text } = await mended({
      model: { name: 'n.lola', content },
      secret: ['secret'],
      observer: ['a'],
      allow: [kind],
    });
    expect([edits.length, text]).toEqual([1, expect.stringContaining('<pnml')]);
  }
});

test('a limit ends in unknown, and a task that always runs has no repair', async () => {
  expect(await repairs({ ...withSpec('loan'), maxStates: 2 })).toMatchObject({ verdict: 'unknown', exitStatus: 3 });
  const model = laned('start > Secret > A > end', ['A']);
  expect(await repairs({ model, ...ASKED })).toMatchObject({ repairs: [], exitStatus: 1 });
});

test("check's mend is a repair that the library applies", async () => {
  const request = { model: laned(FORK, ['A']), ...ASKED };
  const { mend, findings } = await check(request);
  expect(findings[0].edits).toEqual(mend.edits);
  expect((await mended({ ...request, edits: mend.edits })).edits).toEqual(mend.edits);
});

/** Two branches of tasks between two gateways, as lists. The secret is the first task of the first. */
function randomBranches(seed) {
  const { below } = seeded(seed);
  let count = 0;
  const branch = (first) => [first, ...Array.from({ length: below(3) }, () => `T${count++}`)];
  const branches = [branch('Secret'), branch('Other')];
  const names = Object.fromEntries(
    branches
      .flat()
      .filter((id) => id[0] === 'T')
      .map((id) => [id, 'ab'[below(2)] + 'x']),
  );
  return { branches, names };
}

/** Straight from the definitions: the two branches must show the same names. */
function fewestCovers([one, other]) {
  let best = Infinity;
  const search = (left, right, spent) => {
    if (spent >= best || spent > 4) return;
    if (left.join() === right.join()) return void (best = spent);
    for (const name of new Set([...left, ...right])) {
      for (let at = 0; at <= left.length; at++) search(left.toSpliced(at, 0, name), right, spent + 1);
      for (let at = 0; at <= right.length; at++) search(left, right.toSpliced(at, 0, name), spent + 1);
    }
  };
  search(one, other, 0);
  return best;
}

test('covers keep every old run, and none are fewer where that is claimed', async () => {
  let claims = 0;
  for (let seed = 1; seed <= 14; seed++) {
    const { branches, names } = randomBranches(seed);
    const shown = branches.map((branch) => branch.flatMap((id) => names[id] ?? []));
    if (shown[0].join() === shown[1].join()) continue;
    const special = Object.fromEntries(Object.entries(names).map(([id, name]) => [id, ['task', `name="${name}"`]]));
    // A step in between, so that no cover lies beside its alternative, which would cost more.
    const paths = branches.map((branch) => `xor > ${branch.flatMap((id) => [id, `Pause${id}`]).join(' > ')} > xor2`);
    const model = laned(['start > xor', ...paths, 'xor2 > end'].join('; '), Object.keys(names), special);
    const { cost, isCheapest, text } = await mended({ model, ...ASKED, allow: ['cover'] });
    const old = (file) =>
      runs(file.replace(/ name="\w+"/g, ''), { longest: 20 }).map((run) => run.replace(/ ?Cover_\w+/g, '').trim());
    expect(old(text).sort()).toEqual(old(model.content).sort());
    if (!isCheapest) continue;
    claims++;
    expect(cost).toBe(2 * fewestCovers(shown));
  }
  expect(claims).toBeGreaterThan(5);
});

test('a disguise does not give other steps the name of the secret', async () => {
  const names = { Secret: 'Send letter', A: 'Send refusal letter', Other: 'Send welcome letter' };
  const special = Object.fromEntries(Object.entries(names).map(([id, name]) => [id, ['task', `name="${name}"`]]));
  const model = laned(FORK, ['A', 'Other'], special);
  const edits = [{ kind: 'disguise', steps: ['A', 'Other'] }];
  const { findings } = await repairs({ model, secret: ['Send letter'], observer: ['lane:Out'], edits });
  expect(findings[0].details.at(-1).text).toBe('the spec would name other secret tasks');
});
