import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BpmnModdle } from 'bpmn-moddle';
import { expect, test } from 'vitest';
import { hushflow, scratch } from '../support/command.ts';
import { CAMUNDA, example, JOB, laned, mended } from './support.ts';

const LOAN = example('loan.bpmn').content.toString();
const ASKED = { secret: ['Flag for fraud'], observer: ['lane:Courier'] };
const FLAGS = ['--secret', 'Flag for fraud', '--observer', 'lane:Courier'];
const repairedText = async (content) => (await mended({ model: { name: 'loan.bpmn', content }, ...ASKED })).text;

test('line ends, a byte order mark, accents and the encoding stay as they were', async () => {
  const plain = await repairedText(LOAN);
  const saved = [
    (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n').replace('Grant loan', 'Cre\u0301dit accorde\u0301')}`),
    (text) => Buffer.from(text.replace('UTF-8', 'ISO-8859-1').replace('Grant loan', 'Crédit'), 'latin1'),
    (text) => Buffer.from(`\uFEFF${text.replace('UTF-8', 'UTF-16')}`, 'utf16le'),
  ];
  for (const save of saved) expect(Buffer.from(await repairedText(save(LOAN))).equals(save(plain))).toBe(true);
});

test('new shapes and lines are in their namespaces where each element declares its own', async () => {
  const declaring = LOAN.replace(/<(dc|di):(\w+)/g, (_, prefix, name) => {
    return `<${name} xmlns="http://www.omg.org/spec/DD/20100524/${prefix.toUpperCase()}"`;
  });
  expect((await new BpmnModdle().fromXML(await repairedText(declaring))).warnings).toEqual([]);
});

test('only flows and the drawing change, and the new shape lies in its lane, on no other', async () => {
  const text = await repairedText(LOAN);
  const lost = LOAN.split('\n').filter(
    (line) => !text.includes(line) && !/Bounds|waypoint|sequenceFlow|incoming/.test(line),
  );
  expect(lost).toEqual([]);
  const shapes = [
    ...text.matchAll(/bpmnElement="(\w+)"[^>]*>\s*<dc:Bounds x="(\d+)" y="(\d+)" width="(\d+)" height="(\d+)"/g),
  ];
  const boxes = Object.fromEntries(shapes.map(([, id, ...numbers]) => [id, numbers.map(Number)]));
  const meet = ([x, y, w, h], [X, Y, W, H]) => x < X + W && X < x + w && y < Y + H && Y < y + h;
  expect(
    Object.keys(boxes)
      .filter((id) => meet(boxes[id], boxes.Cover_1_of_return))
      .sort(),
  ).toEqual(['Cover_1_of_return', 'bank', 'courier']);
});

test('--write replaces the model only when it is named, and no stranger', () => {
  const folder = scratch({ 'loan.bpmn': LOAN, 'other.bpmn': 'mine' });
  const run = (...more) => hushflow(['repair', 'loan.bpmn', ...FLAGS, ...more], folder);
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  expect([
    run('--write', 'other.bpmn').status,
    run('--write', 'new.pnml').status,
    run('--write', 'new.bpmn', '--pick', '9').status,
  ]).toEqual([2, 2, 2]);
  expect([run('--write', 'new.bpmn').status, run('--write', 'new.bpmn', '--pick', '2').status]).toEqual([0, 0]);
  expect([read('loan.bpmn'), read('other.bpmn')]).toEqual([LOAN, 'mine']);
  expect(run('--format', 'html').stdout).toMatch(/Before<\/figcaption><svg[^]*After repair 1<\/figcaption><svg/);
  expect(run('--write', 'loan.bpmn').status).toBe(0);
  expect(run('--write', 'none.bpmn').stdout).toContain('There is no leak');
  expect(existsSync(join(folder, 'none.bpmn'))).toBe(false);
});

test('--write stores both the model and its changed spec, or neither', () => {
  const form = (id) => [
    'userTask',
    CAMUNDA,
    `<extensionElements><camunda:formData><camunda:formField id="${id}" type="boolean"/></camunda:formData></extensionElements>`,
  ];
  const special = { B: form('y'), Secret: form('x'), A: ['serviceTask', JOB] };
  const folder = scratch({
    'model.bpmn': laned('start > B > Secret > A > end', ['A'], special).content,
    'model.security.yaml': 'observers:\n  mailer: { sees: worker:mail }\nopacity:\n  - { observer: mailer, data: x }\n',
  });
  const spec = join(folder, 'new.security.yaml');
  const write = () => {
    const { json } = hushflow(['repair', 'model.bpmn', '--write', 'new.bpmn', '--format', 'json'], folder);
    return [json.models[0].error?.code, readdirSync(folder).filter((name) => !name.startsWith('model.'))];
  };
  writeFileSync(spec, '# Mine.\n');
  expect(write()).toEqual(['usage/overwrite', ['new.security.yaml']]);
  expect(readFileSync(spec, 'utf8')).toBe('# Mine.\n');
  rmSync(spec);
  // No folder can be made for the spec, which shows only once the model is staged.
  symlinkSync('model.gone', join(folder, 'model.link'));
  symlinkSync('model.link/spec.yaml', spec);
  expect(write()).toEqual(['file/access', ['new.security.yaml']]);
  rmSync(spec);
  mkdirSync(spec);
  expect(write()).toEqual(['file/access', ['new.security.yaml']]);
  rmSync(spec, { recursive: true });
  expect(write()).toEqual([undefined, ['new.bpmn', 'new.security.yaml']]);
  expect(readFileSync(spec, 'utf8')).toContain('fetches: [y]');
});
