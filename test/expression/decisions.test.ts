import { expect, test } from 'vitest';
import { Budget } from '../../src/base/budget.ts';
import { Source } from '../../src/base/source.ts';
import { evaluateDecision } from '../../src/models/dmn/evaluate.ts';
import { DmnFile } from '../../src/models/dmn/read.ts';
import { dottedName } from '../../src/models/expression/expression.ts';
import { loadingOnDemand } from '../../src/engine/on-demand.ts';
import { dmn, table } from './support.ts';

const read = (content, options) =>
  loadingOnDemand(() => new DmnFile(new Source({ name: 'd.dmn', content }), new Budget(), options).decision('d'));
const decide = (decision, values) => evaluateDecision(decision, ({ name }) => values[name] ?? null).flat();
const rules = [
  ['> 0', '2'],
  ['[5..9]', '3'],
  ['7, 8', '2'],
];

test.each([
  ['', [[], [2], [], []]],
  ['hitPolicy="ANY"', [[], [2], [], []]],
  ['hitPolicy="FIRST"', [[], [2], [2], [2]]],
  ['hitPolicy="RULE ORDER"', [[], [2], [2, 3], [2, 3, 2]]],
  ['hitPolicy="COLLECT" aggregation="SUM"', [[], [2], [5], [7]]],
  ['hitPolicy="COLLECT" aggregation="MAX"', [[], [2], [3], [3]]],
  ['hitPolicy="COLLECT" aggregation="COUNT"', [[0], [1], [2], [3]]],
])('a table with %s', async (policy, expected) => {
  const decision = await read(dmn(table('d', ['n'], ['r'], rules, { policy })));
  expect([0, 1, 5, 7].map((n) => decide(decision, { n }))).toEqual(expected);
});

test('priority is the order of the allowed values, and a default stands in for no match', async () => {
  const output = `<output><outputValues><text>3, 2</text></outputValues><defaultOutputEntry><text>9</text></defaultOutputEntry></output>`;
  const decision = await read(
    dmn(table('d', ['n'], ['r'], rules, { policy: 'hitPolicy="PRIORITY"' }).replace('<output name="r"/>', output)),
  );
  expect([0, 1, 5].map((n) => decide(decision, { n }))).toEqual([[9], [2], [3]]);
});

test.each([
  ['band', {}],
  ['level', { spreadsOutputs: true }],
])('a required decision is known as %s', async (name, options) => {
  const band = table(
    'band',
    ['rating'],
    ['level'],
    [
      ['< 500', '"low"'],
      ['>= 500', '"high"'],
    ],
  );
  const top = table(
    'd',
    [name, 'vip'],
    ['ok'],
    [
      ['"low"', 'false', 'false'],
      ['-', '', 'true'],
    ],
    { policy: 'hitPolicy="FIRST"', requires: ['band'] },
  );
  const decision = await read(dmn(top, band), options);
  expect(decision.reads.map(dottedName)).toEqual(['rating', 'vip']);
  expect([499, 500].map((rating) => decide(decision, { rating, vip: false }))).toEqual([[false], [true]]);
});

test.each([
  ['a result that is worked out', ['n'], ['> 0', 'n * k']],
  ['an input that is worked out', ['n + k'], ['> 0', '1']],
  ['a cell with a variable', ['n'], ['> k', '1']],
  ['a cell that cannot be parsed', ['n'], ['~ k', '1']],
])('%s makes an unknown computation', async (_, inputs, rule) => {
  const { logic, reads } = await read(dmn(table('d', inputs, ['r'], [rule])));
  expect([logic.kind, reads.map(dottedName)]).toEqual(['opaque', ['n', 'k']]);
});

const chain = Array.from({ length: 300 }, (_, at) =>
  table(at ? `d${at}` : 'd', [], ['r'], [], { requires: [`d${at + 1}`] }),
);

test.each([
  ['dmn/bad-table', 5, dmn(table('d', ['n'], ['r'], [['1']]))],
  ['dmn/bad-table', 3, dmn(table('d', ['n'], ['r'], [], { policy: 'hitPolicy="LAST"' }))],
  ['dmn/bad-requirement', 2, dmn(table('d', [], ['r'], [], { requires: ['d'] }))],
  ['dmn/bad-requirement', 2, dmn(table('d', [], ['r'], [], { requires: ['gone'] }))],
  ['dmn/bad-requirement', 1252, dmn(...chain)],
  ['dmn/not-dmn', 1, '<definitions><decision id="d"/></definitions>'],
])('%s at line %d', async (code, line, content) => {
  await expect(read(content)).rejects.toMatchObject({ diagnostic: { code, line, file: 'd.dmn' } });
});

test('a cell in JUEL reads the variables beside its input', async () => {
  const { reads } = await read(dmn(table('d', ['n'], ['r'], [['${cellInput > rating}', '1']])));
  expect(reads.map(dottedName)).toEqual(['n', 'rating']);
});
