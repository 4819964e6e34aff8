import { expect, test } from 'vitest';
import { netBehaviour } from '../../src/analyses/behaviour/of-net.ts';
import { sightOf } from '../../src/analyses/opacity/observer/observer.ts';
import { decideTasks } from '../../src/analyses/opacity/task/decide.ts';
import { explainTasks } from '../../src/analyses/opacity/task/explain.ts';
import { Budget } from '../../src/base/budget.ts';
import { Source } from '../../src/base/source.ts';
import { openJob } from '../../src/run/open.ts';
import { check, exposure } from '../../src/api/index.ts';
import { collaboration, definitions, flows, lanes, model, on, processOf, sub } from '../bpmn/draw.ts';
import { hushflow, scratch } from '../support/command.ts';
import { specOf } from './models.ts';

const file = (content) => ({ name: 'model.bpmn', content });
const withLanes = (text, members, special) => file(definitions(processOf(lanes(members) + flows(text, special))));
const learnt = ({ learns }) => learns.map(({ task, fact, observation }) => `${task} ${fact}: ${observation.join(' ')}`);
const observerOf = async (own, name, more) =>
  (await exposure({ model: own, ...more })).observers.find((one) => one.name === name);
const ask = async (own, secret, observer = ['lane:Out']) => await check({ model: own, secret: [secret], observer });

const BRANCHES = 'start > First > xor1 > Flag > Return > xor2 > end; xor1 > Grant > Deliver > xor2';
const LANES = { In: ['First', 'Flag', 'Grant'], Out: ['Return', 'Deliver'] };

test('a lane learns both facts from the tasks that it sees, and nothing is told of a task in every case', async () => {
  const report = await exposure({ model: withLanes(BRANCHES, LANES) });
  expect(learnt(report.observers[1])).toEqual([
    'Flag runs: Return',
    'Flag does-not-run: Deliver',
    'Grant runs: Deliver',
    'Grant does-not-run: Return',
  ]);
  expect(report).toMatchObject({ settled: [{ task: 'First', fact: 'runs' }], complete: true, exitStatus: 0 });
});

test('a task that is still to come is learnt once every way to finish includes it', async () => {
  expect(learnt(await observerOf(withLanes(BRANCHES, LANES), 'In'))).toContain('Return runs: First Flag');
});

test('the observers of the spec get a column after the lanes, unless they are one of them', async () => {
  const spec = specOf({ observers: { same: { sees: ['lane:Out'] }, both: { sees: ['lane:Out', 'First'] } } });
  const { observers } = await exposure({ model: withLanes(BRANCHES, LANES), spec });
  expect(observers.map(({ name }) => name)).toEqual(['In', 'Out', 'both']);
});

test('a party with two lanes deduces none of its own tasks', async () => {
  const own = withLanes(BRANCHES, { In: LANES.In, Out: ['Return'], Away: ['Deliver'] });
  const content = own.content.replace(/<lane id="(Out|Away)"/g, '$& name="Courier"');
  const { learns } = await observerOf(file(content), 'Courier');
  expect([...new Set(learns.map(({ task }) => task))]).toEqual(['Flag', 'Grant']);
});

test('tasks that share a name look the same', async () => {
  const special = { Return: ['task', 'name="Visit"'], Deliver: ['task', 'name="Visit"'] };
  expect(learnt(await observerOf(withLanes(BRANCHES, LANES, special), 'Out'))).toEqual([]);
});

test('a mend hides both facts, which takes both branches here', async () => {
  const { checks } = await ask(withLanes(BRANCHES, LANES), 'Flag');
  expect(checks[0].leaks.map(({ mend }) => mend.hide.toSorted())).toEqual([
    ['Deliver', 'Return'],
    ['Deliver', 'Return'],
  ]);
  expect((await ask(withLanes(BRANCHES, { In: ['Flag', 'Grant'], Out: ['First'] }), 'Flag')).exitStatus).toBe(0);
});

test('check fails for a task that runs in every case, and says so', async () => {
  const { findings, exitStatus } = await ask(withLanes(BRANCHES, LANES), 'First');
  expect([exitStatus, findings[0].title]).toEqual([1, expect.stringContaining('runs in every case')]);
});

