import { closure } from '../../base/collections.ts';
import { listed, quoted } from '../../base/words.ts';
import type { Outline } from './outline.ts';

type Way = 'on' | 'back';

const WAYS_NAMED = 2;

/** Where a flow ends, by the nearest nodes that have names. Gateways often have none, and those of a BPMN copy never. */
export function placeText(outline: Outline, flow: string): string {
  const { source, target, name } = outline.flows.get(flow)!;
  const isNamed = (id: string): boolean => !outline.nodes.get(id)!.isAnonymous;
  const isStep = (id: string): boolean => outline.nodes.get(id)!.isStep;
  const nameOf = (id: string): string => quoted(outline.nodes.get(id)!.name);
  const next = (id: string, way: Way): string[] =>
    way === 'on' ? outline.from(id).map((own) => own.target) : outline.into(id).map((own) => own.source);
  const isInline = (id: string): boolean => next(id, 'on').length === 1 && next(id, 'back').length === 1;
  const nearest = (start: string, way: Way): string =>
    [...closure([start], (id) => (isInline(id) && !isNamed(id) ? next(id, way) : []))].at(-1)!;
  const [from, to] = [nearest(source, 'back'), nearest(target, 'on')];
  const [isOnlyOut, isOnlyIn] = [next(from, 'on').length === 1, next(to, 'back').length === 1];
  const isSplit = next(to, 'on').length > 1;

  if (isNamed(to) && !isStep(to) && isSplit && isOnlyIn) return `before ${nameOf(to)}`;
  if (isNamed(from) && isStep(from) && isOnlyOut) return `after ${nameOf(from)}`;
  if (isNamed(to) && isStep(to) && isOnlyIn) return `before ${nameOf(to)}`;
  if (name && isNamed(source)) return `on the way ${quoted(name)} from ${nameOf(source)}`;
  if (isNamed(from) && isNamed(to)) return `between ${nameOf(from)} and ${nameOf(to)}`;

  const firstNamed = (start: string, way: Way): string | undefined =>
    [...closure([start], (id) => (isNamed(id) ? [] : next(id, way)))].find(isNamed);
  const ends = (starts: readonly string[], way: Way): string[] =>
    [...new Set(starts.flatMap((id) => firstNamed(id, way) ?? []))].slice(0, WAYS_NAMED).map(nameOf);
  if (isOnlyOut && outline.isStart(from)) {
    const { scope } = outline.nodes.get(from)!;
    return outline.nodes.has(scope) ? `at the start of ${nameOf(scope)}` : 'at the start';
  }
  const isSkipped = (id: string): boolean => id !== to && !outline.later(to).has(id);
  const others = outline.nodes.get(from)!.chooses ? next(from, 'on').flatMap((id) => firstNamed(id, 'on') ?? []) : [];
  const split = outline.nodes.get(to)!.chooses ? 'choice' : 'split';
  const isAfterMerge = isOnlyOut && next(from, 'back').length > 1;
  const wordings: [string, string[], 'or'?][] = [
    ['on the way that skips', ends(others.filter(isSkipped), 'on')],
    [`before the ${split} that leads to`, isSplit && isOnlyIn ? ends(next(to, 'on'), 'on') : [], 'or'],
    ['after the merge that follows', isAfterMerge ? ends(next(from, 'back'), 'back') : []],
    ['on the way to', ends([to], 'on')],
  ];
  const [text, names, word] = wordings.find(([, own]) => own.length > 0) ?? ['between', [from, to].map(nameOf)];
  return `${text} ${listed(names, word)}`;
}
