import { Budget } from '../../base/budget.ts';
import type { FileAccess } from '../../base/files.ts';
import type { Source } from '../../base/source.ts';
import { onDemand } from '../../engine/on-demand.ts';
import type { Diagram } from './diagram.ts';
import { answerTests } from './variables/answers.ts';
import { type BpmnDocument, parseDocument } from './parse.ts';

const dataReader = onDemand(() => import('./variables/parse.ts'));

/** Every extension that reads or writes a variable, or names a party, has one of these in it. */
const ENGINE_DATA =
  /[$#]\{|Variable|[<:](inputOutput|ioMapping|form[A-Z]|in\s|out\s|assign|candidate|topic|taskDefinition|connector|initiator|decisionRef|calledDecision|calledElement|\w*Listener|subscription|loopCharacteristics|adHoc\s|collection=|field\s)/;
const STANDARD_DATA = /[<:](data(In|Out)putAssociation|potentialOwner|humanPerformer)[\s>]/;
const LOOP_OR_EVENT_TEST = /[<:](loopCondition|completionCondition|loopCardinality|condition)(\s[^<>]*)?>\s*(=|[$#]\{)/;

/** So that a file is not parsed again once a module is loaded. */
const documents = new WeakMap<Source, BpmnDocument>();

/** `parseDiagram` with the variables, conditions, forms and decisions. Call it inside `loadingOnDemand`. */
export function parseWithData(source: Source, files: FileAccess, budget = new Budget()): Diagram {
  const document = documents.get(source) ?? parseDocument(source, budget);
  documents.set(source, document);
  const diagram = mayHaveData(document) ? dataReader().withData(document, files, budget) : document.diagram;
  documents.delete(source);
  return diagram;
}

function mayHaveData({ diagram, source }: BpmnDocument): boolean {
  const isExecutable = diagram.engine !== 'none';
  return (
    diagram.flows.some(({ condition }) => condition && (isExecutable || /[=<>({]/.test(condition))) ||
    (isExecutable && ENGINE_DATA.test(source.text)) ||
    LOOP_OR_EVENT_TEST.test(source.text) ||
    diagram.data.length > 0 ||
    STANDARD_DATA.test(source.text) ||
    answerTests(diagram).size > 0
  );
}
