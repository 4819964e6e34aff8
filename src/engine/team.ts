import type { Budget } from '../base/budget.ts';
import { type Batch, Expansion } from './expansion.ts';
import { NO_TURN, Ring, RING_LENGTH, type RingMemory, ringMemory } from './ring.ts';
import type { TransitionSystem } from './system.ts';
import { Visited, type VisitedMemory } from './visited.ts';

interface Work {
  readonly visited: VisitedMemory;
  readonly ring: RingMemory;
  readonly blueprint: unknown;
}

/** Hears of each stored batch in order, with the number of states after it. True ends the search. */
export type Account = (size: number, edges: number, deadlock: number) => boolean;

/** A search with helper threads, as its own thread sees it. That thread can do every part of the work alone. */
export class Team {
  readonly #ring: Ring;
  readonly #system: TransitionSystem;
  readonly #visited: Visited;
  readonly #expansion: Expansion;
  readonly #budget: Budget;
  #posted = 0;
  #accounted = 0;

  /** Throws a RangeError if the machine will not promise the memory. */
  constructor(system: TransitionSystem, visited: Visited, capacity: number, budget: Budget) {
    const work: Work = {
      ring: ringMemory(visited),
      visited: visited.moveToShared(capacity),
      blueprint: system.blueprint,
    };
    this.#ring = new Ring(work.ring, visited);
    this.#system = system;
    this.#visited = visited;
    this.#expansion = new Expansion(system, visited);
    this.#budget = budget;
    budget.lendThread?.(work);
  }

  /** Expands these states, `stride` to a batch, with the effect of doing so in order. True if the search has ended. */
  expandLayer(first: number, end: number, stride: number, account: Account, until?: () => boolean): boolean {
    const ring = this.#ring;
    /** This thread's own turn, where it cannot go through the ring. An error waits too: an earlier turn may end the search. */
    let held: { turn: number; take: () => Batch } | undefined;
    let lastTurn = Infinity;
    while (first < end || this.#accounted < this.#posted) {
      const { pulse, stored } = ring;
      for (; this.#accounted < stored; this.#accounted++) {
        const { size, edges, deadlock } = ring.resultOf(this.#accounted);
        if (account(size, edges, deadlock) || this.#accounted === lastTurn) return true;
      }
      for (; first < end && this.#posted - this.#accounted < RING_LENGTH; first += stride) {
        ring.post(this.#posted++, first, Math.min(end, first + stride));
      }
      if (stored === this.#posted) break;
      if (ring.helpRehash()) continue;
      if (ring.isHandedBack(stored)) {
        const isOwn = held?.turn === stored;
        ring.storeInstead(
          stored,
          held && isOwn ? held.take() : new Expansion(this.#system, this.#visited).expand(...ring.statesOf(stored)),
        );
        if (isOwn) held = undefined;
        continue;
      }
      const turn = held || lastTurn < Infinity ? NO_TURN : ring.claim();
      if (turn !== NO_TURN) {
        const take = this.#fill(turn);
        if (take) held = { turn, take };
        if (until?.()) lastTurn = turn;
      } else if (!ring.storeNext()) {
        ring.rest(pulse);
        this.#budget.tick();
      }
    }
    return false;
  }

  disband(): void {
    this.#ring.stop();
  }

  /** If the turn is handed back, gives the way to its batch or its error. */
  #fill(turn: number): (() => Batch) | undefined {
    try {
      const batch = this.#expansion.expand(...this.#ring.statesOf(turn));
      return this.#ring.fill(turn, batch) ? undefined : () => batch;
    } catch (error) {
      this.#ring.fill(turn, undefined);
      return () => {
        throw error;
      };
    }
  }
}

/** A helper's life. It stores batches first of all, and expands states too if it can build the system from its blueprint. */
export function help(work: object, build: (blueprint: never) => TransitionSystem): void {
  const { visited: memory, ring: slots, blueprint } = work as Work;
  const visited = new Visited(memory.width, memory.parents !== undefined);
  visited.use(memory);
  const ring = new Ring(slots, visited);
  const expansion = blueprint ? new Expansion(build(blueprint as never), visited) : undefined;
  if (ring.enrol() > 0 && !expansion) return;
  while (!ring.isStopped) {
    const { pulse } = ring;
    if (ring.helpRehash() || ring.storeNext()) continue;
    const turn = expansion ? ring.claim() : NO_TURN;
    if (turn === NO_TURN) ring.rest(pulse);
    else {
      try {
        ring.fill(turn, expansion?.expand(...ring.statesOf(turn)));
      } catch {
        // The search's own thread meets the same error, and can act on it.
        ring.fill(turn, undefined);
      }
    }
  }
}
