import { groupBy } from '../../base/collections.ts';
import { wordsFor } from '../../engine/bits.ts';
import { inSequence, PIECE_LENGTH } from '../../engine/pieces.ts';
import type { Layout } from './layout.ts';
import type { Net } from './net.ts';
import { passesTest, structureOf } from './structure.ts';

// Tests a *block* of 32 transitions at once, without a branch. For each *window* of a few bits of the state, a table tells which
// of them those bits allow. The generated code only looks these up, so V8 soon has it optimised. Only numbers go into it.

type GuardTest = (states: Int32Array, at: number) => void;

const WINDOW_BITS = 8;
const MAX_ENTRIES = 2 ** 23;

/** An arc of `Structure.tests`, and the bit of its transition. */
interface ArcTest {
  readonly place: number;
  readonly weight: number;
  readonly bit: number;
}

/** Neighbouring fields. Values outside the range allow the same as its nearer end. */
interface Window {
  readonly word: number;
  readonly shift: number;
  readonly mask: number;
  readonly least: number;
  readonly most: number;
  /** The tests of each field. */
  readonly fields: ArcTest[][];
}

/**
 * The test lists in `found` each block that has enabled transitions, followed by a bit for each of them. `found[0]` is where
 * that list ends. Blocks and bits go by position in `order`. Undefined if the tables would be too large.
 */
export function generateGuardTest(
  net: Net,
  layout: Layout,
  order: readonly number[],
  found: Int32Array,
): GuardTest | undefined {
  const { first, arcs } = structureOf(net).tests;
  const blocks = Array.from({ length: wordsFor(order.length) }, (_, block) => {
    const tests: ArcTest[] = [];
    let possible = 0;
    order.slice(32 * block, 32 * block + 32).forEach((transition, index) => {
      const bit = 1 << index;
      possible |= bit;
      for (let arc = first[transition]; arc < first[transition + 1]; arc += 2) {
        if (layout.mask[arcs[arc]] !== 0) tests.push({ place: arcs[arc], weight: arcs[arc + 1], bit });
        else if (!passesTest(0, arcs[arc + 1])) possible &= ~bit;
      }
    });
    return { possible, windows: windowsOver(layout, tests) };
  });
  const entries = blocks.flatMap(({ windows }) => windows).reduce((sum, { least, most }) => sum + most - least + 1, 0);
  if (entries > MAX_ENTRIES) return undefined;
  const table = new Int32Array(entries).fill(-1);
  const bodies = [''];
  let start = 0;
  blocks.forEach(({ possible, windows }, block) => {
    const lookUps = windows.map((window) => {
      const offset = start - window.least;
      tabulate(layout, window, table, offset);
      start = offset + window.most + 1;
      return ` & table[${offset} + ${valueCode(window)}]`;
    });
    if (bodies.at(-1)!.length > PIECE_LENGTH) bodies.push('');
    bodies[bodies.length - 1] += `bits = ${possible}${lookUps.join('')};
      found[end] = ${block}; found[end + 1] = bits; end += (bits | ~bits + 1) >>> 31 << 1;\n`;
  });
  const pieces = bodies.map((body, index) => {
    const loads = [...new Set(body.match(/\bw\d+/g))].map((name) => `const ${name} = states[at + ${name.slice(1)}];`);
    // V8 builds constants into the code, but not parameters.
    const code = `const table = givenTable, found = givenFound;
      return (states, at) => {
      ${loads.join(' ')}
      let bits, end = ${index === 0 ? 1 : 'found[0]'};
      ${body}
      found[0] = end;
    }`;
    // oxlint-disable-next-line typescript/no-implied-eval
    return new Function('givenTable', 'givenFound', code)(table, found) as GuardTest;
  });
  return inSequence(pieces);
}

function windowsOver(layout: Layout, tests: readonly ArcTest[]): Window[] {
  const windows: Window[] = [];
  for (const [, field] of [...groupBy(tests, ({ place }) => layout.fieldOf(place))].sort(([a], [b]) => a - b)) {
    const { place } = field[0];
    const [word, shift, mask] = [layout.word[place], layout.shift[place], layout.mask[place]];
    const last = windows.at(-1);
    const joint = last?.word === word ? (mask + 1) * 2 ** (shift - last.shift) - 1 : Infinity;
    if (last && joint < 2 ** WINDOW_BITS) {
      windows[windows.length - 1] = { ...last, mask: joint, most: joint, fields: [...last.fields, field] };
    } else if (mask < 2 ** WINDOW_BITS) windows.push({ word, shift, mask, least: 0, most: mask, fields: [field] });
    else {
      const telling = field.map((test) => Math.min(layout.code[test.place] || Math.abs(test.weight), mask));
      const [least, most] = [telling.reduce((a, b) => Math.min(a, b)), telling.reduce((a, b) => Math.max(a, b))];
      windows.push({ word, shift, mask, least: least - 1, most: Math.min(most + 1, mask), fields: [field] });
    }
  }
  return windows;
}

/** Clears in `table[offset + value]` the transitions that the value rules out. */
function tabulate(layout: Layout, { shift, least, most, fields }: Window, table: Int32Array, offset: number): void {
  for (const tests of fields) {
    const [within, mask] = [layout.shift[tests[0].place] - shift, layout.mask[tests[0].place]];
    const allowed = new Int32Array(Math.min(mask, most) - least + 1).fill(-1);
    for (const { place, weight, bit } of tests) {
      const code = layout.code[place];
      for (let index = 0; index < allowed.length; index++)
        if (!passesTest(code === 0 ? least + index : +(least + index === code), weight)) allowed[index] &= ~bit;
    }
    for (let value = least; value <= most; value++)
      table[offset + value] &= allowed[((value >> within) & mask) - least];
  }
}

function valueCode({ word, shift, mask, least, most }: Window): string {
  const value = `(w${word} >> ${shift} & ${mask})`;
  return least === 0 && most === mask ? value : `Math.min(Math.max(${value}, ${least}), ${most})`;
}
