// Where code is only scanned, a guess must give no alibi and hide no read.
import { expect, test } from 'vitest';
import { collaboration, flows, model } from './draw.ts';
import { C7, extended, FLOWABLE, rates, RATING, showing, verdict } from './engine-verdict.ts';

const Tell = showing('copy');
const SEEN = 'opacity: [{ observer: o, task: Secret }]\nobservers: { o: { sees: [Seen], silence: false } }';
const script = (code, format = 'groovy') => [
  'scriptTask',
  `scriptFormat="${format}" e:exclusive="true"`,
  `<script><![CDATA[${code.replaceAll('set(', 'execution.setVariable(')}]]></script>`,
];
/** `Seen` follows `Secret`. It has an alibi only if `B` can leave the condition true. */
const alibi = (B, condition = 'k', more = {}) =>
  model('start > A > xor1 > Secret > xor2; xor1 > B > xor2 > xor3 ?> Seen; xor3 *> end', {
    A: script("set('k', true); set('j', true)"),
    B,
    ...more,
  }).replace('>ok<', `>\${${condition}}<`);

test.each([
  ["switch (a) { case 1: set('k', false); break; default: set('k', false) }", 'unknown'],
  ["if a:\n  set('k', false)\nelif b:\n  set('k', false)\nelse:\n  set('k', false)", 'unknown'],
  ["try { set('k', false) } finally { b() }", 'unknown'],
  ["def b = a ? 1 : 2\nset('k', false)", 'unknown'],
  ["if (a) { set('k', false); return }; set('k', false)", 'unknown'],
  ["if (a) { set('k', true); set('k', false) } else set('k', false)", 'unknown'],
  ["if (a) set('k', false); else set('k', false)", 'violated'],
  ["if (a) set('k', false); else { if (b) set('k', true); else set('k', false) }", 'holds'],
  ["if (a) set('k', false)", 'holds'],
  ["if (a) set('k', false); else if (b) set('k', false)", 'holds'],
  ["set('k', false); if (a) set('k', true)", 'holds'],
  ["switch (a) { default: set('untested', false) }", 'holds'],
])('an alibi by %s', async (code, expected) => expect(await verdict(alibi(script(code)), C7, SEEN)).toBe(expected));

test('two variables that one script chooses are not free of each other', async () => {
  const B = script("if (a) set('k', false); else set('j', false)");
  expect(await verdict(alibi(B, 'k and j'), C7, SEEN)).toBe('unknown');
});

test('a listener of all events is not passed by', async () => {
  const B = ['userTask', '', extended(`<e:taskListener event="all" expression="\${task.setVariable('k', false)}"/>`)];
  expect(await verdict(alibi(B), FLOWABLE, SEEN)).toBe('unknown');
});

const via = (A, more = {}) => model('start > Rate > A > Tell', { Rate: rates, A, Tell, ...more });

test.each([
  ["if (a) { set('rating', 0) }; set('copy', rating); set('rating', 1)", 'groovy', 'violated'],
  ["set('copy', 1000 // rating)", 'python', 'unknown'],
  ["set('copy', 1000) // rating", 'groovy', 'holds'],
  ['set("copy", f"is {rating}")', 'python', 'unknown'],
  ["log('''don't''')\nset('copy', rating)", 'groovy', 'violated'],
  ["log(`don't`); set('copy', rating)", 'javascript', 'violated'],
  ["log(a.replace(/'/g, '')); set('copy', rating)", 'javascript', 'violated'],
  ["log(a.split(/\\//)); set('copy', rating)", 'javascript', 'violated'],
  ["log(1)#don't\nset('copy', rating)", 'python', 'violated'],
])('a script says %s', async (code, format, expected) =>
  expect(await verdict(via(script(code, format)), C7, RATING)).toBe(expected),
);

test('a branch may compute with what another would write over', async () => {
  const special = { Rate: rates, A: script("set('copy', rating)"), Tell };
  const B = script("if (a) set('copy', 0); else set('copy', copy + 1)");
  expect(await verdict(model('start > Rate > A > B > Tell', { ...special, B }), C7, RATING)).toBe('violated');
});

