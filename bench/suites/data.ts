import { readdirSync, readFileSync } from 'node:fs';
import { corpusPath } from '../../test/support/corpus.ts';
import { extended, file as definitions, processWith } from '../../test/data/draw.ts';
import { check } from '../../dist/index.js';
import { inputFile, milliseconds, type Row, timeCommand } from '../measure.ts';

const RULES = 50;

/**
 * Each stage has 40 tasks, 8 variables and a table of 50 rules over four of them. A form gives each variable its value, and
 * two gateways test it; one more tests the table's result.
 */
export function generated(stages: number): { model: string; decisions: string } {
  const [nodes, decisions]: string[][] = [['<startEvent id="start"/>'], []];
  let [last, count, seed] = ['start', 0, 1];
  const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
  const flow = (from: string, to: string, test = '', id = `f${count++}`): void => {
    const condition = test && `<conditionExpression xsi:type="tFormalExpression">\${${test}}</conditionExpression>`;
    nodes.push(`<sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}">${condition}</sequenceFlow>`);
  };
  const append = (id: string, node: string): void => {
    nodes.push(node);
    flow(last, id);
    last = id;
  };
  const task = (id: string, group: string, inside = ''): string =>
    `<userTask id="${id}" camunda:candidateGroups="${group}"><extensionElements>${inside}</extensionElements></userTask>`;
  const choice = (id: string, test: string, group: string, hasElse: boolean): void => {
    append(`${id}_split`, `<exclusiveGateway id="${id}_split" default="${id}_else"/>`);
    nodes.push(task(id, group), `<exclusiveGateway id="${id}_join"/>`, hasElse ? task(`${id}_other`, group) : '');
    flow(last, id, test);
    flow(id, `${id}_join`);
    flow(last, hasElse ? `${id}_other` : `${id}_join`, '', `${id}_else`);
    if (hasElse) flow(`${id}_other`, `${id}_join`);
    last = `${id}_join`;
  };
  for (let stage = 0; stage < stages; stage++) {
    const names = Array.from({ length: 8 }, (_, at) => `v${stage}_${at}`);
    const [result, inputs] = [names[7], names.slice(0, 4)];
    for (const name of names.slice(0, 7)) {
      const form = `<camunda:formData><camunda:formField id="${name}" type="long"/></camunda:formData>`;
      append(`enter_${name}`, task(`enter_${name}`, 'clerks', form));
      choice(`check_${name}`, `${name} &lt; 500`, 'auditors', true);
    }
    const cell = (): string =>
      [
        '-',
        `&lt; ${100 * (1 + random(9))}`,
        `&gt;= ${100 * (1 + random(9))}`,
        `[${100 * random(5)}..${100 * (5 + random(5))})`,
      ][random(4)];
    const rules = Array.from({ length: RULES }, (_, at) => {
      const tests = inputs.map(() => `<inputEntry><text>${cell()}</text></inputEntry>`);
      return `<rule>${tests.join('')}<outputEntry><text>${at % 5}</text></outputEntry></rule>`;
    });
    const columns = inputs.map((name) => `<input><inputExpression><text>${name}</text></inputExpression></input>`);
    decisions.push(
      `<decision id="d${stage}"><decisionTable hitPolicy="FIRST">${columns.join('')}<output name="r"/>${rules.join('')}</decisionTable></decision>`,
    );
    append(
      `decide${stage}`,
      `<businessRuleTask id="decide${stage}" camunda:decisionRef="d${stage}" camunda:resultVariable="${result}" camunda:mapDecisionResult="singleEntry"/>`,
    );
    for (const name of names.slice(4))
      choice(`mail_${name}`, name === result ? `${name} &gt; 2` : `${name} &lt; 300`, 'mailers', true);
    for (let at = 0; at < 10; at++) append(`file${stage}_${at}`, task(`file${stage}_${at}`, 'archive'));
  }
  append('end', '<endEvent id="end"/>');
  const spaces =
    'xmlns:camunda="http://camunda.org/schema/1.0/bpmn" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"';
  return {
    model: `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" ${spaces} id="d"><process id="p" isExecutable="true">${nodes.join('\n')}</process></definitions>`,
    decisions: `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="t">${decisions.join('\n')}</definitions>`,
  };
}

/** In each stage a clerk's answer decides a review, and then one of three job workers gets every variable so far. */
function withJobWorkers(stages: number): string {
  const all = Array.from({ length: stages }, (_, at) => at);
  const text = all.map((at) => `Rate${at} > xor${at} ?> Review${at} > Job${at} > Rate${at + 1}; xor${at} *> Job${at}`);
  const special = all.flatMap((at) => [
    [`Rate${at}`, extended('userTask', `<z:ioMapping><z:output source="=answer" target="v${at}"/></z:ioMapping>`)],
    [`Job${at}`, extended('serviceTask', `<z:taskDefinition type="worker${at % 3}"/>`)],
  ]);
  const conditions = all.map((at) => `=v${at} < 500`);
  return definitions(
    'camunda8',
    processWith('p', `start > Rate0; ${text.join(';')}`, Object.fromEntries(special), conditions),
  );
}

const SOUNDNESS = { name: 'soundness.security.yaml', content: 'soundness: true\n' };

export default async function* (): AsyncGenerator<Row> {
  const spec = inputFile(SOUNDNESS.name, SOUNDNESS.content);
  const questions = {
    soundness: ['check', '--spec', spec],
    'a task secret': ['check', '--secret', 'check_v0_5', '--observer', 'group:mailers'],
    noninterference: ['check', '--high', 'enter_v2_0'],
    exposure: ['exposure'],
  };
  const [usual, tenfold] = [5, 50].map((stages) => {
    const { model, decisions } = generated(stages);
    inputFile('decisions.dmn', decisions);
    const path = inputFile('stages.bpmn', model);
    return Object.values(questions).map(
      ([command, ...flags]) => timeCommand([command, path, ...flags, '--jobs', '1', '--timeout', '60']).cpu,
    );
  });
  for (const [at, what] of Object.keys(questions).entries()) {
    yield { what: `${what}: 200 tasks, 40 variables, five tables of 50 rules`, value: usual[at], unit: 's', atMost: 2 };
    yield {
      what: `${what}: ten times that`,
      value: tenfold[at] / usual[at],
      unit: '×',
      atMost: 20,
      detail: `${tenfold[at].toFixed(1)} s`,
    };
  }

  for (const stages of [10, 100]) {
    const { cpu, stdout } = timeCommand([
      'exposure',
      inputFile('jobs.bpmn', withJobWorkers(stages)),
      '--format',
      'json',
    ]);
    const detail = JSON.parse(stdout).models[0].complete ? 'complete' : 'not complete';
    yield { what: `exposure: job workers that get ${stages} tested variables`, value: cpu, unit: 's', detail };
  }

  const folder = corpusPath('executable-bpmn');
  const times: [string, number][] = [];
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((own) =>
    own.endsWith('.bpmn'),
  )) {
    const model = { name: file, content: readFileSync(`${folder}/${file}`) };
    times.push([file, await milliseconds(() => check({ model, spec: SOUNDNESS }))]);
  }
  for (const [file] of times.sort((a, b) => b[1] - a[1]).slice(0, 3)) {
    const { cpu } = timeCommand(['check', `${folder}/${file}`, '--spec', spec], { runs: 3 });
    yield {
      what: `soundness of one of the slowest executable models, ${file.split('/').at(-1)}`,
      value: cpu,
      unit: 's',
      atMost: 0.5,
    };
  }
}
