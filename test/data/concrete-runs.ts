// Random executable models, and what an observer learns in them, found by running them on every concrete value.
import fc from 'fast-check';

export const VARIABLES = ['a', 'b', 'c'];
const VALUES = [1, 2, 3];
const of = fc.constantFrom;
const variable = of(...VARIABLES);

const task = fc.record({
  kind: fc.constant('task'),
  isSeen: fc.boolean(),
  look: of('', '', 'Letter'),
  reads: fc.option(of(...VARIABLES, 'all'), { freq: 2 }),
  writes: fc.option(fc.tuple(variable, of('free', 1, 3, ...VARIABLES)), { freq: 2 }),
  /** A constant or a copy is written by a mapping at the end, by a listener at the start, or by one that may pass it by. */
  when: of('end', 'end', 'start', 'maybe'),
});

const condition = fc.tuple(of('a', 'b'), of('<', '==', '>'), of(2, 2, 3));

const PLAIN = { kind: 'task', isSeen: false, look: '', reads: null, writes: null };
const MAYBE_C = { kind: 'xor', test: null, yes: [{ ...PLAIN, writes: ['c', 'free'] }], no: [PLAIN] };

/** `a` and `b` are written first, and `c` only in some cases. */
export const models = fc.letrec((tie) => {
  const blocks = (maxLength) => fc.array(tie('block'), { minLength: 1, maxLength });
  const test = fc.option(condition, { freq: 4 });
  return {
    model: blocks(3).map((own) => [MAYBE_C, ...own]),
    block: fc.oneof(
      { maxDepth: 2, depthSize: 'medium' },
      task,
      { weight: 2, arbitrary: fc.record({ kind: fc.constant('xor'), test, yes: blocks(2), no: blocks(1) }) },
      fc.record({ kind: fc.constant('and'), yes: fc.tuple(task), no: fc.tuple(task) }),
    ),
  };
}).model;

/** The same, with some copies and conditions made by functions that the file does not show. */
export const opaqueModels = fc.tuple(models, fc.infiniteStream(fc.boolean())).map(([blocks, coins]) => {
  const veiled = (block) => ({
    ...block,
    isOpaque: coins.next().value,
    ...(block.kind !== 'task' && { yes: block.yes.map(veiled), no: block.no.map(veiled) }),
  });
  return blocks.map(veiled);
});

const job = fc.record({ look: of('', 'Letter', 'Letter'), reads: of('all', 'all', 'all', 'all', null) });
const seenJob = job.map((own) => ({ ...PLAIN, ...own, isSeen: true }));
const hidden = task.map((own) => ({ ...own, isSeen: false }));
const step = fc.oneof(seenJob, hidden);

/** A row of steps, in which the observer's tasks are mostly jobs that get every variable. */
export const jobModels = fc
  .array(
    fc.oneof(
      seenJob,
      hidden,
      fc.record({ kind: of('xor'), test: condition, yes: fc.tuple(step), no: fc.tuple(step) }),
      fc.record({ kind: of('xor', 'and'), test: of(null), yes: fc.tuple(step), no: fc.tuple(step) }),
    ),
    { minLength: 3, maxLength: 5 },
  )
  .map((own) => [MAYBE_C, ...own]);

/** Numbers the blocks. Only the observer's tasks read. */
export function numbered(blocks, counter = { next: 0 }) {
  return blocks.map((block) => {
    const id = `n${counter.next++}`;
    if (block.kind !== 'task')
      return { ...block, id, yes: numbered(block.yes, counter), no: numbered(block.no, counter) };
    const [target, source] = block.writes ?? [];
    // A copy of what is not set would make a condition fail.
    const isFit = target !== source && source !== 'c';
    const look = source === 'free' ? '' : block.look;
    return { ...block, id, look, writes: isFit ? block.writes : null, reads: block.isSeen ? block.reads : null };
  });
}

export const tasksOf = (blocks) =>
  blocks.flatMap((one) => (one.kind === 'task' ? [one] : tasksOf([...one.yes, ...one.no])));

/** Hidden work at the end makes a `large` model, with too many states for the ways of small ones, or an `overlapping` one.
 * A `crowded` one has a further variable with many classes, so that a job worker is shown each value only once. */
