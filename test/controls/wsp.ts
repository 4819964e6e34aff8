import { readdirSync } from 'node:fs';
import { corpusPath, corpusText } from '../support/corpus.ts';

/** The instances of one folder of the corpus, as a staff list with tasks and controls. */
export function instances(folder) {
  return readdirSync(corpusPath('policy/wsp', folder))
    .filter((name) => /^\d+\.txt$/.test(name))
    .map((name) => ({
      name: `${folder}/${name}`,
      isSatisfiable: corpusText('policy/wsp', folder, name.replace('.', '-solution.')).startsWith('sat'),
      ...parse(corpusText('policy/wsp', folder, name)),
    }));
}

function parse(text) {
  const numbered = (letter, what) =>
    Array.from({ length: Number(new RegExp(`#${what}: (\\d+)`).exec(text)[1]) }, (_, index) => letter + (index + 1));
  const [ids, people] = [numbered('s', 'Steps'), numbered('u', 'Users')];
  const lines = (word) => text.split('\n').filter((line) => line.startsWith(word));
  const stepsIn = (line) => line.match(/\bs\d+/g) ?? [];
  const usersIn = (line) => line.match(/\bu\d+/g) ?? [];
  const task = (id) => ({ id, name: id });
  const rights = new Map(lines('Authorisations').map((line) => [usersIn(line)[0], stepsIn(line)]));
  const staff = {
    people,
    roles: new Map(),
    allowed: new Map(ids.map((id) => [id, people.filter((person) => rights.get(person)?.includes(id) ?? true)])),
    limits: lines('At-most-k').map((line) => ({ tasks: stepsIn(line), people: Number(/\d+/.exec(line)[0]) })),
    teams: lines('One-team').map((line) => ({ tasks: stepsIn(line), oneOf: line.match(/\(.*?\)/g).map(usersIn) })),
  };
  const controls = Object.entries({ Separate: 'Separation', Bind: 'Binding' }).flatMap(([kind, word]) =>
    lines(word).map((line) => ({ kind, tasks: stepsIn(line).map(task) })),
  );
  return { staff, tasks: ids.map(task), controls };
}
