import { expect, test } from 'vitest';
import { check } from '../../src/api/library.ts';
import { bpel, BPEL_1, opened, runsOf } from './support.ts';

const shown = (name) => /^(Yes|No)$/.test(name);
const copy = (from, to) => `<assign><copy>${from}${to}</copy></assign>`;
const PART = '<to variable="x" part="p"/>';
const at = (query) => `<to variable="x" part="p" query="${query}"/>`;
const YES = `<from expression="'yes'"/>`;

test.each([
  ['a text that is written out', copy('<from>yes</from>', PART), ''],
  ['an absolute query', copy(YES, at('/t:r/t:a')), ", '/t:r/t:a'"],
  ['a relative query', copy(YES, at('a')), ", 'a'"],
  ['the first element of a name', copy(YES, at('a[1]')), ", 'a'"],
  ['a literal, by a path with its root', copy('<from><t:r><t:a>yes</t:a></t:r></from>', PART), ", '/t:r/t:a'"],
  ['a literal, by a path without', copy('<from><t:r><t:a>yes</t:a></t:r></from>', PART), ", '/t:a'"],
])('version 1.1 follows %s', async (_, assign, query) => {
  const choice = `<switch><case condition="bpel:getVariableData('x', 'p'${query}) = 'yes'">{Yes}</case><otherwise>{No}</otherwise></switch>`;
  expect(await runsOf('a.bpel', bpel(`<sequence>${assign}${choice}</sequence>`, '', BPEL_1), { shown })).toEqual([
    'Yes',
  ]);
});

const testing = (assign, condition) =>
  bpel(`<sequence>${assign}<if><condition>${condition}</condition>{Yes}<else>{No}</else></if></sequence>`);

test('an absolute and a relative path may name the same element', async () => {
  const assign = copy("<from>'yes'</from>", '<to variable="x" part="p"><query>/r/a</query></to>');
  const { net } = await opened('a.bpel', testing(assign, "$x.p/a = 'yes'"));
  expect(net.approximations).toMatchObject([{ reason: expect.stringContaining('absolute and relative paths') }]);
});

test('the "or" in a branch of an "if" of XPath 2.0 does not settle the whole', async () => {
  const file = testing(copy('<from>1</from>', '<to variable="y"/>'), 'if ($x.p) then false() else $y = 2 or $y = 1');
  expect(await runsOf('a.bpel', file, { shown })).toEqual(['No', 'Yes']);
});

test('an element that XQuery builds is made from the variables in it', async () => {
  const { values } = await opened('a.bpel', bpel(copy('<from><t:r>{ $y }</t:r></from>', PART)));
  const [write] = values.variables.find(({ name }) => name === 'x.p').writes;
  expect(write.from.map((variable) => values.variables[variable].name)).toEqual(['y']);
});

const when = (condition, more = '') => `<if><condition>${condition}</condition>{Yes}${more}</if>`;
const orElse = (condition) => `<elseif><condition>${condition}</condition>{No}</elseif>`;
const whole = '<assign><copy><from variable="x"/><to variable="y"/></copy></assign>';

test.each([
  ['both of two values', when('$x.p/a = 1') + when('$x.p/a = 2'), false],
  ['a value, and another', when('$x.p/a = 1 and $x.p/a != 1'), false],
  ['both, through a copy of the whole', whole + when('$x.p/a = 1') + when('2 = $y.p/a'), false],
  ['neither of two ranges', when('$x.p/a &lt; 5', orElse('$x.p/a >= 5')), false],
  ['neither, as an attribute that is missing', when('$x.p/@a = 1') + when('$x.p/@a != 1'), false],
  ['a value, though the first has another', when('$x.p/a = 1') + when('string($x.p/a) = 1'), false],
  ['both, in branches that negate', when('not($x.p/a = 1)', orElse('$x.p/a = 2')), false],
  ['one test twice', when('$x.p/a = 1') + when('not($x.p/a = 1)'), true],
  ['ranges of which one holds the other', when('$x.p/a > 5') + when('10 &lt; $x.p/a'), true],
  ['the branches of one "if"', when("($x.p/a = 'a')", orElse("$x.p/a = 'b'")), true],
  ['two values of the first node', when('$x.p/a[1] = 1') + when('$x.p/a[1] = 2'), true],
  ['values that are converted', when('number($x.p/a) &lt; 5') + when('number($x.p/a) >= 5'), true],
  [
    'a path that a copy names',
    copy('<from>$x.p/a</from>', '<to>$y</to>') + when('$x.p/a = 1') + when('$x.p/a = 2'),
    true,
  ],
  ['parts', when('$x.p = 1') + when('$x.p != 1'), true],
])('a node set is compared: %s', async (_, body, isExact) => {
  const { net } = await opened('a.bpel', bpel(`<sequence>${body}</sequence>`));
  expect(net.approximations.some(({ reason }) => reason.includes('no node or several'))).toBe(!isExact);
});

test('a leak that needs two nodes is not ruled out', async () => {
  const leak = '<sequence>{S}<invoke partnerLink="q" operation="tell"/></sequence>';
  const content = bpel(`<if><condition>$x.p/a = 1 and $x.p/a != 1</condition>${leak}</if>`);
  const { checks } = await check({ model: { name: 'a.bpel', content }, secret: ['S'], observer: ['pool:q'] });
  expect(checks[0].verdict).toBe('unknown');
});
