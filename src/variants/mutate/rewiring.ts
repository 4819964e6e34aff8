import type { Job } from '../../analyses/job.ts';
import type { Diagram } from '../../models/bpmn/diagram.ts';
import { parseDiagram } from '../../models/bpmn/parse.ts';
import { type BpmnModel, modelOf } from '../../models/bpmn/read.ts';
import { answerTests } from '../../models/bpmn/variables/answers.ts';
import type { Examiner, FlowChange } from './mutation.ts';

/** Without data, a sequence flow bears on nothing else that a file says. So its mutants need no file to be read again. */
export function rewirer({ model, source, request }: Job<BpmnModel>): Examiner<BpmnModel>['rewired'] {
  if (model.script) return undefined;
  const called = new Map<string, Diagram>();
  const parse: typeof parseDiagram = (file, budget) =>
    called.get(file.name) ?? called.set(file.name, parseDiagram(file, budget)).get(file.name)!;
  return (rewiring, budget) => {
    const diagram = rewired(model.diagram, rewiring);
    return answerTests(diagram).size > 0 ? undefined : modelOf(diagram, source, request, budget, parse);
  };
}

function rewired(diagram: Diagram, { target, ...flow }: FlowChange): Diagram {
  const isIt = ({ offset }: { offset: number }): boolean => offset === flow.offset;
  const others = diagram.flows.filter((other) => !isIt(other));
  const changed = target === undefined ? [] : [{ ...diagram.flows.find(isIt), ...flow, target }];
  return { ...diagram, flows: [...others, ...changed].sort((a, b) => a.offset - b.offset) };
}