export function filesOf(blocks, size = 'small') {
  const isLarge = size === 'large' || size === 'overlapping';
  const many =
    '<camunda:inputOutput><camunda:outputParameter name="many">v0</camunda:outputParameter></camunda:inputOutput>';
  const first = `<userTask id="first"><extensionElements>${size === 'crowded' ? many : ''}</extensionElements></userTask>`;
  const lines = ['<startEvent id="start"/>', first, '<endEvent id="end"/>'];
  const flow = (from, to, condition = '') =>
    lines.push(`<sequenceFlow id="${from}_${to}" sourceRef="${from}" targetRef="${to}">${condition}</sequenceFlow>`);
  const chain = (own, from, condition) =>
    own.reduce((last, block, at) => {
      flow(last, block.id, at === 0 ? condition : '');
      return block.kind === 'task' ? drawTask(block) : drawSplit(block);
    }, from);
  const drawTask = ({ id, isSeen, look, reads, writes, when, isOpaque }) => {
    const input =
      reads && reads !== 'all' ? `<camunda:inputParameter name="shown">\${${reads}}</camunda:inputParameter>` : '';
    const isStated = writes && writes[1] !== 'free';
    const output =
      isStated && when === 'end'
        ? `<camunda:outputParameter name="${writes[0]}">\${${isOpaque ? `next(${writes[1]})` : writes[1]}}</camunda:outputParameter>`
        : '';
    const code =
      isStated &&
      `${when === 'maybe' ? 'if (f()) ' : ''}execution.setVariable('${writes[0]}', ${typeof writes[1] === 'number' ? writes[1] : `execution.getVariable('${writes[1]}')`})`;
    const listener =
      isStated && when !== 'end'
        ? `<camunda:executionListener event="${when === 'start' ? when : 'end'}"><camunda:script scriptFormat="groovy">${code}</camunda:script></camunda:executionListener>`
        : '';
    const mapping = `<extensionElements><camunda:inputOutput>${input}${output}</camunda:inputOutput>${listener}</extensionElements>`;
    const [tag, attributes] =
      reads === 'all' ? ['serviceTask', 'camunda:type="external" camunda:topic="job"'] : ['userTask', ''];
    lines.push(`<${tag} id="${id}" name="${(isSeen && look) || id}" ${attributes}>${mapping}</${tag}>`);
    return id;
  };
  const drawSplit = ({ id, kind, test, yes, no, isOpaque }) => {
    const tag = kind === 'xor' ? 'exclusiveGateway' : 'parallelGateway';
    lines.push(`<${tag} id="${id}" ${test ? `default="${id}_${no[0].id}"` : ''}/>`, `<${tag} id="${id}join"/>`);
    const condition = test
      ? `<conditionExpression>\${${isOpaque ? `${id}(${test[0]})` : test.join(' ').replace('<', '&lt;')}}</conditionExpression>`
      : '';
    flow(chain(yes, id, condition), `${id}join`);
    flow(chain(no, id, ''), `${id}join`);
    return `${id}join`;
  };
  flow('start', 'first');
  flow(chain(blocks, 'first', ''), isLarge ? 'fork' : 'end');
  if (isLarge) {
    lines.push('<parallelGateway id="fork"/><parallelGateway id="meet"/>');
    for (let at = 0; at < (size === 'large' ? 10 : 6); at++) {
      lines.push(`<task id="more${at}"/>`);
      flow('fork', `more${at}`);
      flow(`more${at}`, 'meet');
    }
    flow('meet', 'end');
  }
  if (size === 'overlapping') {
    const event = '<boundaryEvent id="again" attachedToRef="more0" cancelActivity="false"><messageEventDefinition/>';
    lines.push(`${event}</boundaryEvent><task id="answer"/>`);
    flow('again', 'answer');
  }
  const tasks = tasksOf(blocks);
  const writers = (name) =>
    tasks.filter(({ writes }) => writes?.[0] === name && writes[1] === 'free').map(({ id }) => id);
  const entry = (name, first) => ({ values: '1..3', writtenBy: [...first, ...writers(name)], readBy: ['first'] });
  const data = {
    a: entry('a', ['first']),
    b: entry('b', ['first']),
    ...(writers('c').length > 0 && { c: entry('c', []) }),
  };
  const namespaces =
    'xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:camunda="http://camunda.org/schema/1.0/bpmn"';
  if (size === 'crowded') data.many = { values: Array.from({ length: 70 }, (_, at) => `v${at}`) };
  const observers = { outsider: { sees: tasks.filter(({ isSeen }) => isSeen).map(({ id }) => `id:${id}`) } };
  return {
    model: {
      name: 'test.bpmn',
      content: `<definitions ${namespaces}><process id="p" isExecutable="true">${lines.join('\n')}</process></definitions>`,
    },
    spec: { name: 'test.security.yaml', content: JSON.stringify({ data, observers }) },
  };
}

