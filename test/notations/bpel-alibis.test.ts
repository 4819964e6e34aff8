import { expect, test } from 'vitest';
import { check, convert, explore } from '../../src/api/library.ts';
import { bpel, BPEL_1, runsOf } from './support.ts';

const RECEIVE = '<receive partnerLink="p" operation="ask" variable="x" createInstance="yes"/>';
const REFUSE = '<reply partnerLink="p" operation="ask" faultName="t:no"/>';
const REPLY = '<reply partnerLink="p" operation="ask"/>';
const seq = (...parts) => `<sequence>${parts.join('')}</sequence>`;
const when = (condition, ifTrue, otherwise = '<empty/>') =>
  `<if><condition>${condition}</condition>${ifTrue}<else>${otherwise}</else></if>`;
const copy = (from, to) => `<assign><copy>${from}${to}</copy></assign>`;
const ask = (operation) => `<invoke partnerLink="q" operation="${operation}" outputVariable="y"/>`;
const handled = (handler, ...parts) => `<faultHandlers>${handler}</faultHandlers>${seq(RECEIVE, ...parts, REPLY)}`;
const [ON_F, ON_ANY] = [`<catch faultName="t:f">${REFUSE}</catch>`, `<catchAll>${REFUSE}</catchAll>`];
/** Only a refusal can show that S has run. */
const perhaps = (failing) => when('$x.n > 5', seq('{S}', when('$x.m > 5', failing)));
const THROW = '<throw faultName="t:f"/>';

async function verdictsOn(content, observer) {
  const model = { name: 'a.bpel', content };
  const written = { name: 'a.bpmn', content: (await convert({ model, to: 'bpmn' })).content };
  const spec = { name: 'a.yaml', content: `opacity: [{ observer: o, task: S }]\nobservers: { o: ${observer} }` };
  const reports = [await check({ model, spec }), await check({ model: written, spec })];
  return [...new Set(reports.map(({ checks, error }) => error?.message ?? checks[0].verdict))];
}
const REFUSALS = '{ sees: [refuse], silence: false }';
const refusing = (body) =>
  bpel(
    body.replaceAll(
      '<reply partnerLink="p" operation="ask" f',
      '<reply name="refuse" partnerLink="p" operation="ask" f',
    ),
  );

test.each([
  ['a throw alone shows', handled(ON_F, perhaps(THROW)), 'violated'],
  ['an invoke may not have the fault that is thrown', handled(ON_F, ask('a'), perhaps(THROW)), 'unknown'],
  ['nor any fault', handled(ON_ANY, ask('a'), perhaps(THROW)), 'unknown'],
  ['of two operations, one may lack the fault', handled(ON_F, ask('a'), perhaps(ask('b'))), 'unknown'],
  [
    'a selection may never fail',
    handled(ON_ANY, copy('<from>$x.p/a</from>', '<to>$y</to>'), perhaps(ask('b'))),
    'unknown',
  ],
  ['the only operation has the fault', handled(ON_F, ask('a'), perhaps(ask('a'))), 'holds'],
  ['any invoke can fail to a catch-all that nothing throws at', handled(ON_ANY, ask('a'), perhaps(ask('b'))), 'holds'],
  ['a leak that needs no such fault stands', handled(ON_F, perhaps(THROW), when('$x.n > 5', ask('a'))), 'violated'],
])('%s', async (_, body, verdict) => expect(await verdictsOn(refusing(body), REFUSALS)).toEqual([verdict]));

test('faults that may not occur leave a process sound', async () => {
  const model = { name: 'a.bpel', content: bpel(handled(ON_F, ask('a'), ask('b'), perhaps(THROW))) };
  const { checks } = await check({ model, spec: { name: 'a.yaml', content: 'soundness: true' } });
  expect(checks[0].verdict).toBe('holds');
});

const address = (url) => copy(`<from><literal>${url}</literal></from>`, '<to partnerLink="q"/>');
const TELL = '<invoke partnerLink="q" operation="tell"/>';
const secretly = (...steps) => when('$x.n > 5', seq('{S}', ...steps));

test.each([
  ['an address for every case', seq(RECEIVE, address('a'), secretly(), TELL), 'pool:q', 'holds'],
  ['an address for some cases', seq(RECEIVE, secretly(address('a')), TELL), 'pool:q', 'unknown'],
  ['two addresses', seq(RECEIVE, when('$x.n > 5', seq('{S}', address('a')), address('b')), TELL), 'pool:q', 'unknown'],
  [
    'the address of another partner',
    seq(
      RECEIVE,
      copy('<from partnerLink="p" endpointReference="partnerRole"/>', '<to partnerLink="q"/>'),
      when('$x.n = $y', seq('{S}', TELL)),
      REPLY,
    ),
    'pool:p',
    'unknown',
  ],
])('a partner link that is given %s', async (_, body, pool, verdict) =>
  expect(await verdictsOn(bpel(body), `{ sees: ["${pool}"] }`)).toEqual([verdict]),
);

test('an address that depends on the run leaves a process sound', async () => {
  const model = { name: 'a.bpel', content: bpel(seq(RECEIVE, secretly(address('a')), TELL)) };
  expect((await explore({ model })).sound).toBe(true);
});

test('a partner of version 1.1 sees all its links, and tells them apart', async () => {
  const partners = '<partners><partner name="Bank"><partnerLink name="p"/><partnerLink name="q"/></partner></partners>';
  const body = `<switch><case condition="t:odd()">${seq('{S}', TELL)}</case><otherwise>${TELL.replace('"q"', '"p"')}</otherwise></switch>`;
  expect(await verdictsOn(bpel(partners + body, '', BPEL_1), '{ sees: ["pool:Bank"] }')).toEqual(['violated']);
});

test('conditions in another language are not taken for XPath', async () => {
  const body = seq(RECEIVE, when('x.isBad()', '{S}'), when('isBad(x)', TELL));
  expect(await verdictsOn(bpel(body, 'expressionLanguage="urn:java"'), '{ sees: ["pool:q"] }')).toEqual(['unknown']);
});

test("an engine's function reads the variable that it names", async () => {
  const body = seq(RECEIVE, when('$x.n > 5', '{S}'), when("t:countNodes('x', 'n', '/a') > 0", TELL));
  expect(await verdictsOn(bpel(body), '{ sees: ["pool:q"] }')).toEqual(['unknown']);
});

const LITERAL = '<from><literal><t:r ok="yes"><t:a id="1">2</t:a><t:b id="1"/></t:r></literal></from>';
test.each([
  [
    'the clock moves on',
    seq(when('t:current-dateTime() > 5', '{A}'), when('t:current-dateTime() > 5', '{B}')),
    ['', 'A', 'A B', 'B'],
  ],
  [
    'the attributes of a literal are followed',
    seq(copy(LITERAL, '<to>$x.p</to>'), when("$x.p/@ok = 'yes' and $x.p/t:b/@id = 1 and $x.p/t:a = 2", '{A}', '{B}')),
    ['A'],
  ],
  [
    'so is the literal that a variable starts with',
    `<scope><variables><variable name="v" element="t:r">${LITERAL}</variable></variables>${when('$v/t:a = 2', '{A}', '{B}')}</scope>`,
    ['A'],
  ],
  [
    'a text differs from a number',
    seq(copy("<from>'a'</from>", '<to>$x.s</to>'), when('$x.s != 3', '{A}', '{B}')),
    ['A'],
  ],
])('%s', async (_, body, expected) =>
  expect(await runsOf('a.bpel', bpel(body), { shown: (name) => /^[A-Z]$/.test(name) })).toEqual(expected),
);
