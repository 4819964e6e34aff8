import { groupBy } from '../../base/collections.ts';
import { folded } from '../process/element.ts';
import type { EpcNode } from './epml.ts';

/**
 * The events after an XOR split say how it went, so splits with the same events ask the same question. Gives those splits
 * one name, as gateways of BPMN that do have.
 */
export function questionsIn(nodes: readonly EpcNode[]): Map<EpcNode, string> {
  const answersOf = ({ after }: EpcNode): string[] => after.map(({ name }) => name);
  const splits = nodes.filter(
    ({ kind, after }) =>
      kind === 'xor' && after.length > 1 && after.every((next) => next.kind === 'event' && next.name),
  );
  const alike = groupBy(splits, (split) => JSON.stringify(answersOf(split).map(folded).sort()));
  const repeated = [...alike.values()].filter(({ length }) => length > 1);
  return new Map(repeated.flatMap((same) => same.map((split) => [split, answersOf(same[0]).join(' / ')])));
}
