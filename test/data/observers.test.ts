import { expect, test } from 'vitest';
import { check, exposure, init, refine } from '../../src/api/index.ts';
import { flows } from '../bpmn/draw.ts';

const NAMESPACES =
  'xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"';
const extended = (tag, inside) => [tag, '', `<extensionElements>${inside}</extensionElements>`];
const mapping = (inside) => `<zeebe:ioMapping>${inside}</zeebe:ioMapping>`;
const output = (source, target) => `<zeebe:output source="=${source}" target="${target}"/>`;
const job = (type, more = '') => extended('serviceTask', `<zeebe:taskDefinition type="${type}"/>${more}`);
const setting = (source, target) => extended('task', mapping(output(source, target)));

/** Each `?>` of the text gets the next of the conditions. */
function request(text, special, spec = {}, conditions = []) {
  const left = [...conditions];
  const body = flows(text, special).replaceAll('>ok<', () => `>=${left.shift()}<`);
  const content = `<definitions ${NAMESPACES}><process id="p" isExecutable="true">${body}</process></definitions>`;
  return { model: { name: 'test.bpmn', content }, spec: { name: 'test.security.yaml', content: JSON.stringify(spec) } };
}

const mailer = (fetches, opacity, data) => ({
  observers: { mailer: { sees: ['worker:mail'], fetches } },
  opacity: opacity.map((one) => ({ observer: 'mailer', ...one })),
  data,
});
const checksOf = async (...parts) => {
  const { checks, error } = await check(request(...parts));
  expect(error).toBeUndefined();
  return checks;
};
const verdictsOf = async (...parts) => (await checksOf(...parts)).map(({ verdict }) => verdict);
const RATED = { Rate: job('rate', mapping(output('score', 'rating'))), Mail: job('mail') };

test('a job worker gets every variable, unless the spec says what it fetches', async () => {
  const [leak] = await checksOf('start > Rate > Mail', RATED, mailer(undefined, [{ data: 'rating' }]));
  expect(leak).toMatchObject({
    verdict: 'violated',
    secretKind: 'data',
    leaks: [{ witness: ['start', 'Rate', 'Mail'] }],
  });
  expect(leak.data).toEqual([
    { name: 'rating', level: 'receives', ways: [{ steps: [], variable: 'rating', by: 'scope', element: 'Mail' }] },
  ]);
  expect(await verdictsOf('start > Rate > Mail', RATED, mailer([], [{ data: 'rating' }]))).toEqual(['holds']);
  expect(await verdictsOf('start > Mail > Rate', RATED, mailer(undefined, [{ data: 'rating' }]))).toEqual(['holds']);
});

test('a copy counts until it is overwritten, and so does the source of a copy', async () => {
  const special = { ...RATED, Copy: setting('rating', 'note'), Wipe: setting('0', 'note') };
  const spec = mailer(['note'], [{ data: 'rating' }]);
  const [{ data }] = await checksOf('start > Rate > Copy > Mail', special, spec);
  expect(data[0].ways[0].steps).toEqual([{ element: 'Copy', from: 'rating', to: 'note', how: 'copy' }]);
  expect(await verdictsOf('start > Rate > Copy > Wipe > Mail', special, spec)).toEqual(['holds']);
  expect(
    await verdictsOf('start > Rate > Mail > Copy > Wipe', special, mailer(['rating'], [{ data: 'note' }])),
  ).toEqual(['violated']);
});

test('what is computed in an unknown way leaves the variable, and a task that it decides, unknown', async () => {
  const special = { ...RATED, Price: setting('price(rating)', 'fee') };
  const text = 'start > Rate > Price > xor ?> Review > Mail; xor *> Mail';
  const secrets = [{ data: 'rating' }, { task: 'Review' }];
  const checks = await checksOf(text, special, mailer(['fee'], secrets), ['rating &lt; 500']);
  expect(checks.map(({ verdict }) => verdict)).toEqual(['unknown', 'unknown']);
  for (const { reason } of checks) expect(reason).toContain('rating → goes into fee at "Price"');
  expect(await verdictsOf(text, special, mailer(['fee'], secrets, { fee: { from: [] } }), ['rating &lt; 500'])).toEqual(
    ['holds', 'holds'],
  );
});

