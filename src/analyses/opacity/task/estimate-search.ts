import type { Budget } from '../../../base/budget.ts';
import { isFarLarger, Subsets } from '../../../engine/automata/subsets.ts';
import { IntList } from '../../../engine/int-list.ts';
import { labelCountOf } from '../../behaviour/state-space.ts';
import type { Observation, ObservedNfa } from '../observer/observed-nfa.ts';
import { AlibiFlow, type AlibiMasks } from './look-ahead.ts';

/** A shortest observation after which the observer is sure of a fact about these tasks, as bits. */
export interface Disclosure extends Observation {
  readonly tasks: number;
}

// A visit stands for one observation. Its fields are its estimate, the tasks that are still open after it, the visit
// that it came from, the letter that led here (for a first visit, the group of initial states), the previous visit to
// the same estimate, and for each state of the estimate the tasks for which some run to it is an alibi so far.
const [ESTIMATE, OPEN, PARENT, LETTER, PREVIOUS, ALIBIS] = [0, 1, 2, 3, 4, 5];
const NONE = -1;
const STATES_BETWEEN_TICKS = 4096;

/**
 * Finds what one observer learns about tasks, by a breadth-first walk over its estimates for a word of tasks at a time.
 * A task is dropped from a visit if an earlier one to that estimate had no more alibis for it (an antichain, De Wulf,
 * Doyen, Henzinger and Raskin 2006). All walks share one subset construction.
 */
export class EstimateSearch {
  readonly #observed: ObservedNfa;
  readonly #budget: Budget;
  readonly #estimates: Subsets;
  readonly #silentEnd: Int32Array;
  readonly #silentFlow: AlibiFlow;
  /** By state: the alibis of the visit that is being made. */
  readonly #alibis: Int32Array;
  readonly #visits: IntList;
  /** By estimate. */
  readonly #lastVisit: IntList;
  /** The visible edges that leave one visit, chained by letter: a target, its alibis, and the link before. */
  readonly #links: IntList;
  readonly #lastLink: Int32Array;
  /** By estimate, the ways into it: the open tasks, then each state that the letter leads to with its alibis. */
  readonly #entries = new Map<number, number[][]>();
  #disclosures: Disclosure[] = [];
  /** The tasks of which this walk has not found the fact yet. */
  #wanted = 0;
  #isReal: Uint8Array | undefined;
  #visitCount = 0;
  #work = 0;
  #nextTick = STATES_BETWEEN_TICKS;

