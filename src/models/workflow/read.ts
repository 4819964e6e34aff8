import { distance } from 'fastest-levenshtein';
import type { Source } from '../../base/source.ts';
import { listed, quoted } from '../../base/words.ts';
import { parseWorkflow } from './parse.ts';
import { resolveWorkflow } from './resolve.ts';
import { readsIn, type WorkflowSyntax } from './syntax.ts';
import type { Workflow } from './workflow.ts';

export interface WorkflowModel {
  readonly kind: 'workflow';
  readonly syntax: WorkflowSyntax;
  readonly workflow: Workflow;
  readonly notes: readonly string[];
}

export function readWorkflow(source: Source): WorkflowModel {
  const syntax = parseWorkflow(source);
  const workflow = resolveWorkflow(source, syntax);
  const notes = namesakeWarnings(source, syntax, workflow);
  const constants = workflow.constants.filter((constant) => !workflow.causality?.includes(constant));
  if (constants.length > 0) {
    notes.push(`Read as constants, since no block binds them: ${listed(constants.map(({ name }) => quoted(name)))}.`);
  }
  for (const { atom } of syntax.releases) {
    const { name } = workflow.observer;
    if (!atom.terms.some((term) => term.name.text === name)) continue;
    notes.push(
      `${quoted(name)} is the observer, so line ${source.positionAt(atom.start).line} releases only the observer's own tuples.`,
    );
  }
  if (workflow.oracles.size === 0)
    notes.push('Every relation is written by some block, so the workflow reads no secret.');
  if (syntax.targets.length === 0) {
    notes.push(
      `No target is named, so the observer sees every relation whose first argument has sort ${workflow.observer.sort}.`,
    );
  }
  return { kind: 'workflow', syntax, workflow, notes };
}

/** A typing mistake in the name of a relation would silently make an oracle. */
function namesakeWarnings(source: Source, syntax: WorkflowSyntax, { oracles, relations }: Workflow): string[] {
  const released = new Set(syntax.releases.map(({ atom }) => atom.relation.text));
  const suspects = new Set([...oracles.keys()].filter((name) => !released.has(name)));
  const known = [...relations.keys(), ...released];
  return readsIn(syntax.body).flatMap(({ text, start }) => {
    if (!suspects.delete(text)) return [];
    const namesake = known.find((name) => isNear(text.toLowerCase(), name.toLowerCase()));
    if (namesake === undefined) return [];
    const { line } = source.positionAt(start);
    return `${quoted(text)} on line ${line} is read but never written, so it is a secret oracle. Did you mean ${quoted(namesake)}?`;
  });
}

/** One slip of the finger, two in a long name, or the same letters in another order. */
function isNear(a: string, b: string): boolean {
  const slips = distance(a, b);
  const length = Math.max(a.length, b.length);
  const sorted = (name: string): string => name.split('').toSorted().join('');
  return slips <= Math.min(2, Math.floor(length / 3)) || (slips === 2 && sorted(a) === sorted(b));
}
