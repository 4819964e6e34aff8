import { expect, test } from 'vitest';
import { carriedAccess, gatherFiles } from '../../src/api/index.ts';
import { processIndex } from '../../src/models/bpmn/definers.ts';
import { calls, definitions, flows, model, processOf } from './draw.ts';
import { read } from './support.ts';

const MAIN = { name: 'top/main.bpmn', content: model('start > Call', { Call: calls('p') }) };
const defining = (task) => definitions(processOf(flows(`begin > ${task}`), 'p'));

function accessTo(files, models) {
  const listed = [];
  const listFolder = (folder) => {
    listed.push(folder);
    const below = Object.keys(files).filter((path) => path.startsWith(folder));
    return [...new Set(below.map((path) => /^[^/]+\/?/.exec(path.slice(folder.length))[0]))];
  };
  return { readFile: (path) => files[path], listFolder, models, listed };
}

const calledTask = (access) => read(MAIN, access).net.elements.find(({ id }) => /^[AB]$/.test(id))?.id;

test.each([
  ['beside the model', { 'top/p.bpmn': defining('A') }, 'A'],
  ['below it', { 'top/x/y/p.bpmn20.xml': defining('A') }, 'A'],
  ['beside it first', { 'top/a/p.bpmn': defining('B'), 'top/p.bpmn': defining('A') }, 'A'],
  ['in copies of one file', { 'top/a/p.bpmn': defining('A'), 'top/b/p.bpmn': defining('A') }, 'A'],
  ['in the files given first', { 'top/p.bpmn': defining('B'), 'given.bpmn': defining('A') }, 'A'],
  ['not above it', { 'p.bpmn': defining('A') }, undefined],
  ['not in hidden folders', { 'top/.git/p.bpmn': defining('A'), 'top/node_modules/p.bpmn': defining('A') }, undefined],
  ['not in a comment', { 'top/p.bpmn': definitions('<!-- <process id="p"> -->'), 'top/q.xml': '<cut' }, undefined],
])('a called process is looked for %s', (_, files, task) => {
  expect(calledTask(accessTo(files, ['given.bpmn']))).toBe(task);
});

test('no folder is listed unless a call is unresolved', () => {
  const access = accessTo({ 'given.bpmn': defining('A') }, ['given.bpmn']);
  read(MAIN, access);
  read(model('A > B'), access);
  expect(access.listed).toEqual([]);
});

test('a damaged file that defines the called process is an error', () => {
  const access = accessTo({ 'top/p.bpmn': defining('A').slice(0, -30) });
  expect(() => read(MAIN, access)).toThrow('cut off');
});

test('the answer is the same once the files are indexed', () => {
  const find = processIndex(accessTo({ 'top/a.bpmn': defining('A'), 'top/b.bpmn': MAIN.content }));
  expect(new Set(Array.from({ length: 1000 }, () => find('p', 'top/').names.join()))).toEqual(new Set(['top/a.bpmn']));
});

test('the search of a folder without end stops', () => {
  expect(processIndex({ listFolder: () => ['a/', 'b/'] })('p', 'top/')).toEqual({ names: [], isCutShort: true });
});

test('a worker with no disk finds what was found round the model', async () => {
  const carried = await gatherFiles({ model: MAIN, ...accessTo({ 'top/x/p.bpmn': defining('A') }) });
  expect(calledTask(carriedAccess(JSON.parse(JSON.stringify(carried)), expect.unreachable))).toBe('A');
});

test('calls may nest 100 deep, and no deeper', () => {
  const nested = (depth) =>
    definitions(
      Array.from({ length: depth + 1 }, (_, at) =>
        processOf(flows(`C${at}`, at < depth ? { [`C${at}`]: calls(`p${at + 1}`) } : {}), `p${at}`),
      ).join(''),
    );
  expect(read(nested(100)).net.elements).toHaveLength(101);
  expect(() => read(nested(101))).toThrow('Calls nest more than 100 deep');
});
