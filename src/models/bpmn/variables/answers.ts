import { groupBy } from '../../../base/collections.ts';
import type { Diagram, SequenceFlow } from '../diagram.ts';
import type { FlowTest } from '../parsed-data.ts';

const plain = (label: string): string => label.replace(/[\s?!.]+$/, '').toLowerCase();

/** Some tools write a flow's label only as its condition. */
const answerOn = ({ name, condition = '' }: SequenceFlow): string => plain(name || condition);

interface Question {
  readonly name: string;
  readonly process: string;
  readonly exits: readonly SequenceFlow[];
  /** The labels of its exits, sorted. One exit may have none. */
  readonly answers: readonly string[];
}

/** By flow: the tests of gateways in one process that ask the same question, and offer the same answers. */
export function answerTests(diagram: Diagram): Map<string, FlowTest> {
  const tests = new Map<string, FlowTest>();
  const asked = groupBy(questionsIn(diagram), ({ process, name }) => `${process} ${plain(name)}`);
  for (const namesakes of asked.values()) {
    const groups = [...groupBy(namesakes, (own) => JSON.stringify(answersOffered(own, namesakes))).values()];
    const repeated = groups.filter(({ length }) => length > 1);
    for (const same of repeated) {
      const answers = answersOffered(same[0], namesakes);
      const name = repeated.length > 1 ? `${same[0].name} (${answers.join('/')})` : same[0].name;
      const operand = { kind: 'variable', name, path: [] } as const;
      for (const question of same) {
        const left = answers.filter((answer) => !question.answers.includes(answer));
        for (const exit of question.exits) {
          const { id, offset } = exit;
          // An exit with no test takes whatever the others do not.
          const value = answerOn(exit) || (left.length === 1 ? left[0] : '');
          const expression = { kind: 'compare', operand, comparator: '=', value } as const;
          if (value) tests.set(id, { expression, language: 'answer', site: { offset } });
        }
      }
    }
  }
  return tests;
}

function questionsIn({ nodes, flows }: Diagram): Question[] {
  const named = nodes.filter(({ kind, name }) => kind === 'exclusive' && plain(name) !== '');
  if (new Set(named.map(({ name }) => plain(name))).size === named.length) return [];
  const exitsOf = groupBy(flows, ({ source }) => source);
  const containers = new Map(nodes.map(({ id, container }) => [id, container]));
  return named.flatMap(({ id, name, container }) => {
    const exits = exitsOf.get(id) ?? [];
    const labels = new Set(exits.map(answerOn));
    if (exits.length < 2 || labels.size < exits.length) return [];
    let process = container;
    for (let hops = 0; containers.has(process) && hops < nodes.length; hops++) process = containers.get(process)!;
    return { name, process, exits, answers: [...labels].filter(Boolean).toSorted() };
  });
}

/** An exit with no label stands for the further answers that the gateway's namesakes offer, if they agree on those. */
function answersOffered({ exits, answers }: Question, namesakes: readonly Question[]): readonly string[] {
  if (answers.length === exits.length) return answers;
  const whole = namesakes.filter((other) => other.answers.length === other.exits.length);
  if (whole.length === 0) return [...new Set(namesakes.flatMap((other) => other.answers))].toSorted();
  const fuller = whole.filter(
    (other) => other.answers.length > answers.length && answers.every((answer) => other.answers.includes(answer)),
  );
  return new Set(fuller.map((other) => JSON.stringify(other.answers))).size === 1 ? fuller[0].answers : answers;
}