test('with no observer named, each lane that does not see the task is checked', async () => {
  const { checks } = await ask(withLanes(BRANCHES, LANES), 'Flag', []);
  expect(checks.map(({ observer }) => observer)).toEqual(['Out']);
});

test('the name of a sub-process stands for its tasks, not for its gateways', async () => {
  const [tag, , inside] = sub('start2 > xor3 > Inner > end2; xor3 > end3');
  const own = withLanes(BRANCHES, LANES, { Flag: [tag, 'name="Look into it"', inside] });
  const { findings } = await ask(own, 'Look into it');
  expect(new Set(findings.flatMap(({ elements }) => elements))).toEqual(new Set(['Flag', 'Inner']));
});

test('a pool that is drawn empty learns from its messages', async () => {
  const own = file(collaboration({ Bank: flows(BRANCHES), Police: '' }, 'Flag > Police'));
  expect(learnt(await observerOf(own, 'Police'))).toContain('Return runs: Flag~Police');
  const { findings } = await ask(own, 'Return', ['pool:Police']);
  expect(findings[0].details.at(-1).text).toBe('add a cover that looks like the message "Flag~Police" after "Deliver"');
});

test('a message with no name is called after its ends, and two such stay apart', async () => {
  const named = Object.fromEntries(['Flag', 'Grant'].map((id) => [id, ['task', 'name="Decide"']]));
  const text = collaboration({ Bank: flows(BRANCHES, named), Police: '' }, 'Flag > Police; Grant > Police');
  const { learns, evidence } = await observerOf(
    file(text.replace(/(id="Police")( name="\w+")?/, '$1 name="The police"')),
    'The police',
  );
  const seen = learns.filter(({ task }) => task === 'Return').map((own) => evidence[own.evidence].seen);
  expect(seen).toEqual([['message "Decide to The police"'], ['message "Grant~Police"']]);
});

test('a lane may be named without its prefix', async () => {
  const { checks } = await ask(withLanes(BRANCHES, LANES), 'Flag', ['out']);
  expect(checks).toMatchObject([{ observer: 'Out', verdict: 'violated' }]);
});

test('a task that runs in every case only because its loop never ends is reported as such', async () => {
  const looping = withLanes('start > xor1 > xor2 > Flag > xor1; xor2 > Return > xor1', {
    In: ['Flag'],
    Out: ['Return'],
  });
  expect((await ask(looping, 'Flag')).findings[0].details.at(-1).text).toContain('can never end');
  expect((await exposure({ model: looping })).settled[0]).toMatchObject({ fact: 'runs', isInEndlessLoop: true });
});

const SILENCE = 'start > Collect > xor1 > Flag > xor2 > end; xor2 > xor3 > Return > end2; xor1 > xor3';
const GARAGE = { In: ['Flag'], Out: ['Collect', 'Return'] };

test('an observer notices that nothing more comes, unless the spec says that it does not', async () => {
  const own = withLanes(SILENCE, GARAGE);
  const [{ leaks }] = (await ask(own, 'Flag')).checks;
  expect(leaks).toMatchObject([
    { fact: 'runs', observation: ['Collect'], seen: ['Collect', '(nothing more)'], silence: true },
  ]);
  expect(leaks[0].mend.hide).toHaveLength(1);
  const spec = specOf({ observers: { deaf: { sees: ['lane:Out'], silence: false } }, opacity: [{ task: 'Flag' }] });
  expect((await check({ model: own, spec })).exitStatus).toBe(0);
  const { observers } = await exposure({ model: own, spec });
  expect(observers.slice(1).map(learnt)).toEqual([['Flag runs: Collect'], []]);
});

test('an observer that has seen nothing of a case does not know of it', async () => {
  const own = withLanes(SILENCE, { In: ['Flag', 'Collect'], Out: ['Return'] });
  expect((await ask(own, 'Flag')).exitStatus).toBe(0);
});

