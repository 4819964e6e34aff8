import { expect, test } from 'vitest';
import { check, convert, explore, exposure, illustrate, mutate } from '../../src/api/library.ts';
import { chain, epml, opened, runsOf } from './support.ts';

const runs = (...chains) => runsOf('a.epml', epml(...chains), { longest: 4 });
const model = (...chains) => ({ name: 'a.epml', content: epml(...chains) });

test.each([
  ['events are no steps', 's>A>e>B>f', ['A B']],
  ['AND runs both', 's>and1>A>and2>C and1>B>and2', ['A B C', 'B A C']],
  ['XOR runs one', 's>xor1>A>xor2>C xor1>B>xor2', ['A C', 'B C']],
  ['an OR join waits for what can still come', 's>or1>A>or2>C or1>B>or2', ['A B C', 'A C', 'B A C', 'B C']],
  ['an OR join waits across an AND split', 's>and1>A>or1>C and1>xor1>B>or1 xor1>e', ['A B C', 'A C', 'B A C']],
  ['an AND join after XOR is stuck', 's>xor1>A>and1>C xor1>B>and1', ['A !', 'B !']],
  ['starts that AND joins occur together', 's>A>and1>C t>B>and1', ['A B C', 'B A C']],
  ['of starts that XOR joins, one occurs', 's>A>xor1>C t>B>xor1', ['A C', 'B C']],
  ['of starts that OR joins, any occur', 's>A>or1>C t>B>or1', ['A B C', 'A C', 'B A C', 'B C']],
  ['joins of starts nest', 's>A>xor1>and1>D t>B>xor1 u>and1', ['A D', 'B D']],
  ['a loop may be entered at two places', 's>xor1>A>xor2>B>xor3>e t>xor2 xor3>xor1', ['A B', 'A B A B', 'B', 'B A B']],
  ['starts that never meet occur in any combination', 's>A t>B', ['A', 'A B', 'B', 'B A']],
])('%s', async (_, arcs, expected) => expect(await runs(chain(1, arcs))).toEqual(expected));

test('a function is refined by the chain that it links to', async () => {
  expect(await runs(chain(1, 's>A>B', { A: '<toProcess linkToEpcId="2"/>' }), chain(2, 's>X>Y'))).toEqual(['X Y B']);
});

test('a process interface leads on to the start that points back, and repeats the event', async () => {
  const chains = [chain(1, 's>xor1>A>yes>to2a xor1>B>no>to2b'), chain(2, 'to1a>yes>X to1b>no>Y')];
  expect(await runs(...chains)).toEqual(['A X', 'B Y']);
  expect(await runs(chain(1, 's>A>to7'))).toEqual(['A']);
});

test.each([
  ['several interfaces lead to one start', [chain(1, 's>xor1>A>to2a xor1>B>to2b'), chain(2, 't>X')], ['A X', 'B X']],
  [
    'interfaces that lead back to the start event do not take it away',
    [chain(1, 's>A>e>to2'), chain(2, 'to1a>e>X>xor1>s>to1b xor1>done')],
    ['A X', 'A X A X'],
  ],
])('%s', async (_, chains, expected) => {
  expect(await runs(...chains)).toEqual(expected);
  expect((await explore({ model: model(...chains) })).approximations).toBeUndefined();
});

test('the role of a refined function sees what is in it, and so does a role in there', async () => {
  const role = (name, to) => `<role id="r"><name>${name}</name></role><relation from="r" to="${to}"/>`;
  const refined = model(
    chain(1, 's>xor1>A>B xor1>C', { B: '<toProcess linkToEpcId="2"/>' }, role('Owner', 'B')),
    chain(2, 't>X>Y', {}, role('Clerk', 'Y')),
  );
  const { content } = await convert({ model: refined, to: 'bpmn' });
  for (const own of [refined, { name: 'a.bpmn', content }]) {
    for (const party of ['Owner', 'Clerk']) {
      const { findings } = await check({ model: own, secret: ['A'], observer: [`lane:${party}`] });
      expect(findings[0].title).toBe(`${party} can tell that "A" runs`);
    }
  }
});

test('the role of a refined function gets its input', async () => {
  const more = `<role id="r"><name>Owner</name></role><dataField id="d"><name>File</name></dataField>
<relation from="r" to="B"/><relation from="A" to="d"/><relation from="d" to="B"/>`;
  const refined = model(chain(1, 's>A>B', { B: '<toProcess linkToEpcId="2"/>' }, more), chain(2, 't>X'));
  const { findings } = await check({ model: refined, secret: ['data:File'], observer: ['lane:Owner'] });
  expect(findings[0].title).toBe('Owner receives File');
});

