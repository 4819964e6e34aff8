import { components } from '../../engine/components.ts';
import { graphOf } from '../../engine/graph.ts';
import { StubbornSets } from '../../engine/stubborn.ts';
import type { TransitionSystem } from '../../engine/system.ts';
import type { Net } from '../../models/net/net.ts';
import { structureOf } from '../../models/net/structure.ts';
import type { NetSystem } from '../../models/net/system.ts';

/**
 * The net with hidden steps taken at once wherever they form a stubborn set, so that they do not interleave with the
 * rest. That keeps what every run shows. With `keepsBranching`, no choice is made early either, as nested A and E need.
 */
export function hurryHiddenSteps(system: NetSystem, hidden: Uint8Array, keepsBranching: boolean): TransitionSystem {
  const mayHurry = cannotRepeat(system.net, hidden);
  if (!mayHurry.includes(1)) return system;
  const stubborn = new StubbornSets(system);
  const choose = (states: Int32Array, at: number): number[] => {
    const enabled = system.enabledActions(states, at);
    const enough = keepsBranching ? 2 : enabled.length;
    for (const seed of enabled) {
      if (mayHurry[seed] === 0) continue;
      const set = stubborn.closure(states, at, [seed], enough);
      if (set.length < enough && set.every((step) => mayHurry[step] === 1)) return set;
    }
    return enabled;
  };
  return {
    width: system.width,
    start: (into) => system.start(into),
    expand(states, at, into) {
      for (const step of choose(states, at)) system.fire(states, at, step, into);
    },
  };
}

/** 1 for hidden transitions that cannot go on for ever among themselves, and so cannot starve the others. */
function cannotRepeat(net: Net, hidden: Uint8Array): Uint8Array {
  const { changes } = structureOf(net);
  const steps = net.transitions.length;
  const successors = Array.from({ length: steps + net.places.length }, (): number[] => []);
  changes.forEach((arcs, step) => {
    for (const { place, weight } of hidden[step] === 1 ? arcs : []) {
      if (weight > 0) successors[step].push(steps + place);
      else successors[steps + place].push(step);
    }
  });
  const { componentOf } = components(graphOf(successors));
  return hidden.map((isHidden, step) => {
    const isOnCycle = successors[step].some((place) => componentOf[place] === componentOf[step]);
    return +(isHidden === 1 && !isOnCycle && changes[step].some(({ weight }) => weight < 0));
  });
}
