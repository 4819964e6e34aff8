import fc from 'fast-check';
import { evaluate, unaryTest } from 'feelin';
import { describe, expect, test } from 'vitest';
import { expressionText, isUnparsed } from '../../src/models/expression/build.ts';
import { evaluateExpression } from '../../src/models/expression/evaluate.ts';
import { dottedName, isExact, variableAt, variablesRead } from '../../src/models/expression/expression.ts';
import { parseFeel, parseUnaryTests } from '../../src/models/expression/feel.ts';
import { parseJuelCondition, parseTemplate } from '../../src/models/expression/juel.ts';
import { readScript } from '../../src/models/expression/script.ts';

const run = (expression, values) =>
  evaluateExpression(expression, ({ name, path }) => [name, ...path].reduce((at, key) => at?.[key], values) ?? null);
const reads = (expression) => variablesRead(expression).map(dottedName);

const number = fc.constantFrom(-1, 0, 1, 1.5, 2, 3);
const word = fc.constantFrom('', 'a', 'b', 'a b');
const literal = word.map((text) => JSON.stringify(text));
const numeric = fc.constantFrom('n', 'order.total');
const sign = fc.constantFrom('=', '!=', '<', '<=', '>', '>=');
const phrase = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(' '));
const range = phrase(
  fc.constantFrom('[', '(', ']'),
  fc.constantFrom(-1, 0, 1),
  '..',
  fc.constantFrom(1.5, 3),
  fc.constantFrom(']', ')', '['),
);
const cases = (unset) => {
  const maybe = (value) => (unset ? fc.option(value) : value);
  return fc.record({
    n: maybe(number),
    s: maybe(word),
    b: maybe(fc.boolean()),
    order: fc.record({ total: maybe(number) }),
  });
};
const conditions = (...atoms) =>
  fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(...atoms),
      phrase('not(', tie('any'), ')'),
      phrase(tie('any'), fc.constantFrom('and', 'or'), tie('any')),
      phrase('(', tie('any'), ')'),
      phrase('( if', tie('any'), 'then', tie('any'), 'else', tie('any'), ')'),
    ),
  })).any;
const comparisons = [
  fc.constantFrom('b', 'true', 'false', 'b = true', 'b != false', 'n = null', 's != null'),
  phrase(numeric, sign, number),
  phrase(number, sign, numeric),
  phrase('s', sign, literal),
];
const memberships = [
  phrase('(', numeric, 'in', range, ')'),
  phrase('(', numeric, 'between', fc.constantFrom(0, 1), 'and 2 )'),
  phrase('( s in (', literal, ',', literal, '))'),
  phrase('( n in [', number, ',', number, '])'),
  phrase('list contains([', literal, ',', literal, '], s)'),
];

describe('FEEL agrees with feelin', () => {
  const agrees = (text, values) => {
    const expression = parseFeel(text);
    expect(isExact(expression)).toBe(true);
    expect(run(expression, values) === true).toBe(evaluate(text, values).value === true);
  };
  test('on comparisons, with variables that may not be set', () =>
    fc.assert(fc.property(conditions(...comparisons), cases(true), agrees)));
  test('on ranges and lists', () =>
    fc.assert(fc.property(conditions(...comparisons, ...memberships), cases(false), agrees)));
  test('on the cells of a table', () => {
    const one = fc.oneof(
      number.map(String),
      phrase(fc.constantFrom('<', '<=', '>', '>='), number),
      range,
      phrase('?', sign, number),
    );
    const list = fc.array(one, { minLength: 1, maxLength: 3 }).map((all) => all.join(', '));
    fc.assert(
      fc.property(fc.oneof(list, phrase('not(', list, ')')), number, (text, n) => {
        expect(run(parseUnaryTests(text, variableAt('n')), { n })).toBe(unaryTest(text, { '?': n }).value);
      }),
    );
  });
});

test('JUEL agrees with feelin where all is set', () => {
  const asJuel = (text) =>
    text
      .replaceAll(' = ', ' == ')
      .replaceAll('( if', '((')
      .replaceAll('then', ') ?')
      .replaceAll('else', ':')
      .replaceAll(' and ', ' && ');
  fc.assert(
    fc.property(conditions(...comparisons), cases(false), (text, values) => {
      expect(run(parseJuelCondition(asJuel(text)), values)).toBe(evaluate(text, values).value);
    }),
  );
});

