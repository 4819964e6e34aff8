import type { Budget } from '../../base/budget.ts';
import type { FiniteSteps } from '../../engine/temporal/finite-steps.ts';
import { buildKripke } from '../../engine/temporal/kripke.ts';
import { withBoundedNet } from '../../models/net/bounds.ts';
import { type Net, weightOn } from '../../models/net/net.ts';
import { withPackedNet } from '../../models/net/packing.ts';
import { structureOf } from '../../models/net/structure.ts';
import type { NetSystem } from '../../models/net/system.ts';
import { goesOnWhenComplete } from '../soundness/final-markings.ts';
import { reducedKripke } from './ample-sets.ts';
import { type Behaviour, hasEnded, type KripkeRuns, type KripkeView, NO_ELEMENT } from './behaviour.ts';
import { packingOf } from './net-spaces.ts';

/** Whether a case is complete in the marking with these counts. */
export type CompletionTest = (tokens: (place: number) => number) => boolean;

/** The Kripke structure of a net, with the steps that the view hides left out of its positions. */
export function netRuns(
  net: Net,
  elementOf: Behaviour['elementOf'],
  isFinal: CompletionTest,
  { shows, keepsBranching, isUnsure, enough, reduce: chosen }: KripkeView,
  budget: Budget,
): KripkeRuns {
  const { transitions } = net;
  const finite = finiteStepsOf(net);
  const goesOn = goesOnWhenComplete(net);
  // A final marking on the way could be skipped by any reduction. Only a search that proves nothing can afford that.
  const reduce = goesOn && (!chosen || enough === undefined) ? (system: NetSystem) => system : chosen;
  const isHidden = (element: number): boolean => shows !== undefined && (element === NO_ELEMENT || !shows(element));
  const hidden = Uint8Array.from(transitions, (_, label) => +isHidden(elementOf(label)));
  const search = (system: NetSystem): KripkeRuns => {
    const kripke = reduce
      ? buildKripke(reduce(system), hidden, budget, enough, finite)
      : reducedKripke(system, hidden, { keepsBranching, isUnsure, enough }, finite, budget);
    const { words, width } = kripke.store;
    const tokens = (node: number, place: number): number => system.layout.tokens(words, node * width, place);
    const isComplete = (node: number): boolean =>
      (goesOn ? node < kripke.root : hasEnded(kripke, node)) && isFinal((place) => tokens(node, place));
    return { kripke, tokens, isComplete };
  };
  const runs = (enough === undefined ? withBoundedNet : withPackedNet)(net, budget, packingOf(net), search);
  budget.countBytes(8 * runs.kripke.labels.length + 4 * (runs.kripke.store.width + 3) * runs.kripke.root);
  return runs;
}

/** A step that is finite while a place stays marked is renewed by those that empty the place. */
function finiteStepsOf(net: Net): FiniteSteps | undefined {
  const finite = new Map<number, number[]>();
  net.transitions.forEach(({ finiteWhile: place }, step) => {
    if (place === undefined) return;
    const { takers, resetters } = structureOf(net);
    const empties = (taker: number): boolean => weightOn(net.transitions[taker].outputs, place) === 0;
    finite.set(step, [...takers[place].filter(empties), ...resetters[place]]);
  });
  return finite.size > 0 ? finite : undefined;
}
