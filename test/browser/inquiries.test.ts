import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, example, openStudio } from './user.ts';

const examples = (folder, ...names) => Object.fromEntries(names.map((name) => [name, example(folder + name)]));
const noteOn = (user, id) => user.page.locator(`.note[data-on="${id}"]`).textContent();

const LOAN = {
  'loan.bpmn': example('loan.bpmn'),
  'loan.security.yaml': 'opacity:\n  - { observer: "lane:Courier", task: Flag for fraud }\n',
};

const CALLER = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="d"><process id="outer">
    <startEvent id="s"/><callActivity id="call" name="Lend" calledElement="inner"/><endEvent id="e"/>
    <sequenceFlow id="f" sourceRef="s" targetRef="call"/><sequenceFlow id="g" sourceRef="call" targetRef="e"/>
  </process></definitions>`;

async function drop(user, name, text) {
  await user.page.evaluate(
    ([own, content]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], own));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    [name, text],
  );
}

test('a repair is previewed, applied, undone and saved', async () => {
  const user = await openStudio(LOAN);
  const preview = async () => {
    await user.page.locator('.mends > button', { hasText: 'looks like "Return documents"' }).click();
    await user.page.locator('.preview .is-mended').waitFor();
  };
  await preview();
  expect(await user.page.locator('.preview .note').allTextContents()).toEqual(['new']);
  expect(await user.page.locator('.edited').count()).toBe(0);
  await user.page.keyboard.press('Escape');
  await user.page.locator('.preview').waitFor({ state: 'detached' });

  await preview();
  await user.press('Apply this repair');
  await eventually(user.verdict).toBe('holds');
  await user.press('Undo the repair');
  await eventually(user.verdict).toBe('violated');
  expect(await user.page.locator('.edited').count()).toBe(0);
  await user.press('Redo');
  await eventually(user.verdict).toBe('holds');
  await user.save();
  expect(user.checked()).toBe(0);
});

test('a net in a text format is repaired in a PNML copy', async () => {
  const user = await openStudio({
    'claim.tpn':
      'place a init 1; place b; place c; trans Flag in a out b; trans Pass in a out c; trans Visit in b out c;',
    'claim.security.yaml':
      'observers:\n  surveyor: { sees: ["Vis*"] }\nopacity:\n  - { observer: surveyor, task: Flag }\n',
  });
  await user.page.locator('.mends > button').first().click();
  await user.page.locator('.preview .is-mended').first().waitFor();
  await user.press('Apply to a PNML copy');
  await eventually(() => user.text('.bar h1')).toEqual(['claim.pnml']);
  await user.save();
  expect(user.checked('claim.pnml')).toBe(0);
});

test('a variable shows who gets it, and a click says who writes it', async () => {
  const forms = ['credit-application.form', 'credit-review.form', 'risk.dmn'];
  const user = await openStudio(examples('data/', 'credit.bpmn', 'credit.security.yaml', ...forms));
  await user.page.locator('.story > button', { hasText: 'Review by hand' }).first().click();
  expect(await user.page.locator('.replay .values').innerText()).toBe('In this run: rating = 300');
  await user.press('Data');
  await user.page.locator('.choices > button', { hasText: 'rating' }).click();
  const share = (party) => user.page.locator('.share', { hasText: party }).innerText();
  expect(await share('underwriters')).toMatch(/deduces it\s+That rating is at least 300 and below 500/);
  expect(await share('send-letter')).toMatch(/receives it/);
  expect([await noteOn(user, 'rate'), await noteOn(user, 'letter')]).toEqual(['writes it', 'gets it']);

  await user.press('That is right');
  await user.page.getByText('Written by, as the spec says').waitFor();
  await user.press('Change who writes it');
  await user.click('review');
  await eventually(() => noteOn(user, 'review')).toBe('writes it');
  await user.save();
  expect(user.read('credit.security.yaml')).toBe(
    example('data/credit.security.yaml').replace('{ values', '{ writtenBy: [Check rating, Review by hand], values'),
  );
  await user.click('review');
  await user.press('Keep it secret from underwriters');
  await user.page
    .locator('.story.violated', { hasText: /underwriters can tell that rating/i })
    .first()
    .waitFor();
});

test('a party is shown with the variables that it receives, each a click from its card', async () => {
  const forms = ['credit-application.form', 'credit-review.form', 'risk.dmn'];
  const user = await openStudio(examples('data/', 'credit.bpmn', 'credit.security.yaml', ...forms));
  await user.press('View as');
  await user.page.locator('.choices > button', { hasText: 'send-letter' }).click();
  expect(await user.page.locator('.variable').innerText()).toMatch(/^It receives[^]*rating/);
  await user.press('rating');
  expect(await user.page.locator('.share', { hasText: 'send-letter' }).innerText()).toMatch(/receives it/);
});

test('a called file that changes on disk changes the verdict, and takes back the register', async () => {
  const inner = /<bpmn:process id="([^"]+)"/.exec(LOAN['loan.bpmn'])[1];
  const user = await openStudio({
    'outer.bpmn': CALLER.replace('inner', inner),
    'outer.security.yaml': LOAN['loan.security.yaml'],
    'loan.bpmn': LOAN['loan.bpmn'],
  });
  const change = (text) => (writeFileSync(`${user.folder}/loan.bpmn`, text), user.comeBack());
  expect(await user.verdict()).toBe('violated');
  await change(
    example('loan-mended.bpmn').replaceAll(/<bpmn:process id="([^"]+)"/.exec(example('loan-mended.bpmn'))[1], inner),
  );
  await eventually(user.verdict).toBe('holds');
  await user.press('All models');
  await user.press('See what each party learns in this folder');
  await user.page.locator('.register .notes').waitFor();
  await change(LOAN['loan.bpmn']);
  await user.press('See what each party learns in this folder');
  await user.page.locator('.register details', { hasText: 'Flag for fraud' }).first().waitFor();
});

test('a dropped log marks its deviations, and plots a likely leak', async () => {
  const rows = ['case,activity,time'];
  for (let id = 0; id < 400; id++) {
    const isFlagged = id % 5 === 0;
    const add = (task, hours) => rows.push([id, task, new Date(Date.UTC(2026, 0, 1, id + hours)).toJSON()].join());
    add('Submit', 0);
    add('Collect documents', 1);
    if (id % 100 !== 1) add('Check rating', 2);
    add(isFlagged ? 'Flag for fraud' : 'Grant loan', 3);
    if (isFlagged) add('Return documents', 12 + (id % 23));
  }
  const user = await openStudio(LOAN);
  await drop(user, 'cases.csv', rows.join('\n').replace('activity', 'Schritt'));
  await user.page.locator('.problem').waitFor();
  await user.page.getByLabel('Column of the activity').fill('Schritt');
  await user.page.keyboard.press('Enter');
  await user.page.locator('.story > button', { hasText: 'Courier can guess "Flag for fraud"' }).click();
  expect(await user.element('check_rating').locator('.badge').textContent()).toBe('4');
  expect(await noteOn(user, 'flag')).toMatch(/Courier.* can guess it/);
  expect(await user.page.locator('.plot rect').count()).toBe(4);
  await user.press('Close the log');
  await user.page.locator('.note').first().waitFor({ state: 'detached' });
});

test('the folder is listed by party, and a called process is a click away', async () => {
  const inner = /<bpmn:process id="([^"]+)"/.exec(LOAN['loan.bpmn'])[1];
  const user = await openStudio({
    'outer.bpmn': CALLER.replace('inner', inner),
    'loan.bpmn': LOAN['loan.bpmn'],
    'tender.bpmn': example('tender.bpmn'),
    'broken.bpmn': '<definitions',
  });
  await user.button('loan.bpmn').waitFor();
  await user.press('loan.bpmn');
  await user.element('flag').waitFor();
  await user.press('All models');
  await user.press('See what each party learns in this folder');
  const party = (name) =>
    user.page.locator('.register details', { has: user.page.locator('summary', { hasText: name }) });
  for (const name of ['Courier', 'Bidder', 'No full answer']) await party(name).locator('summary').click();
  expect(await party('Courier').innerText()).toMatch(/outer\.bpmn.*Flag for fraud/s);
  expect(await party('No full answer').innerText()).toMatch(/broken\.bpmn/);
  await party('Bidder').getByRole('button', { name: 'tender.bpmn' }).first().click();
  await eventually(() => user.text('.bar h1')).toEqual(['tender.bpmn']);
});

test('in the folder, a called file is also run for a spec of its own', async () => {
  const inner = /<bpmn:process id="([^"]+)"/.exec(LOAN['loan.bpmn'])[1];
  const user = await openStudio({
    'outer.bpmn': CALLER.replace('inner', inner),
    'loan.bpmn': LOAN['loan.bpmn'],
    'loan.security.yaml': 'parties: { Postbus: ["lane:Courier"] }',
  });
  await user.press('All models');
  await user.press('See what each party learns in this folder');
  await eventually(() => user.text('.register summary strong')).toEqual(expect.arrayContaining(['Courier', 'Postbus']));
});

test('a member that no model has keeps a shared spec from passing, as it does for the command', async () => {
  const shared = (member) =>
    `parties: { Post: ["${member}"] }\nopacity: [{ observer: "lane:Courier", task: Flag for fraud }]`;
  const files = { 'loan.bpmn': example('loan-mended.bpmn'), 'tender.bpmn': example('tender.bpmn') };
  for (const [member, verdict] of [
    ['pool:Bidder', 'holds'],
    ['pool:Biddre', 'unknown'],
  ]) {
    const user = await openStudio({ ...files, 'hushflow.security.yaml': shared(member) });
    expect([await user.verdict(), user.checked()]).toEqual([verdict, verdict === 'holds' ? 0 : 2]);
  }
});

test('a CSPm process is stepped through, and a counterexample shows its components', async () => {
  const user = await openStudio({ 'table.csp': example('csp/philosophers.csp') });
  expect((await user.text('.story table')).join()).toMatch(/the process[^]*├─[^]*└─/);
  await user.press('Step through');
  await user.page.locator('.offers button').first().waitFor();
  const offers = await user.text('.offers strong');
  await user.page.locator('.offers button').first().click();
  await eventually(() => user.text('.walked li')).toEqual([offers[0]]);
  expect(await user.text('.offers strong')).not.toEqual(offers);
  await user.press('Step back');
  await eventually(() => user.text('.offers strong')).toEqual(offers);
  await user.page.getByLabel('Process or expression').fill('card({1, 2}) + 1');
  await user.press('Open');
  await eventually(() => user.text('pre.value')).toEqual(['3 :: Int']);
});

test.each([
  ['epc/', 'claim.epml', 'claim.security.yaml', 'Investigate fraud'],
  ['bpel/', 'order.bpel', 'order.security.yaml', 'Flag customer'],
])('%s%s is drawn as its BPMN copy, and repaired in one', async (folder, model, spec, secret) => {
  const user = await openStudio(examples(folder, model, spec));
  await user.page.getByRole('button', { name: `${secret}: No label` }).waitFor();
  expect(await user.replay(secret)).toContain(secret);
  await user.press('Edit');
  await user.button('Edit a BPMN copy').waitFor();
  await user.page.locator('.mends > button').first().click();
  await user.page.locator('.preview .is-mended').first().waitFor();
  await user.press('Apply to a BPMN copy');
  await eventually(() => user.text('.bar h1')).toEqual([model.replace(/\w+$/, 'bpmn')]);
  await eventually(user.verdict).toBe('holds');
  expect(user.read()).toBe(example(folder + model));
});
