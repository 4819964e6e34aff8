import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainFeel } from '../../src/models/bpmn/variables/plain-feel.ts';
import { parseFeel } from '../../src/models/expression/feel.ts';

const names = fc.constantFrom(
  ...'a _b1 Order e5 date time duration list string number context range item years null true if in of and not'.split(
    ' ',
  ),
  '`link a (2)`',
  '`if`',
  '`a-b`',
);
const operands = fc.oneof(
  fc.array(names, { minLength: 1, maxLength: 3 }).map((steps) => steps.join('.')),
  fc.constantFrom('0', '007', '500', 'false', '""', '"a = b"', '"é\'`"', '"a\\"b"', '1.5', '-1'),
);
const signs = fc.constantFrom('=', ' = ', ' != ', '<', ' <= ', ' > ', '>=', ' == ');

test('plain FEEL is what the grammar makes of it', () => {
  const texts = fc.oneof(
    operands,
    fc.tuple(operands, signs, operands).map((parts) => parts.join('')),
  );
  fc.assert(
    fc.property(texts, (text) => {
      const plain = plainFeel(text);
      if (plain) expect(plain).toEqual(parseFeel(text));
    }),
  );
  expect([' a.b ', '`x y`.z < 500', 'a = "k"', 'a + 1'].map((text) => plainFeel(text)?.kind)).toEqual([
    'variable',
    'compare',
    'compare',
    undefined,
  ]);
});
