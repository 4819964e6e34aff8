import { expect, test } from 'vitest';
import { withSharedShapes } from '../scripts/shared-shapes.ts';

test.each([
  ['x = {...a, b: {...c, ...d}}', 'x = {...null,...a, b: {...null,...c, ...d}}'],
  ['x = "é😀" + {...a, b}', 'x = "é😀" + {...null,...a, b}'],
])('the build puts an empty spread first in %s', (code, expected) => {
  expect(withSharedShapes(code)).toBe(expected);
});

test.each(['x = {...a}', 'x = {b, ...a}', '({...a} = x)', 'const {b, ...a} = x', 'x = "{...a, b}"'])(
  'the build leaves %s alone',
  (code) => expect(withSharedShapes(code)).toBe(code),
);