test('a predicate is kept while the observer can be sure of neither it nor its opposite', async () => {
  const text = 'start > Rate > xor ?> Mail; xor *> end';
  const secrets = [
    'rating < 500',
    'rating < 600',
    'rating < 400',
    'rating = 450 or rating = 700',
    'rating < 600 and other > 1',
  ].map((data) => ({ data }));
  const special = { ...RATED, Rate: job('rate', mapping(output('score', 'rating') + output('more', 'other'))) };
  const checks = await checksOf(text, special, mailer([], secrets), ['rating &lt; 500']);
  expect(checks.map(({ verdict }) => verdict)).toEqual(['violated', 'violated', 'holds', 'holds', 'holds']);
  expect(checks[0].leaks[0].values).toEqual(['rating = 399']);
});

test('a form that is not found may show anything', async () => {
  const Ask = extended('userTask', '<zeebe:formDefinition formId="lost"/><zeebe:assignmentDefinition assignee="ann"/>');
  const asked = request('start > Rate > Ask', { Rate: RATED.Rate, Ask });
  const { checks } = await check({ ...asked, secret: ['data:rating'], observer: ['user:ann'] });
  expect(checks).toMatchObject([{ verdict: 'unknown', reason: expect.stringContaining('was not found') }]);
});

test('a worker that is handed forty tested variables still gets an answer', async () => {
  const names = Array.from({ length: 40 }, (_, at) => `v${at}`);
  const text = `start > ${names.map((name) => `xor${name} ?> T${name} > xorm${name}; xor${name} *> xorm${name}`).join(' > ')} > Mail`;
  const spec = mailer(undefined, [{ task: 'Tv1' }, { data: 'v7' }]);
  expect(await verdictsOf(text, { Mail: RATED.Mail }, spec, names)).toEqual(['violated', 'violated']);
});

test.each([
  [
    { observers: { mailer: { sees: ['worker:mail'], fetches: ['ratnig'] } }, opacity: [{ data: 'rating' }] },
    'selector/no-match',
  ],
  [mailer([], [{ data: 'ratnig' }]), 'selector/no-match'],
  [mailer([], [{ data: 'f(rating) > 1' }]), 'opacity/bad-property'],
  [mailer([], [{ data: 'rating', kind: 'final' }]), 'opacity/bad-property'],
])('%j is refused', async (spec, code) => {
  const { error } = await check(request('start > Rate > Mail', RATED, spec));
  expect(error).toMatchObject({ code, file: 'test.security.yaml' });
});

test('exposure finds groups and workers, and says who gets everything', async () => {
  const { observers } = await exposure(
    request('start > Rate > xor ?> Mail; xor *> end', RATED, {}, ['rating &lt; 500']),
  );
  expect(observers.map(({ name, fetchesAll }) => [name, fetchesAll])).toEqual([
    ['rate', ['Rate']],
    ['mail', ['Mail']],
  ]);
});

test('data:NAME labels the writers of a variable, and names it in the ontology', async () => {
  const labelled = await check({
    ...request('start > xor > Rate > Mail; xor > end', RATED),
    high: ['data:rating'],
    low: ['worker:mail'],
  });
  expect(labelled.checks[0].leaks[0]).toMatchObject({ high: 'Rate' });
  const spec = { goals: ['ProtectPersonalData'], ontology: { kinds: { PersonalData: ['data:rating'] } } };
  const read = { ...RATED, Mail: job('mail', mapping('<zeebe:input source="=rating" target="shown"/>')) };
  const { error, findings } = await refine(request('start > Rate > Mail', read, spec));
  expect(error).toBeUndefined();
  expect(JSON.stringify(findings)).toContain('rating');
});