const TIMED = { Late: on('Flag', 'timer') };
const titles = ({ findings }) => findings.map(({ title }) => title);

test('the start of an activity that can be interrupted is a secret of its own', async () => {
  const text = 'start > xor1 > Flag > Return > end; xor1 > end2; Late > Return';
  const own = withLanes(text, { In: ['Flag', 'Late'], Out: ['Return'] }, TIMED);
  const report = await ask(own, 'Flag');
  expect(report.checks[0].leaks).toMatchObject([{ fact: 'starts', stage: 'start' }]);
  expect(titles(report)).toEqual(['Out can tell that "Flag" starts']);
  expect((await exposure({ model: own, verbose: true })).findings[0].details[0].rows.slice(1, 3)).toEqual([
    ['Flag (start)', '(own)', 'starts'],
    ['Flag (completion)', '(own)', 'nothing'],
  ]);
});

test('an activity that starts in every case has only the secret that it completes', async () => {
  const lanesOf = { In: ['Flag', 'Late'], Out: ['Return'] };
  const told = withLanes('start > Flag > end; Late > Return > end2', lanesOf, TIMED);
  expect(titles(await ask(told, 'Flag'))).toEqual(['Out can tell that "Flag" does not complete']);
  const kept = withLanes('start > Flag > Return > end; Late > Return', lanesOf, TIMED);
  expect(titles(await ask(kept, 'Flag'))).toEqual(['Out cannot tell whether "Flag" completes']);
});

test('an observer sees its own task start, although that is then interrupted', async () => {
  const text = 'start > xor1 > Grant > Flag > end; xor1 > end2; Late > end3';
  const own = withLanes(text, { In: ['Grant', 'Late'], Out: ['Flag'] }, TIMED);
  expect((await ask(own, 'Grant')).checks[0].leaks).toMatchObject([
    { seen: ['Flag starts'], witness: expect.not.arrayContaining(['Flag']) },
  ]);
});

test('a sub-process that can be interrupted is a secret, and a task in it that always runs is none', async () => {
  const special = {
    Flag: sub('start2 > Inner > xor3 > end4; xor3 > Fail', { Fail: ['endEvent', '', '<errorEventDefinition/>'] }),
    Late: on('Flag', 'error'),
  };
  const own = withLanes('start > Flag > end; Late > Return > end2', { In: ['Flag', 'Late'], Out: ['Return'] }, special);
  expect(titles(await ask(own, 'Flag'))).toEqual([
    'Out can tell that "Flag" does not complete',
    'Out can tell that "Fail" runs',
  ]);
});

test('a lane with no task is no observer', async () => {
  const own = withLanes(BRANCHES, { ...LANES, Out: [] });
  const spec = specOf({ observers: { eve: { sees: ['First', 'lane:Out'] } }, opacity: [{ task: 'Flag' }] });
  const reports = [await ask(own, 'Flag'), await ask(own, 'Flag', ['Out']), await check({ model: own, spec })];
  expect(reports.map(({ error }) => error.code)).toEqual(Array(3).fill('selector/no-match'));
});

test('a verdict lists what it assumes of the observer', async () => {
  const own = withLanes(BRANCHES, LANES);
  for (const { assumptions } of [(await ask(own, 'Flag')).checks[0], await exposure({ model: own })])
    expect(assumptions.map(({ kind }) => kind)).toEqual([
      'observer-knows-model',
      'observer-ignores-time',
      'observer-tells-cases-apart',
    ]);
});

test('a leak stands if it does not need the approximated task that the observer sees', async () => {
  const special = { Return: ['task', '', '<multiInstanceLoopCharacteristics/>'] };
  const own = withLanes(BRANCHES, LANES, special);
  expect(learnt(await observerOf(own, 'Out'))).toContain('Flag does-not-run: Deliver');
  expect((await ask(own, 'Flag')).checks[0].verdict).toBe('violated');
});

const cyclic = (host, cycle) => [
  'boundaryEvent',
  `attachedToRef="${host}" cancelActivity="false"`,
  `<timerEventDefinition><timeCycle>${cycle}</timeCycle></timerEventDefinition>`,
];

