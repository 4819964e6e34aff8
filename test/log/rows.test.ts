import { expect, test } from 'vitest';
import { audit } from '../../src/api/index.ts';

const model = {
  name: 'chain.tpn',
  content: 'place p init 1; place q; place r; trans A in p out q; trans B in q out r;',
};
const spec = { name: 'chain.security.yaml', content: 'goals: ["Separate(A, B)"]' };
const audited = (...rows) => audit({ model, spec, log: { name: 'log.csv', content: rows.join('\n') } });

test.each([
  ['that is closed inside a later cell', '"urgent', 'say "no"'],
  ['that is closed at the end of a later cell', '"urgent', 'a disk of 5"'],
  ['as a ditto mark', '"', '"'],
])('a stray quote %s hides no row', async (_, first, second) => {
  const rows = ['1,A,ann,', `1,B,bob,${first}`, '2,A,cy,', `2,B,cy,${second}`];
  expect((await audited('case,activity,user,note', ...rows)).error).toMatchObject({ code: 'log/csv', line: 3 });
});

test('a cell may have several lines', async () => {
  const report = await audited('case,activity,user,note', '1,A,ann,"""Now"", he said,\nand, later, B"', '1,B,ann,');
  expect([report.log.events, report.exitStatus]).toEqual([2, 1]);
});

test.each(['ｂｏｂ', 'bo\u200Bb', 'bob\u200E', 'bob\0'])('%j is the same person as "bob"', async (name) => {
  expect((await audited('case,activity,user', '1,A,bob', `1,B,${name}`)).cases.violated).toBe(1);
});