const out = (inside) => ['task', '', `<dataOutputAssociation>${inside}</dataOutputAssociation>`];
const assignment = (from, to) => `<assignment><from>${from}</from><to>${to}</to></assignment>`;
const ITEMS = { d: ['dataObject', 'name="copy"'], r: ['dataObject', 'name="rating"'] };

test.each([
  ['<targetRef>d</targetRef>', 'holds'],
  ['<targetRef>d</targetRef><transformation>rating * 2</transformation>', 'unknown'],
  ['<targetRef>d</targetRef><transformation>getDataObject("r")</transformation>', 'unknown'],
  ['<targetRef>d</targetRef><transformation>other * 2</transformation>', 'holds'],
  ['<sourceRef>r</sourceRef><targetRef>d</targetRef>', 'unknown'],
  [`<targetRef>d</targetRef>${assignment('$rating', '/total')}`, 'unknown'],
  [assignment('${rating}', '${copy}'), 'unknown'],
])('an output association has %s', async (inside, expected) =>
  expect(await verdict(via(out(inside), ITEMS), FLOWABLE, RATING)).toBe(expected),
);

test.each([
  ['<targetRef>k</targetRef><transformation>${false}</transformation>', 'violated'],
  [`<targetRef>k</targetRef>${assignment('false()', 'k')}`, 'violated'],
  [`<targetRef>k</targetRef>${assignment('true()', 'k')}`, 'holds'],
])('an association sets a constant: %s', async (inside, expected) =>
  expect(await verdict(alibi(out(inside), 'k', { k: ['dataObject', 'name="k"'] }), C7, SEEN)).toBe(expected),
);

test("an association may name the engine's variables", async () => {
  const inside = `<dataInputAssociation>${assignment('${rating}', 'x')}</dataInputAssociation>`;
  const shown = model('start > Rate > Tell', { Rate: rates, Tell: ['userTask', 'e:candidateGroups="mail"', inside] });
  expect(await verdict(shown, FLOWABLE, RATING)).toBe('violated');
  expect(await verdict(via(out(assignment('${rating}', '${copy}'))), FLOWABLE, RATING)).toBe('unknown');
});

test.each([
  ['a gateway', 'start > Rate > A > and1 > B > and2 > Tell; and1 > C > and2'],
  ['a task', 'start > Rate > A > B > and2 > Tell; A > C > and2'],
])('a local variable of a path that %s forks does not hide the outer one for good', async (_, text) => {
  const special = {
    Rate: rates,
    A: script("set('copy', rating)"),
    B: script("execution.setVariableLocal('copy', 1)"),
    Tell,
  };
  expect(await verdict(model(text, special), C7, RATING)).toBe('unknown');
});

test('messages that wait may carry two values that one task chose', async () => {
  const twice =
    '<multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>';
  const Send = [
    'sendTask',
    '',
    extended('<e:inputOutput><e:inputParameter name="k">${v}</e:inputParameter></e:inputOutput>'),
  ];
  const round = flows('start3 > Pick > Send', { Pick: ['serviceTask', 'e:resultVariable="v"'], Send });
  const heard = flows('start4 > Get > xor1 ?> xor2 ?> Seen; xor1 *> Keep; xor2 *> end', {
    Get: ['receiveTask'],
    Keep: script("set('was', true)"),
  })
    .replace('>ok<', '>${k}<')
    .replace('>ok<', '>${was}<');
  const pools = {
    P: flows('start > Both > Go', { Both: ['subProcess', '', twice + round] }),
    Q: flows('start2 > Wait > xor3 > Secret > A > Each; xor3 > end2', {
      A: script("set('was', false)"),
      Each: ['subProcess', '', twice + heard],
    }),
  };
  expect(await verdict(collaboration(pools, 'Send > Get; Go > Wait'), C7, SEEN)).toBe('unknown');
});