  constructor(observed: ObservedNfa, budget: Budget) {
    const { firstEdge, endEdge, letters, states } = observed;
    const letterCount = labelCountOf(letters);
    budget.countBytes(13 * states + 4 * letterCount);
    this.#observed = observed;
    this.#budget = budget;
    this.#estimates = new Subsets(observed, budget);
    this.#silentEnd = endEdge.map((end, state) => {
      let edge = firstEdge[state];
      while (edge < end && letters[edge] < 0) edge++;
      return edge;
    });
    this.#silentFlow = new AlibiFlow({ ...observed, endEdge: this.#silentEnd });
    this.#alibis = new Int32Array(states);
    this.#visits = new IntList(budget);
    this.#lastVisit = new IntList(budget);
    this.#links = new IntList(budget);
    this.#lastLink = new Int32Array(letterCount).fill(NONE);
  }

  /**
   * For a task that is in no disclosure, this proves that the observer is never sure of the fact. With `isReal`, only
   * the observations of runs to those states count.
   */
  disclosures(masks: AlibiMasks, wanted = masks.all, isReal?: Uint8Array): Disclosure[] {
    return this.disclosuresWithin(Infinity, masks, wanted, isReal)!;
  }

  /** Undefined if it would look at more than `maxWork` states and edges. */
  disclosuresWithin(maxWork: number, masks: AlibiMasks, wanted: number, isReal?: Uint8Array): Disclosure[] | undefined {
    const lastWork = this.#work + maxWork;
    const visits = this.#visits;
    const estimates = this.#estimates;
    visits.length = this.#lastVisit.length = this.#visitCount = 0;
    this.#entries.clear();
    this.#wanted = wanted;
    this.#isReal = isReal;
    this.#disclosures = [];
    this.#observed.starts.forEach((states, group) => {
      const estimate = estimates.closure(states);
      // The empty run lacks every task.
      if (masks.occurrence === 'occurs') for (const state of states) this.#alibis[state] = masks.all;
      this.#arrive(estimate, this.#wanted, NONE, group, masks);
    });
    for (let visit = 0; visit < visits.length && this.#wanted !== 0;) {
      if (this.#work > lastWork) return undefined;
      const estimate = visits.items[visit + ESTIMATE];
      if ((visits.items[visit + OPEN] & this.#wanted) !== 0) this.#leave(visit, masks);
      visit += ALIBIS + estimates.sets.bounds[estimate + 1] - estimates.sets.bounds[estimate];
    }
    return this.#disclosures;
  }

  #leave(visit: number, masks: AlibiMasks): void {
    const { endEdge, letters, targets, labels, silence } = this.#observed;
    const { keeps, gains } = masks;
    const { items } = this.#visits;
    const links = this.#links;
    const lastLink = this.#lastLink;
    const sources = this.#estimates.sets.membersOf(items[visit + ESTIMATE]);
    const unnoticed = items[visit + PARENT] === NONE ? silence : undefined;
    links.length = 0;
    for (let at = 0; at < sources.length; at++) {
      for (let edge = this.#silentEnd[sources[at]]; edge < endEdge[sources[at]]; edge++) {
        const link = links.length;
        links.push(targets[edge]);
        links.push((items[visit + ALIBIS + at] & keeps[labels[edge]]) | gains[labels[edge]]);
        links.push(lastLink[letters[edge]]);
        lastLink[letters[edge]] = link;
      }
    }
    this.#spend(links.length);
    this.#estimates.eachStep(items[visit + ESTIMATE], (letter, next) => {
      const last = lastLink[letter];
      lastLink[letter] = NONE;
      if (letter === unnoticed) return;
      let count = 0;
      for (let link = last; link !== NONE; link = links.items[link + 2], count++) {
        this.#alibis[links.items[link]] |= links.items[link + 1];
      }
      let open = items[visit + OPEN] & this.#wanted;
      const { bounds } = this.#estimates.sets;
      if (isFarLarger(bounds[next + 1] - bounds[next], count)) open = this.#newAtEntry(next, last, open);
      if (open !== 0) return this.#arrive(next, open, visit, letter, masks);
      for (let link = last; link !== NONE; link = links.items[link + 2]) this.#alibis[links.items[link]] = 0;
    });
  }

  /**
   * The same test as `#uncovered`, before the alibis are spread over a large estimate. Many letters may lead to one,
   * as when an observer is handed values.
   */
  #newAtEntry(estimate: number, last: number, open: number): number {
    const alibis = this.#alibis;
    const entries = this.#entries.get(estimate) ?? this.#entries.set(estimate, []).get(estimate)!;
    this.#spend(entries.length);
    for (const entry of entries) {
      let covered = open & entry[0];
      for (let at = 1; at < entry.length && covered !== 0; at += 2) covered &= ~entry[at + 1] | alibis[entry[at]];
      if ((open &= ~covered) === 0) return 0;
    }
    const { items } = this.#links;
    const entry = [open];
    for (let link = last; link !== NONE; link = items[link + 2]) entry.push(items[link], alibis[items[link]]);
    entries.push(entry);
    return open;
  }

  /** Takes the alibis of the states that the letter leads to, and leaves none behind. */
  #arrive(estimate: number, open: number, parent: number, letter: number, masks: AlibiMasks): void {
    const { occurrence, ahead, isReal } = masks;
    const occurs = occurrence === 'occurs';
    const alibis = this.#alibis;
    const states = this.#estimates.sets.membersOf(estimate);
    this.#silentFlow.spread(alibis, states, masks);
    let doubted = 0;
    // Once every run has had a task, the observer will never be sure that it does not run.
    let safe = occurs || isReal ? 0 : -1;
    for (let at = 0; at < states.length; at++) {
      const state = states[at];
      if (isReal !== undefined && isReal[state] === 0) alibis[state] = 0;
      else doubted |= occurs ? (alibis[state] &= ahead[state]) : alibis[state] | ahead[state];
      safe &= alibis[state];
    }
    const { anything } = this.#observed;
    // An alibi from which anything may happen stays one, whatever is seen next.
    if (anything !== undefined && !isReal && states.includes(anything))
      safe |= occurs ? alibis[anything] : ahead[anything];
    const isSeen = this.#isReal;
    if (isSeen && !states.some((state) => isSeen[state])) open = 0;
    const learnt = open & ~doubted;
    if (learnt !== 0) this.#disclosures.push({ tasks: learnt, ...this.#observationOf(parent, letter) });
    this.#wanted &= ~learnt;
    const news = this.#uncovered(estimate, states, open & doubted & ~safe);
    if (news !== 0) this.#store([estimate, news, parent, letter], states);
    for (let at = 0; at < states.length; at++) alibis[states[at]] = 0;
    this.#spend(states.length);
  }

  /** The tasks for which each earlier visit to the estimate had an alibi that this one lacks. */
  #uncovered(estimate: number, states: Int32Array, open: number): number {
    const alibis = this.#alibis;
    const lastVisit = this.#lastVisit;
    const { items } = this.#visits;
    while (lastVisit.length <= estimate) lastVisit.push(NONE);
    for (let earlier = lastVisit.items[estimate]; earlier !== NONE && open !== 0; earlier = items[earlier + PREVIOUS]) {
      let covered = open & items[earlier + OPEN];
      let at = 0;
      for (; at < states.length && covered !== 0; at++) covered &= ~items[earlier + ALIBIS + at] | alibis[states[at]];
      open &= ~covered;
      this.#spend(1 + at);
    }
    return open;
  }

  #store(fields: readonly number[], states: Int32Array): void {
    const visits = this.#visits;
    const visit = visits.length;
    if (++this.#visitCount > this.#budget.maxStates) this.#budget.countStates(this.#visitCount);
    for (const field of fields) visits.push(field);
    visits.push(this.#lastVisit.items[fields[ESTIMATE]]);
    for (let at = 0; at < states.length; at++) visits.push(this.#alibis[states[at]]);
    // Silence may not follow a first visit, so that covers no later one.
    if (fields[PARENT] !== NONE || this.#observed.silence === undefined)
      this.#lastVisit.items[fields[ESTIMATE]] = visit;
  }

  #observationOf(parent: number, letter: number): Observation {
    const { items } = this.#visits;
    const letters = [letter];
    for (let visit = parent; visit !== NONE; visit = items[visit + PARENT]) letters.push(items[visit + LETTER]);
    const start = this.#observed.starts[letters.pop()!];
    return { start, letters: letters.reverse() };
  }

  #spend(states: number): void {
    if ((this.#work += states) < this.#nextTick) return;
    this.#nextTick = this.#work + STATES_BETWEEN_TICKS;
    this.#budget.tick();
  }
}