test('a secret is kept from one who sees any number of reminders, unless their number gives it away', async () => {
  const verdict = async (cycle) => {
    const text = 'start > xor1 > Flag > Wait > end; xor1 > Idle > end2; Due > Remind > end3; Due2 > Remind2 > end4';
    const special = { Due: cyclic('Wait', 'R/P1D'), Due2: cyclic('Idle', cycle), Remind2: ['task', 'name="Remind"'] };
    const own = withLanes(text, { In: ['Flag', 'Wait', 'Idle', 'Due', 'Due2'], Out: ['Remind', 'Remind2'] }, special);
    return (await ask(own, 'Flag')).checks[0].verdict;
  };
  expect([await verdict('R/P1D'), await verdict('R2/P1D')]).toEqual(['holds', 'violated']);
});

test('without its further instances, a model proves the leaks that come before them, and no secret', async () => {
  const text = 'start > xor1 > Flag > Return > end; xor1 > Grant > Wait > end2; Due > Remind > end3';
  const content = withLanes(text, { Out: ['Return'] }, { Due: cyclic('Wait', 'R/P1D') });
  const { net } = (await openJob({ model: content })).model;
  const behaviour = netBehaviour({ net }).exactCore();
  const verdictFor = (task, seen) => {
    const indexOf = (id) => net.elements.findIndex((element) => element.id === id);
    const observer = { name: '', sight: sightOf(behaviour, seen.map(indexOf)), rules: [], places: [] };
    const question = { behaviour, observer, semantics: 'interleaving', tasks: [[indexOf(task)]], contents: new Set() };
    return explainTasks(question, decideTasks(question, new Budget()), new Source(content)).verdict;
  };
  expect([verdictFor('Flag', ['Return', 'Grant']), verdictFor('Flag', [])]).toEqual(['violated', 'unknown']);
});

test('an alibi may repeat overlapping work as it really was', async () => {
  const text = 'start > Wait > xor1 > Flag > end; xor1 > end2; Due > Remind > end3';
  const own = withLanes(text, { In: ['Flag'], Out: ['Wait', 'Due', 'Remind'] }, { Due: cyclic('Wait', 'R/P1D') });
  expect((await ask(own, 'Flag')).checks[0].verdict).toBe('holds');
});

test('hidden work in parallel does not multiply the states', async () => {
  const wide = Array.from({ length: 40 }, (_, at) => `and1 > T${at} > and2`).join('; ');
  const own = withLanes(`${BRANCHES.replace('start > First', 'and2 > First')}; start > and1; ${wide}`, LANES);
  expect(learnt(await observerOf(own, 'Out', { maxStates: 5000 }))).toHaveLength(4);
});

test('a limit leaves the tasks undecided, and the exit status is 3', async () => {
  // A loop is searched state by state.
  const report = await exposure({ model: withLanes(`${BRANCHES}; xor1 > First`, LANES), maxStates: 3 });
  expect(report).toMatchObject({ complete: false, exitStatus: 3 });
  expect(report.observers[1]).toMatchObject({ learns: [], undecided: ['First', 'Flag', 'Grant'] });
});

test('a file with no lanes or pools gets a message on how to name an observer, and that way works', () => {
  const folder = scratch({ 'plain.bpmn': model(BRANCHES) });
  const refused = hushflow(['exposure', 'plain.bpmn'], folder);
  expect([refused.status, refused.stdout]).toEqual([2, expect.stringContaining('--observer')]);
  const { json } = hushflow(['exposure', 'plain.bpmn', '--observer', 'Return', '--format', 'json'], folder);
  expect(learnt(json.models[0].observers[0])).toContain('Flag runs: Return');
});

test('names stay text in the command that is suggested', async () => {
  const special = { Flag: ['task', `name="$(x) it's"`] };
  const { findings } = await exposure({ model: withLanes(BRANCHES, LANES, special), observer: ['lane:Out'] });
  expect(findings.at(-1).details[0].lines).toEqual([
    String.raw`hushflow check model.bpmn --secret '$(x) it'\''s' --observer lane:Out`,
  ]);
});