test('init lists the variables with their writers, and each of its blocks works', async () => {
  const { model } = request('start > Rate > xor ?> Mail; xor *> end', RATED, {}, ['urgent']);
  const { content: text } = await init({ model });
  expect(text).toContain('"rating": written by "Rate"');
  const content = text.replace(/^# /gm, '').replace(/^waivers:[^]*/m, '');
  const { error, checks } = await check({ model, spec: { name: 'test.security.yaml', content } });
  expect(error).toBeUndefined();
  expect(checks.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['opacity', 'policy']));
});

test('a job worker that gets thirty tested variables, one after another, has its secrets decided', async () => {
  const stages = Array.from({ length: 30 }, (_, at) => at);
  const text = [
    'start > xor > Audit > Rate0; xor > Rate0',
    ...stages.map((at) => `Rate${at} > xor${at} ?> Review${at} > Mail${at} > Rate${at + 1}; xor${at} *> Mail${at}`),
  ].join(';');
  const special = Object.fromEntries(
    stages.flatMap((at) => [
      [`Rate${at}`, job('rate', mapping(output('score', `rating${at}`)))],
      [`Mail${at}`, job('mail')],
    ]),
  );
  const conditions = stages.map((at) => `rating${at} &lt; 500`);
  const spec = mailer(undefined, [{ task: 'Audit' }, { task: 'Review29' }]);
  expect(await verdictsOf(text, special, spec, conditions)).toEqual(['holds', 'violated']);
});

const MANY_RATINGS = { rating: { values: Array.from({ length: 70 }, (_, at) => at) } };

test('to hide the first job that shows a value is no mend, where the next would show it', async () => {
  const text = 'start > Rate > xor > Flag > Mail > Last; xor > Last';
  const special = { ...RATED, Flag: setting('true', 'flagged'), Last: job('mail') };
  for (const data of [undefined, MANY_RATINGS]) {
    const [{ leaks }] = await checksOf(text, special, mailer(undefined, [{ task: 'Flag' }], data));
    expect(leaks[0].mend.hide).not.toEqual(['Mail']);
  }
});

test('which of two jobs with one name has run does not show in the values of the next', async () => {
  const text = 'start > Rate > xor > Audit > Mail > xor2 ?> Review > Last; xor2 *> Last; xor > Twin > Last';
  const named = ([tag, , inside]) => [tag, 'name="Letter"', inside];
  const special = { ...RATED, Mail: named(job('mail')), Twin: named(job('mail')), Last: job('mail') };
  const spec = mailer(undefined, [{ task: 'Audit' }], MANY_RATINGS);
  expect(await verdictsOf(text, special, spec, ['rating &lt; 50'])).toEqual(['holds']);
});

test.each([6, 7])(
  'a party that gets %i tested variables, and has wide parallel work, is still decided',
  async (count) => {
    const [stages, branches] = [count, 20].map((length) => Array.from({ length }, (_, at) => at));
    const text = [
      'start > xor > Audit > Rate0; xor > Rate0',
      ...stages.map((at) => `Rate${at} > xor${at} ?> Review${at} > Rate${at + 1}; xor${at} *> Rate${at + 1}`),
      `Rate${count} > Mail > Last > and`,
      ...branches.map((at) => `and > Pack${at} > and2`),
    ].join(';');
    const special = {
      ...Object.fromEntries(stages.map((at) => [`Rate${at}`, job('rate', mapping(output('score', `rating${at}`)))])),
      Mail: job('mail'),
      Last: job('mail'),
    };
    const spec = {
      ...mailer(undefined, [{ task: 'Audit' }]),
      observers: { mailer: { sees: ['worker:mail', 'Pack*'] } },
    };
    const conditions = stages.map((at) => `rating${at} &lt; 500`);
    const { checks } = await check({ ...request(text, special, spec, conditions), maxStates: 200_000 });
    expect(checks.map(({ verdict }) => verdict)).toEqual(['holds']);
  },
);
