import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, openView, prunedSpec } from '../../src/api/index.ts';
import { withoutPartAt } from '../../src/spec/edit-parts.ts';
import { specAmong } from '../../src/studio/files/dropped.ts';

const NAME = 'm.security.yaml';
const spec = (content) => ({ name: NAME, content });
const IDS = ['t1', 't2', 't3', 't4', 't5'];
const START = {
  lanes: { L1: 'Clerk', L2: 'Courier' },
  sub: 'Review',
  tasks: [
    { id: 't1', name: 'Submit', home: 'L1' },
    { id: 't2', name: 'Flag', home: 'sub' },
    { id: 't3', name: 'Grant', home: 'sub' },
    { id: 't4', name: 'Send back', home: 'L2' },
  ],
};

/** A task, and then a choice among the rest, of which some are in a sub-process. */
function modelOf({ lanes, sub, tasks }) {
  const chain = (ids) =>
    ids
      .slice(1)
      .map((id, at) => `<sequenceFlow id="${ids[at]}_${id}" sourceRef="${ids[at]}" targetRef="${id}"/>`)
      .join('');
  const drawn = (own) => own.map(({ id, name }) => `<task id="${id}" name="${name}"/>`).join('');
  const [inner, outer] = [true, false].map((isInner) => tasks.filter(({ home }) => (home === 'sub') === isInner));
  const refs = (lane) => [
    ...outer.filter(({ home }) => home === lane).map(({ id }) => id),
    ...(lane === 'L1' ? ['sub'] : []),
  ];
  const laneSet = Object.entries(lanes).map(
    ([id, name]) =>
      `<lane id="${id}" name="${name}">${refs(id)
        .map((own) => `<flowNodeRef>${own}</flowNodeRef>`)
        .join('')}</lane>`,
  );
  const content = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p"><laneSet>${laneSet.join('')}</laneSet>
    <startEvent id="s"/><exclusiveGateway id="x"/><endEvent id="e"/>${drawn(outer)}
    <subProcess id="sub" name="${sub}"><startEvent id="s2"/><endEvent id="e2"/>${drawn(inner)}${chain(['s2', ...inner.map(({ id }) => id), 'e2'])}</subProcess>
    ${chain(['s', 'x', 'sub', ...outer.map(({ id }) => id), 'e'])}${chain(['x', 'e'])}</process></definitions>`;
  return { name: 'm.bpmn', content };
}

const open = (shape) => openView({ model: modelOf(shape) });
const withTask = (shape, id, change) => ({
  ...shape,
  tasks: shape.tasks.map((task) => (task.id === id ? { ...task, ...change } : task)),
});
const without = (shape, id) => ({ ...shape, tasks: shape.tasks.filter((task) => task.id !== id) });

/** What the studio does to a spec after an edit of the diagram. */
async function followed(text, before, shape) {
  const own = (await open(shape)).followed(spec(text), before.outline);
  return (await prunedSpec({ model: modelOf(shape) }, NAME, own.text)).text;
}

const SPECS = [
  '',
  'labels:\n  high: [Review]\n  low: ["lane:Courier"]\n',
  '{ "labels": { "high": ["*a*"] }, "opacity": [{ "observer": "lane:Courier", "task": ["Flag", "Grant"] }] }',
  `observers:
  Post:
    sees: { Send back: parcel, Submit: letter }
  Boss:
    sees:
      - Grant
opacity:
  - observer: Post
    task: Flag
  - { observer: Boss, task: Submit }
temporal:
  - G (Flag -> F "Send back")
parties:
  Bank: [lane:Clerk]
waivers:
  - rule: opacity
    tasks: [Flag]
    reason: known
`,
];

test('no sequence of clicks and edits writes a spec that cannot be checked, or takes a label from a task', async () => {
  const [id, home] = [fc.constantFrom(...IDS), fc.constantFrom('L1', 'L2', 'sub')];
  const name = fc.constantFrom('Submit', 'Flag', 'Review', 'Courier', 't1', 'lane:Clerk', '*', 'New: #1', '');
  const level = fc.constantFrom('high', 'low', 'downgrade', undefined);
  const lane = fc.constantFrom('L1', 'L2');
  const edits = [
    fc.tuple(id, name).map(
      ([own, next]) =>
        (shape) =>
          withTask(shape, own, { name: next }),
    ),
    fc.tuple(id, home).map(
      ([own, next]) =>
        (shape) =>
          withTask(shape, own, { home: next }),
    ),
    id.map((own) => (shape) => without(shape, own)),
    fc.tuple(id, name, home).map(([own, next, at]) => (shape) => ({
      ...shape,
      tasks: [...without(shape, own).tasks, { id: own, name: next, home: at }],
    })),
    fc.tuple(lane, name).map(([own, next]) => (shape) => ({ ...shape, lanes: { ...shape.lanes, [own]: next } })),
    lane.map((own) => (shape) => ({
      ...shape,
      lanes: Object.fromEntries(Object.entries(shape.lanes).filter(([key]) => key !== own)),
    })),
    name.map((next) => (shape) => ({ ...shape, sub: next })),
  ];
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.record({ edit: fc.oneof(...edits) }) },
    { weight: 2, arbitrary: fc.record({ click: fc.oneof(id, home), level }) },
    { weight: 1, arbitrary: fc.record({ secret: id, lane }) },
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...SPECS),
      fc.array(step, { minLength: 2, maxLength: 7 }),
      async (first, steps) => {
        let [shape, text, view] = [START, first, await open(START)];
        for (const { edit, click, level: chosen, secret, lane: watcher } of steps) {
          const { tasks, groups } = view.outline;
          const wanted = new Map([...view.readSpec(spec(text)).given].filter(([own]) => IDS.includes(own)));
          const group = groups.find((own) => own.id === (click ?? watcher));
          if (edit) {
            shape = edit(shape);
            text = await followed(text, view, shape);
            view = await open(shape);
          } else if (click) {
            text = view.relabel(spec(text), [{ id: click, level: chosen }]);
            for (const task of group?.tasks ?? [click]) wanted.set(task, chosen);
          } else if (group?.tasks.length && !group.tasks.includes(secret) && tasks.some((own) => own.id === secret))
            text = view.keepSecret(spec(text), { observer: group, task: secret });
          const { error } = await check({ model: modelOf(shape), spec: text ? spec(text) : undefined });
          expect(error?.code === 'check/nothing-to-check' ? undefined : error, text).toBeUndefined();
          const { given } = view.readSpec(spec(text));
          for (const { id: task } of shape.tasks)
            if (wanted.has(task)) expect(given.get(task), text).toBe(wanted.get(task));
        }
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 40) },
  );
});

test('a task keeps its label out of its lane, in a lane of another label, and when its lane is deleted', async () => {
  const [before, text] = [await open(START), 'labels:\n  high: ["lane:Courier"]\n  low: [Submit]\n'];
  const expected = text.replace('"lane:Courier"', 'Send back');
  expect(await followed(text, before, withTask(START, 't4', { home: 'L1' }))).toBe(expected);
  expect(await followed(text, before, { ...START, lanes: { L1: 'Clerk' } })).toBe(expected);
  expect(await followed(text, before, withTask(START, 't1', { home: 'L2' }))).toBe(expected);
});

test('taking the label off a sub-process, at once or task by task, leaves none on its events', async () => {
  const view = await open(START);
  for (const ids of [['sub'], ['t2', 't3']]) {
    const text = ids.reduce(
      (own, id) => view.relabel(spec(own), [{ id, level: undefined }]),
      'labels: { high: [Review] }',
    );
    expect(text).toBe('labels: { high: [] }');
  }
});

test('a stale name is reported, and the other labels count', async () => {
  const { given, diagnostic } = (await open(START)).readSpec(spec('labels: { high: [Gone, Flag] }'));
  expect([[...given], diagnostic.code]).toEqual([[['t2', 'high']], 'selector/no-match']);
});

test('formulas follow a new name, and a property of a deleted task stays as a comment', async () => {
  const [before, text] = [await open(START), 'temporal:\n  - F Flag # mine\n  - F Submit\n'];
  expect(await followed(text, before, withTask(START, 't2', { name: 'Mark it' }))).toBe(
    text.replace('F Flag', '"F \\"Mark it\\""'),
  );
  expect(await followed(text, before, without(START, 't2'))).toBe(text.replace('  - F Flag', '#   - F Flag'));
});

test('a formula keeps each task of a name, or the user is told', async () => {
  const twins = withTask(START, 't3', { name: 'Flag' });
  const [{ outline }, view] = [await open(twins), await open(START)];
  const follow = (content) => view.followed(spec(content), outline);
  expect(follow('temporal: [G(Flag -> F Submit)]')).toEqual({
    text: `temporal: [${JSON.stringify('G(("Flag" or "Grant") -> F Submit)')}]`,
    dropped: [],
  });
  for (const text of ['temporal: [F enabled(Flag)]', 'goals: ["Separate(Submit, Flag)"]'])
    expect(follow(text)).toEqual({ text, dropped: [expect.stringMatching(/^"Grant" in /)] });
});

test.each([
  ['Response', 'response(Submit, Response)', 'response(Submit, "Mark it")'],
  ['Last', 'F(last and Last)', 'F(last and "Mark it")'],
  ['Next', 'G(Next -> next Submit)', 'G("Mark it" -> next Submit)'],
  ['A', 'A F A', 'A F "Mark it"'],
])('a task called %s is told from the word of the logic', async (name, old, now) => {
  const stating = (formula) => `temporal: [${JSON.stringify(formula)}]`;
  const [before, after] = [name, 'Mark it'].map((own) => withTask(START, 't2', { name: own }));
  expect(await followed(stating(old), await open(before), after)).toBe(stating(now));
});

test('a variable, value or place with the name of a task does not follow that task', async () => {
  const text = `temporal: ['G(decision = "Flag" and flag > 2 -> F place:Flag)']`;
  const view = await open(withTask(START, 't2', { name: 'Mark it' }));
  expect(view.followed(spec(text), (await open(START)).outline).text).toBe(text);
});

test.each([
  ["F 'Send back'", 'F "Post"'],
  ['F “Send back” & F "task:Send back"', 'F "Post" & F "task:Post"'],
])('%s follows a new name in any form', async (old, now) => {
  const stating = (formula) => `temporal: [${JSON.stringify(formula)}]`;
  expect(await followed(stating(old), await open(START), withTask(START, 't4', { name: 'Post' }))).toBe(stating(now));
});

test.each([
  ['observers:\n  A:\n    sees:\n      - X\n', 'observers:\n  A:\n    sees: []\n'],
  ['data:\n  v:\n    writtenBy: [X]\n    values: 1..2\n', 'data:\n  v:\n    values: 1..2\n'],
  ['opacity:\n  - { observer: A, task: [X, Y] }\n', 'opacity:\n  - { observer: A, task: [Y] }\n'],
  ['soundness: true\nautomatic: X\n', 'soundness: true\n'],
])('a part is taken out of %j', (text, expected) => {
  expect(withoutPartAt(text, text.indexOf('X')).text).toBe(expected);
});

test('a secret is added once', async () => {
  const view = await open(START);
  const keep = (text) =>
    view.keepSecret(spec(text), { observer: { name: 'Courier', kind: 'lane', id: 'L2' }, task: 't2' });
  expect(keep(keep('# mine\n'))).toBe('# mine\nopacity:\n  - observer: "lane:Courier"\n    task: Flag\n');
});

test.each([
  ['n.lola', 'PLACE a; MARKING a; TRANSITION t DOWN CONSUME a; PRODUCE;', ' DOWN'],
  [
    'n.pnml',
    '<pnml><net id="n"><transition id="t"><toolspecific tool="Hushflow" version="1" level="high"/></transition></net></pnml>',
    ' level="high"',
  ],
])('a label that %s states can give way', async (name, content, label) => {
  const view = await openView({ model: { name, content } });
  expect(view.withoutStated([{ id: 't', level: 'low' }])).toBe(content.replace(label, ''));
});

test.each([
  [['loan.bpmn', 'loan.security (1).yaml'], 1],
  [['loan (2).bpmn', 'other.security.yaml', 'loan.security.yaml'], 2],
  [['loan.bpmn', 'rules.yaml'], 1],
  [['loan.bpmn', 'other.bpmn', 'other.security.yaml'], -1],
  [['loan.bpmn', 'a.yaml', 'b.yaml'], -1],
])('the spec among %j', (names, at) => {
  expect(
    specAmong(
      names.map((name) => new File([], name)),
      names[0],
    )?.name,
  ).toBe(names[at]);
});

test('a spec follows a renamed place or task into predicates, markings and formulas', async () => {
  const net = (place, task) => ({
    name: 'm.pnml',
    content: `<pnml><net id="n"><page id="g">
      <place id="p1"><name><text>${place}</text></name><initialMarking><text>1</text></initialMarking></place>
      <place id="p2"><name><text>done</text></name></place><transition id="t1"><name><text>${task}</text></name></transition>
      <arc id="a" source="p1" target="t1"/><arc id="b" source="t1" target="p2"/></page></net></pnml>`,
  });
  const stating = (place, task) => `initial: [{ ${place}: 1 }]
observers:
  Eve: { places: [${place}, done], rules: [{ when: ${place}, sees: [${task}] }] }
opacity:
  - { observer: Eve, secret: ${place}, kind: always }
  - { observer: Eve, secret: { initial: [${place}], final: done }, kind: initial-and-final }
  - { observer: Eve, secret: ${JSON.stringify(`${place} >= 1 or ${task}`)}, kind: final }
temporal: [${JSON.stringify(`G (${place} -> F done)`)}]
`;
  const [before, after] = [net('paid', 'pay'), net('all settled', 'settle')];
  const { outline } = await openView({ model: before });
  const { text, dropped } = (await openView({ model: after })).followed(spec(stating('paid', 'pay')), outline);
  expect([text, dropped]).toEqual([stating('"all settled"', '"settle"'), []]);
  expect((await check({ model: after, spec: spec(text) })).checks).toHaveLength(4);
});
