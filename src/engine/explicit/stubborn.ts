import { hasBit, setBit, wordsFor } from '../bits.ts';
import type { Successors, TransitionSystem } from './system.ts';

/**
 * A transition system whose labels are deterministic actions that know how they interfere.
 * Interference is stated through `groups` of actions, such as all that take from one place.
 */
export interface ActionSystem extends TransitionSystem {
  readonly actionCount: number;
  readonly groups: readonly (readonly number[])[];
  /** The enabled actions, those to try first at the front. */
  enabledActions(states: Int32Array, at: number): number[];
  fire(states: Int32Array, at: number, action: number, into: Successors): void;
  /** Groups that cover every action that can disable this one, be disabled by it, or fail to commute with it. */
  conflicts(action: number): readonly number[];
  /** Fills `into` with groups, each of which must act before the action is enabled, and returns how many. */
  blockers(states: Int32Array, at: number, action: number, into: number[]): number;
}

/** The same states and steps, with another account of which actions interfere. */
export function withConflicts(
  system: ActionSystem,
  groups: ActionSystem['groups'],
  conflicts: ActionSystem['conflicts'],
): ActionSystem {
  return {
    width: system.width,
    actionCount: system.actionCount,
    groups,
    conflicts,
    start: system.start.bind(system),
    expand: system.expand.bind(system),
    enabledActions: system.enabledActions.bind(system),
    fire: system.fire.bind(system),
    blockers: system.blockers.bind(system),
  };
}

/** The look for a small set may cost as much as this many closures over all actions. */
const CLOSURES_WORTH_TRYING = 4;
const MANY_GROUPS = 32;
const SMALL_GROUP = 8;

/** Strong stubborn sets (Valmari 1991), by closure from seed actions. */
export class StubbornSets {
  /** For each member of the last closure, its distance from the seeds. */
  readonly depth: Int32Array;
  readonly #system: ActionSystem;
  readonly #members: Int32Array;
  readonly #actionVisit: Int32Array;
  readonly #groupVisit: Int32Array;
  readonly #blockers: number[] = [];
  readonly #conflictBits: (Int32Array | undefined)[] = [];
  readonly #groupBits: (Int32Array | undefined)[] = [];
  /** While a set is being chosen: how many enabled actions each action is known to bring, and those that bring any. */
  readonly #weights: Int32Array;
  #weighed: readonly number[] = [];
  /** Of the members of the last closure. It gives up as they are added, long before it would come to them. */
  #weight = 0;
  #size = 0;
  #closures = 0;
  /** How many enabled actions the last closure held before it first followed a disabled one. */
  #inDirectConflict = 0;

  constructor(system: ActionSystem) {
    this.#system = system;
    this.depth = new Int32Array(system.actionCount);
    this.#members = new Int32Array(system.actionCount);
    this.#weights = new Int32Array(system.actionCount);
    this.#actionVisit = new Int32Array(system.actionCount);
    this.#groupVisit = new Int32Array(system.groups.length);
  }

