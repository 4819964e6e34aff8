// What a node gets from the decision or form that it links to.

import { quoted } from '../../../base/words.ts';
import type { DmnDecision } from '../../dmn/decision.ts';
import { givesList } from '../../dmn/evaluate.ts';
import { opaqueOf } from '../../expression/build.ts';
import type { DataExpression } from '../../expression/expression.ts';
import { type DataDraft, siteIn } from './draft.ts';
import type { FormUse } from './form.ts';
import { isExpression } from '../syntax/attributes.ts';
import type { DataWrite } from '../parsed-data.ts';

/**
 * How an engine stores a decision's result: `natural` is the one value or a field for each output, `row` always has fields,
 * `spread` is a variable for each output, and `whole` is a list.
 */
export type ResultShape = 'natural' | 'row' | 'spread' | 'whole';

export function addDecision(draft: DataDraft, id: string, target: string, shape: ResultShape, isLocal = false): void {
  const site = siteIn(draft.element);
  const found = isExpression(id) ? [] : draft.context.linked.decisions(id);
  const write = (name: string, value: DataWrite['value'], declared?: DataWrite['declared']): void =>
    draft.write(name, { value, declared, isLocal, how: 'decision', site });
  if (found.length !== 1) {
    draft.gap({ kind: 'missing decision', text: id, site, ...(found.length > 1 && { isAmbiguous: true }) });
    if (shape === 'spread') return draft.cannotFollow(`the outputs of the decision ${quoted(id)}`, site, true);
    if (found.length === 0) return draft.write(target, { readsAll: true, isLocal, how: 'decision', site });
    const reads = found.flatMap(({ decision }) => decision.reads);
    return write(target, opaqueOf(`the decision ${quoted(id)}`, reads, true));
  }
  const [{ file, decision }] = found;
  for (const { text, offset } of file.unparsedIn(decision))
    draft.gap({ kind: 'unparsed', text, site: { file: decision.file, offset } });
  for (const variable of decision.reads) draft.reads.push({ variable, how: 'decision', site });
  const { logic } = decision;
  const outputs = file.outputsOf(decision);
  const isFollowed = logic.kind === 'table' ? !givesList(logic) : logic.kind !== 'opaque';
  if (shape === 'whole' || (!isFollowed && shape !== 'spread')) return write(target, unknownResult(decision, ''));
  const isBare = outputs.length === 0 || (shape === 'natural' && outputs.length === 1);
  const names = isBare ? [target] : outputs.map((name) => [target, name].filter(Boolean).join('.'));
  for (const [output, name] of names.entries()) {
    const declared = logic.kind === 'table' && !logic.aggregation ? logic.outputs[output].declared : undefined;
    write(name, isFollowed ? { kind: 'decision', decision, output } : unknownResult(decision, `${name} of `), declared);
  }
}

function unknownResult({ name, reads, logic }: DmnDecision, part: string): DataExpression {
  return opaqueOf(`${part}the decision ${quoted(name)}`, logic.kind === 'opaque' ? [logic] : reads);
}

export function addForm(draft: DataDraft, reference: string, found: readonly FormUse[]): void {
  if (found.length !== 1) {
    const site = siteIn(draft.element);
    draft.gap({ kind: 'missing form', text: reference, site, ...(found.length > 1 && { isAmbiguous: true }) });
    draft.mayWriteMore = true;
    return;
  }
  for (const read of found[0].reads) draft.reads.push(read);
  for (const write of found[0].writes) draft.writes.push(write);
}