test('a role that two chains name is one party', async () => {
  const role = (to) => `<role id="r"><name>Clerk</name></role><relation from="r" to="${to}"/>`;
  const chains = [
    chain(1, 's>A>B', { B: '<toProcess linkToEpcId="2"/>' }, role('A')),
    chain(2, 't>X>Y', {}, role('X')),
  ];
  expect((await exposure({ model: model(...chains) })).observers).toHaveLength(1);
});

test('chains that are not linked run side by side, and an id that they share gets the chain before it', async () => {
  const { net } = await opened('a.epml', epml(chain(1, 's>A>B'), chain(2, 's>A')));
  expect(net.elements.filter(({ role }) => role === 'task').map(({ id }) => id)).toEqual(['1.A', 'B', '2.A']);
});

test('a configuration is applied, and an open one is an assumption', async () => {
  const set = (kind, value) => `<configurable${kind}><configuration ${value}/></configurable${kind}>`;
  expect(
    await runs(chain(1, 's>A>B>C', { A: set('Function', 'value="off"'), B: set('Function', 'value="opt"') })),
  ).toEqual(['B C', 'C']);
  expect(await runs(chain(1, 's>or1>A or1>B', { or1: set('Connector', 'value="xor"') }))).toEqual(['A', 'B']);
  expect(await runs(chain(1, 's>or1>A or1>B', { or1: set('Connector', 'value="seq" goto="B"') }))).toEqual(['B']);
  const open = await explore({ model: model(chain(1, 's>A', { A: '<configurableFunction/>' })) });
  expect(open.assumptions).toEqual([{ kind: 'configured-as-drawn' }]);
});

test.each([
  ['arcs that part with no connector', chain(1, 's>A>B A>C')],
  ['an unknown element', chain(1, 's>A', { A: '<repeat/>' })],
  ['starts whose joins disagree', chain(1, 's>and1>xor1>A and1>and2>B t>xor1 u>and2')],
  ['starts that enter a loop by an AND and by an XOR', chain(1, 's>xor1>A>and1>B>xor2>e t>and1 xor2>xor1')],
  [
    'a function refined by a chain that another leads into',
    chain(1, 's>A', { A: '<toProcess linkToEpcId="3"/>' }) + chain(2, 't>X>to3') + chain(3, 'u>Y'),
  ],
  ['an interface that fits no start', chain(1, 's>A>e>to2') + chain(2, 't>X u>Y')],
])('%s: nothing is proved', async (_, chains) => {
  const { approximations, sound } = await explore({ model: model(chains) });
  expect(approximations.length).toBeGreaterThan(0);
  expect(sound).not.toBe(true);
});

const PARTIES = `<participant id="u"><name>Courier</name></participant><role id="r"><name>Clerk</name></role>
<dataField id="d"><name>File</name></dataField><range id="g" type="role"/>
<relation from="u" to="B"/><arc><relation source="A" target="g"/></arc><arc><relation source="g" target="r"/></arc>
<relation from="A" to="d"/><relation from="d" to="B"/>`;
const LEAKING = model(chain(1, 's>xor1>A>B xor1>C', {}, PARTIES));

test('units and roles are parties, and information objects are data', async () => {
  const { net, data } = await opened(LEAKING.name, LEAKING.content);
  const names = (elements) => elements.map((element) => net.elements[element].name);
  expect(net.participants.map(({ name, members }) => [name, ...names(members)])).toEqual([
    ['Clerk', 'A'],
    ['Courier', 'B'],
  ]);
  expect(data.map(({ name, writers, readers }) => [name, names(writers), names(readers)])).toEqual([
    ['File', ['A'], ['B']],
  ]);
  const { observers } = await exposure({ model: LEAKING });
  expect(observers[1].learns).toContainEqual(expect.objectContaining({ task: 'A', fact: 'runs' }));
});

test('findings stand at the lines of the file, and the BPMN copy gets the same verdict', async () => {
  const ask = { secret: ['A'], observer: ['lane:Courier'] };
  const report = await check({ model: LEAKING, ...ask });
  expect([report.exitStatus, report.findings[0].position.line]).toEqual([1, 4]);
  const { content } = await convert({ model: LEAKING, to: 'bpmn' });
  expect(content).toContain('<bpmndi:BPMNShape id="A_di"');
  const copied = await check({ model: { name: 'a.bpmn', content }, ...ask });
  expect(copied.findings.map(({ title }) => title)).toEqual(report.findings.map(({ title }) => title));
});