  /** The enabled actions of the least stubborn set around the seeds, nearest to the seeds first. Gives up, incomplete, on reaching `enough` of them. */
  closure(states: Int32Array, at: number, seeds: readonly number[], enough = Infinity): number[] {
    const system = this.#system;
    const enabled: number[] = [];
    this.#closures++;
    this.#size = this.#inDirectConflict = this.#weight = 0;
    for (const seed of seeds) this.#addAction(seed, 0);
    for (let next = 0; next < this.#size && enabled.length < enough && this.#weight < enough; next++) {
      const action = this.#members[next];
      const depth = this.depth[action] + 1;
      const blockers = system.blockers(states, at, action, this.#blockers);
      if (blockers > 0) {
        this.#addGroup(this.#cheapestBlocker(blockers), depth);
        continue;
      }
      enabled.push(action);
      if (depth <= 2) this.#inDirectConflict++;
      const conflicts = system.conflicts(action);
      if (conflicts.length > MANY_GROUPS && this.#drawsInEnough(action, enough)) break;
      if (conflicts.length > MANY_GROUPS && this.#overlap(conflicts)) this.#addConflicting(action, depth);
      else for (let index = 0; index < conflicts.length; index++) this.#addGroup(conflicts[index], depth);
    }
    return enabled;
  }

  /**
   * A small stubborn set with one of the `seeds`, which are enabled. The first that is just a local choice wins over a smaller
   * one further on: finishing one branch of a process before starting the next keeps their states from multiplying.
   */
  choose(states: Int32Array, at: number, enabled: number[], seeds = enabled): number[] {
    const weights = this.#weights;
    let best = enabled;
    let spare = CLOSURES_WORTH_TRYING * this.#system.actionCount;
    this.#weighed = enabled;
    for (let index = 0; index < enabled.length; index++) weights[enabled[index]] = 1;
    for (let index = 0; index < seeds.length && best.length > 1 && spare > 0; index++) {
      const candidate = this.closure(states, at, [seeds[index]], best.length);
      spare -= this.#size;
      // A set with this seed holds its closure too, and so is no smaller than the best.
      weights[seeds[index]] = enabled.length;
      if (this.#weight >= best.length) continue;
      best = candidate;
      if (candidate.length === this.#inDirectConflict) break;
    }
    for (let index = 0; index < enabled.length; index++) weights[enabled[index]] = 0;
    this.#weighed = [];
    return best;
  }

  /** An action that interrupts a whole process conflicts with all of it. This spares going through that in each state. */
  #drawsInEnough(action: number, enough: number): boolean {
    if (this.#weighed.length === 0) return false;
    const bits = this.#conflictsAsBits(action);
    for (const other of this.#weighed) if (hasBit(bits, other)) this.#addAction(other, this.depth[action] + 1);
    return this.#weight >= enough;
  }

  /** The one that brings in the fewest new actions. Those of a large group are not counted one by one. */
  #cheapestBlocker(count: number): number {
    const { groups } = this.#system;
    let best = this.#blockers[0];
    let fewest = Infinity;
    for (let index = 0; index < count && count > 1 && fewest > 0; index++) {
      const group = this.#blockers[index];
      if (this.#groupVisit[group] === this.#closures) return group;
      const members = groups[group];
      let fresh = members.length;
      if (fresh <= SMALL_GROUP) {
        for (let own = 0; own < members.length; own++) if (this.#actionVisit[members[own]] === this.#closures) fresh--;
      }
      if (fresh >= fewest) continue;
      best = group;
      fewest = fresh;
    }
    return best;
  }

  /** Whether those of the groups that are yet to be added have more members than there are actions. */
  #overlap(conflicts: readonly number[]): boolean {
    const { actionCount, groups } = this.#system;
    let members = 0;
    for (let index = 0; index < conflicts.length && members <= actionCount; index++)
      if (this.#groupVisit[conflicts[index]] !== this.#closures) members += groups[conflicts[index]].length;
    return members > actionCount;
  }

  /** The same as adding each group that the action conflicts with, but meets each member once. */
  #addConflicting(action: number, depth: number): void {
    const conflicts = this.#system.conflicts(action);
    const bits = this.#conflictsAsBits(action);
    for (let index = 0; index < conflicts.length; index++) this.#groupVisit[conflicts[index]] = this.#closures;
    for (let word = 0; word < bits.length; word++)
      for (let rest = bits[word]; rest !== 0; rest &= rest - 1)
        this.#addAction(32 * word + 31 - Math.clz32(rest & -rest), depth);
  }

  #conflictsAsBits(action: number): Int32Array {
    let bits = this.#conflictBits[action];
    if (bits) return bits;
    bits = new Int32Array(wordsFor(this.#system.actionCount));
    for (const group of this.#system.conflicts(action)) {
      const members = this.#system.groups[group];
      if (members.length <= bits.length) for (const other of members) setBit(bits, other);
      else {
        const own = (this.#groupBits[group] ??= bitsOf(members, bits.length));
        for (let word = 0; word < bits.length; word++) bits[word] |= own[word];
      }
    }
    return (this.#conflictBits[action] = bits);
  }

  #addGroup(group: number, depth: number): void {
    if (this.#groupVisit[group] === this.#closures) return;
    this.#groupVisit[group] = this.#closures;
    const members = this.#system.groups[group];
    for (let index = 0; index < members.length; index++) this.#addAction(members[index], depth);
  }

  #addAction(action: number, depth: number): void {
    if (this.#actionVisit[action] === this.#closures) return;
    this.#actionVisit[action] = this.#closures;
    this.depth[action] = depth;
    this.#members[this.#size++] = action;
    this.#weight += this.#weights[action];
  }
}

function bitsOf(members: readonly number[], words: number): Int32Array {
  const bits = new Int32Array(words);
  for (const member of members) setBit(bits, member);
  return bits;
}
