import type { Budget } from '../../base/budget.ts';
import { directedSearch } from '../../engine/directed.ts';
import type { Net } from './net.ts';
import { withPackedNet } from './packing.ts';

/** Up to this size, a search first tries to do with loosely packed states. */
const SMALL_NET = 2000;
const SHORT_SEARCH = 2000;
const SURPLUS_PENALTY = 4;

/** A run that ends with one of the goal transitions, or undefined if there is none. The net may be unbounded. */
export function reach(net: Net, goals: readonly number[], budget: Budget): number[] | undefined {
  const start = net.places.reduce((sum, { tokens }) => sum + Math.max(0, tokens - 1), 0);
  const search = (isLoose: boolean): { run?: number[] } =>
    withPackedNet(net, budget, { bits: 4, forgetsSinks: true, isLoose }, (system) => {
      const penalty = (states: Int32Array, at: number): number =>
        SURPLUS_PENALTY * bitsAbove(Math.max(0, system.layout.surplus(states, at) - start));
      return { run: directedSearch(system, goals, budget, penalty) };
    });
  const quick = net.places.length <= SMALL_NET ? budget.attempt(() => search(true), SHORT_SEARCH) : undefined;
  return (quick ?? search(false)).run;
}

/** Grows without bound, but slowly enough to keep priorities small. */
function bitsAbove(count: number): number {
  return Math.ceil(4 * Math.log2(1 + count));
}