test('the HTML report draws the chain, with its findings', async () => {
  const request = { model: LEAKING, secret: ['A'], observer: ['lane:Courier'] };
  const { pictures } = await illustrate(request, await check(request), { illustration: 'pictures' });
  expect(pictures[0].svg).toMatch(/Courier[^]*class="badge/);
});

test('mutate works on the copy', async () => {
  const spec = { name: 'a.yaml', content: 'soundness: true' };
  const { mutants } = await mutate({ model: model(chain(1, 's>and1>A>and2>C and1>B>and2')), spec });
  expect(mutants.some(({ outcome }) => outcome === 'killed')).toBe(true);
});

test.each([
  ['<epml/>', 'epc/no-chain'],
  ['<pnml/>', 'epc/no-chain'],
  [epml(chain(1, 's>A', {}, '<event id="A"/>')), 'epc/bad-id'],
])('%s is refused', async (content, code) => {
  expect((await explore({ model: { name: 'a.epml', content } })).error).toMatchObject({
    code,
    line: expect.any(Number),
  });
});

test.each([
  ['no start event', epml(chain(1, 'e>A>f>B>e'))],
  ['a link to a chain from an event', epml(chain(1, 's>A>e', { e: '<toProcess linkToEpcId="2"/>' }))],
])('a chain with %s is approximated', async (what, file) => {
  const { net } = await opened('a.epml', file);
  expect(net.approximations).toMatchObject([{ direction: 'both', reason: expect.stringContaining(what) }]);
});

test('a link to an id that two chains have is refused', async () => {
  const file = epml(chain(1, 's>A>e', { A: '<toProcess linkToEpcId="2"/>' }), chain(2, 'a>B>b'), chain(2, 'c>C>d'));
  await expect(opened('a.epml', file)).rejects.toMatchObject({ diagnostic: { code: 'epc/bad-id' } });
});

const related = (name, ...ids) =>
  `<role id="r"><name>${name}</name></role>${ids.map((id) => `<relation from="r" to="${id}"/>`).join('')}`;

test('XOR splits with the same events go the same way, in the copy too', async () => {
  const arcs = 's>Rate>xor1>bad>Flag>xor2 xor1>good>xor2>Pack>xor3>bad2>Return xor3>good2>Ship';
  const drawn = epml(chain(1, arcs, {}, related('Courier', 'Return', 'Ship')));
  const repeated = { name: 'a.epml', content: drawn.replace(/<name>(bad|good)2/g, '<name>$1') };
  const { content } = await convert({ model: repeated, to: 'bpmn' });
  const verdicts = [];
  for (const own of [{ name: 'a.epml', content: drawn }, repeated, { name: 'a.bpmn', content }])
    verdicts.push((await check({ model: own, secret: ['Flag'], observer: ['lane:Courier'] })).checks[0].verdict);
  expect(verdicts).toEqual(['holds', 'violated', 'violated']);
});

test('a function that uses an object gets it, whichever way the relation points', async () => {
  const uses = '<dataField id="d"><name>file</name></dataField><relation from="A" to="d" type="input"/>';
  for (const type of ['input', 'uses']) {
    const { data, net } = await opened('a.epml', epml(chain(1, 's>A', {}, uses.replace('input', type))));
    expect(data[0].readers.map((at) => net.elements[at].name)).toEqual(['A']);
  }
});

test('the capitals of the first drafts are read', async () => {
  const content = epml(chain(1, 's>A>B', { A: '<toProcess LinkToEpcId="2"/>' }), chain(2, 's>X'));
  expect(await runsOf('a.epml', content.replaceAll(' epcId', ' EpcId'))).toEqual(['X B']);
});

test.each([
  ['an arc with no flow', '<arc source="A" target="e"/>'],
  ['an arc with neither end', '<arc><flow source="y" target="z"/></arc>'],
  ['a relation between steps', '<relation from="A" to="e"/>'],
  ['a party at an event', related('Courier', 'e')],
])('%s is not passed over', async (_, more) => {
  expect((await explore({ model: model(chain(1, 's>A>e', {}, more)) })).approximations).toHaveLength(1);
});