const COMPARE = { '<': (x, y) => x < y, '==': (x, y) => x === y, '>': (x, y) => x > y };

/** Each run has its observation, its facts (tasks, and values taken), and the values that passed through each variable. */
function runsOf(blocks, knowsEntries) {
  const write = (run, name, cell) => ({
    ...run,
    now: { ...run.now, [name]: cell },
    facts: [
      ...run.facts,
      `${name} set`,
      ...VALUES.map((value) => `${name} ${value === cell.value ? '=' : '!='} ${value}`),
    ],
    held: [...run.held, [name, cell]],
  });
  const perform = (before, { id, isSeen, look, reads, writes, when, isOpaque }) => {
    const [name, source] = writes ?? [];
    const cellOf = (run) => run.now[source] ?? { value: source };
    const isEarly = writes && source !== 'free' && when === 'start';
    // Input mappings come before the listeners.
    const started = isEarly ? write(before, name, cellOf(before)) : before;
    const handed =
      reads === 'all' ? VARIABLES.map((one) => [one, started.now[one]]) : reads ? [['shown', before.now[reads]]] : [];
    const shown = handed.filter(([, cell]) => cell);
    const done = (entry) => ({
      ...started,
      seen: isSeen
        ? [
            ...before.seen,
            `${look || id} ${shown.map(([one, { value }]) => `${one}=${value}`)} ${knowsEntries && entry?.value}`,
          ]
        : before.seen,
      facts: [...started.facts, id],
      got: [...before.got, ...shown.map(([, cell]) => cell)],
      entered: isSeen && entry && knowsEntries ? [...before.entered, entry] : before.entered,
    });
    if (!writes || isEarly) return [done()];
    if (source === 'free') return VALUES.map((value) => ({ value })).map((cell) => write(done(cell), name, cell));
    if (isOpaque && when === 'end') return [write(done(), name, { value: (cellOf(before).value % 3) + 1 })];
    return [write(done(), name, cellOf(before)), ...(when === 'maybe' ? [done()] : [])];
  };
  const play = (runs, own) => own.reduce((all, block) => all.flatMap((run) => step(run, block)), runs);
  const step = (run, block) => {
    if (block.kind === 'task') return perform(run, block);
    const { kind, test, yes, no } = block;
    if (kind === 'and') return [...play([run], [...yes, ...no]), ...play([run], [...no, ...yes])];
    if (!test) return [...play([run], yes), ...play([run], no)];
    return play([run], COMPARE[test[1]](run.now[test[0]].value, test[2]) ? yes : no);
  };
  const empty = { now: {}, seen: [], facts: [], held: [], got: [], entered: [] };
  return play(
    VALUES.flatMap((a) => VALUES.map((b) => write(write(empty, 'a', { value: a }), 'b', { value: b }))),
    blocks,
  );
}

/** The variables that the observer fills in and receives, and the facts that it learns, as `+fact` or `-fact`. */
export function knowledgeOf(blocks, knowsEntries) {
  const runs = runsOf(blocks, knowsEntries);
  const alike = new Map();
  for (const run of runs) {
    const looks = run.seen.flatMap((_, at) => [run.seen.slice(0, at + 1).join('|')]);
    for (const look of looks.length > 0 ? [...looks, `${looks.at(-1)}|`] : [])
      alike.set(look, [...(alike.get(look) ?? []), run]);
  }
  const learnt = new Set();
  for (const fact of new Set(runs.flatMap(({ facts }) => facts))) {
    const has = ({ facts }) => facts.includes(fact);
    if (runs.every(has)) continue;
    for (const own of alike.values()) {
      if (own.every(has)) learnt.add(`+${fact}`);
      if (!own.some(has)) learnt.add(`-${fact}`);
    }
  }
  const filled = new Set(
    tasksOf(blocks).flatMap(({ isSeen, writes }) => (isSeen && writes?.[1] === 'free' ? writes[0] : [])),
  );
  const received = new Set(
    runs.flatMap(({ held, got, entered }) =>
      held
        .filter(([name, cell]) => got.includes(cell) || (!filled.has(name) && entered.includes(cell)))
        .map(([name]) => name),
    ),
  );
  return { filled, received, learnt };
}