test.each([
  ['!approved', {}, true],
  ['not (n < 5)', {}, true],
  ['approved', { approved: 'true' }, true],
  ["approved == 'true'", { approved: true }, true],
  ["n eq '1'", { n: 1 }, true],
  ['empty s', { s: '' }, true],
  ['not empty s', { s: 0 }, true],
  ['items.size() > 0', { items: '' }, false],
  ["s.equals('a') or s.isEmpty()", { s: 'a' }, true],
  ["execution.getVariable('n') ge 2", { n: 2 }, true],
  ["order['total'] > -1 && order.isPaid()", { order: { total: 0, paid: true } }, true],
  ['vars:getOrDefault(n, 3) > 2', {}, true],
  ["bpmn:getDataObject('s') = 'it\\'s'", { s: "it's" }, true],
])('JUEL: %s with %j is %s', (text, values, expected) => {
  const expression = parseJuelCondition(text);
  expect(isExact(expression)).toBe(true);
  expect(run(expression, values)).toBe(expected);
});

describe('an opaque expression', () => {
  test.each([
    [parseFeel, 'some r in risks satisfies r.level > limit', ['risks', 'limit']],
    [parseFeel, 'count(items[item > low]) + order.total', ['items', 'low', 'order.total']],
    [parseFeel, '{ a: x, b: a }', ['x']],
    [parseFeel, 'x instance of string', ['x']],
    [parseJuelCondition, 'cost > budget.left', ['cost', 'budget.left']],
    [parseTemplate, 'Dear ${name}, #{a.b}', ['name', 'a.b']],
  ])('knows its variables: %#', (parse, text, expected) => {
    expect(parse(text).kind).toBe('opaque');
    expect(reads(parse(text))).toEqual(expected);
  });

  test('has one text however it is spaced, and its opposite is its negation', () => {
    expect(parseFeel('f( a,b )+1>2')).toEqual(parseFeel('f(a, b) + 1 > 2'));
    expect(parseJuelCondition('a.f(b)!=c')).toEqual({ kind: 'not', operand: parseJuelCondition('a.f( b ) eq c') });
    expect(expressionText(parseJuelCondition('(a+b)*c'))).not.toBe(expressionText(parseJuelCondition('a+b*c')));
  });

  test('varies if it rests on more than its variables', () => {
    expect(parseFeel('now() > due').varies).toBe(true);
    expect(parseJuelCondition('rules.pass(execution)').varies).toBe(true);
    expect(parseJuelCondition('a > b').varies).toBeUndefined();
  });
});

describe.each([parseFeel, parseJuelCondition])('bad input', (parse) => {
  test('is unparsed, and its words are guessed to be variables', () => {
    expect(parse('rating >')).toMatchObject({ isUnparsed: true, reads: [variableAt('rating')] });
    fc.assert(fc.property(fc.string(), (text) => void parse(text)));
  });

  test('that would double at each level stays small', () => {
    for (const tail of [' between 1 and 2)', ' in (1, 2))', ', 1)']) {
      const text = (tail === ', 1)' ? 'get or else(' : '(').repeat(40) + 'a' + tail.repeat(40);
      expect(expressionText(parse(text)).length).toBeLessThan(5000);
    }
  });

  test('past the limits is unparsed, and a long chain is not nesting', () => {
    const deep = [
      '('.repeat(9000) + 'a' + ')'.repeat(9000),
      'not('.repeat(300) + 'a' + ')'.repeat(300),
      'a' + ' = a'.repeat(3000),
    ];
    for (const text of [...deep, 'a '.repeat(40_000) + '>', 'a or '.repeat(30_000) + 'a'])
      expect(isUnparsed(parse(text))).toBe(true);
    expect(parse('a = 1 or '.repeat(250) + 'b').operands).toHaveLength(251);
  });
});

test("a script's writes are found, and it is not run", () => {
  const { writes, mayWriteMore } = readScript(
    `// execution.setVariable("gone", 1)
     execution.setVariable("a", true); execution.setVariableLocal('b', execution.getVariable("c"));
     execution.setVariable("d", process.exit(score)); execution.setVariable(name, 1)`,
    (name) => name === 'score',
  );
  expect(writes.map(({ name, value, to }) => [name, value.kind, reads(value), to])).toEqual([
    ['a', 'constant', [], 'case'],
    ['b', 'variable', ['c'], 'execution'],
    ['d', 'opaque', ['c', 'score'], 'case'],
  ]);
  expect(mayWriteMore).toBe(true);
  expect(readScript('if (x) execution.setVariable("a", 1)', () => true).writes[0].isOptional).toBe(true);
});
