import type { Budget } from '../../base/budget.ts';
import type { Approximation } from '../../models/process/approximation.ts';
import type { CaseShape } from '../../models/process/case-shape.ts';
import { addedMovesOf, type Claim, doubtOn, type MayOccur } from '../../models/process/doubt.ts';
import { barring, firability } from '../../models/net/barred.ts';
import type { Net } from '../../models/net/net.ts';
import { reach } from '../../models/net/reach.ts';
import { type DeadEnd, endsInDeadlock } from './completion.ts';
import { type Faults, findFaults } from './decide.ts';

const ENDS = { elements: [], dependsOnEnds: true } as const;
/** States to spend on a net whose tokens pile up. Its real faults are then looked for among the runs in which they do not. */
const PILED_UP_STATES = 20_000;

/** The faults of the file, as far as those of its net show them. A property that an approximation touches is not known. */
export function settledFaults(net: Net, shape: CaseShape, budget: Budget): Faults {
  if (net.approximations.length === 0) return findFaults(net, shape, budget);
  const mayOccur = firability(net, budget);
  const rough = net.approximations.filter(
    ({ direction, dependsOnlyOnTokens }) => direction === 'adds' && dependsOnlyOnTokens,
  );
  // With this, no number of states would prove that there is no fault.
  const pileUp = doubtOn({ ...net, approximations: rough }, { ...ENDS, kind: 'every-run', mayOccur });
  const search = (own: Net): Faults => budget.borrow(() => findFaults(own, shape, budget), pileUp && PILED_UP_STATES);
  // Further instances that nothing waits for only repeat what the exact ones do, and multiply the states.
  const idle = new Set(
    net.approximations.flatMap((own) => (own.replayedMoves && !own.affectsCompletion ? (own.addedMoves ?? []) : [])),
  );
  const isIdle = (move: number): boolean => idle.has(move);
  const withoutIdle = idle.size > 0 ? search(barring(net, isIdle)) : undefined;
  // A case that is stuck without those instances may go on with them.
  const faults = withoutIdle && !withoutIdle.deadEnds?.length ? withoutIdle : search(net);
  const confirmation = new FaultConfirmation(net, shape, budget, mayOccur);
  if (!pileUp || faults.limit?.limit !== 'states' || budget.maxStates <= PILED_UP_STATES)
    return confirmation.of(faults);
  return { ...confirmation.of(faults, true), limit: undefined, doubt: pileUp };
}

/** Keeps the faults, and the proofs that there are none, that no approximation puts in doubt. */
class FaultConfirmation {
  readonly #net: Net;
  readonly #shape: CaseShape;
  readonly #budget: Budget;
  readonly #mayOccur: MayOccur;
  #wasCutShort = false;
  #real: Faults | undefined;
  #doubt: Approximation | undefined;

  constructor(net: Net, shape: CaseShape, budget: Budget, mayOccur: MayOccur) {
    this.#net = net;
    this.#shape = shape;
    this.#budget = budget;
    this.#mayOccur = mayOccur;
  }

  /** If the search `wasCutShort`, what it left open is looked for among the real runs. */
  of({ deadEnds, improperEnds, doublings, dead, limit }: Faults, wasCutShort = false): Faults {
    this.#wasCutShort = wasCutShort;
    const isReal = ({ run }: { run: readonly number[] }): boolean =>
      this.#stands({ ...ENDS, kind: 'some-run', run, stops: false });
    const settled = {
      deadEnds: this.#shown(
        deadEnds,
        (end) => this.#isRealEnd(end),
        () => this.#realDeadlocks(),
      ),
      improperEnds: this.#shown(improperEnds, isReal, () => this.#withoutAdded().improperEnds),
      doublings: this.#shown(doublings, isReal, () => this.#withoutAdded().doublings),
      dead: dead && this.#dead(dead),
    };
    return { ...settled, limit, doubt: this.#doubt };
  }

  #stands(claim: Claim): boolean {
    const doubt = doubtOn(this.#net, { ...claim, mayOccur: this.#mayOccur });
    this.#doubt ??= doubt;
    return !doubt;
  }

  #shown<Fault>(
    found: readonly Fault[] | undefined,
    isReal: (fault: Fault) => boolean,
    searchAgain: () => readonly Fault[] | undefined,
  ): readonly Fault[] | undefined {
    if (!found && !this.#wasCutShort) return undefined;
    if (found?.length === 0) return this.#stands({ ...ENDS, kind: 'every-run' }) ? found : undefined;
    const first = found?.filter(isReal) ?? [];
    const real = first.length > 0 ? first : searchAgain()?.filter(isReal);
    return real?.length ? real : undefined;
  }

  #isRealEnd({ run, loop, isTrap }: DeadEnd): boolean {
    return (
      this.#stands({ ...ENDS, kind: 'some-run', run: [...run, ...loop] }) &&
      (!isTrap || this.#stands({ ...ENDS, kind: 'every-run' }))
    );
  }

  /** A barred move may be real in some runs, so a case that waits for one is not known to be stuck. */
  #realDeadlocks(): DeadEnd[] | undefined {
    return this.#withoutAdded().deadEnds?.filter(({ run }) => endsInDeadlock(this.#net, run));
  }

  #dead(dead: readonly number[]): readonly number[] | undefined {
    if (dead.length === 0) return this.#doAllRun() ? dead : undefined;
    const sure = dead.filter((task) => this.#stands({ kind: 'every-run', elements: [task], dependsOnEnds: false }));
    return sure.length > 0 ? sure : undefined;
  }

  #doAllRun(): boolean {
    const { expected } = this.#shape;
    const net = { ...this.#net, approximations: this.#net.approximations.filter((own) => !own.enablesNoTask) };
    const runs = (task: number) => ({ kind: 'some-run', elements: [task], dependsOnEnds: false }) as const;
    const touched = expected.filter((task) => doubtOn(net, runs(task)));
    if (touched.length === 0) return true;
    const unproven = new Set(this.#withoutAdded().dead ?? touched);
    return touched.every((task) => {
      if (!unproven.has(task)) return true;
      const moves = [...net.transitions.keys()].filter((move) => net.transitions[move].element === task);
      const run = this.#budget.try(() => reach(barring(net, addedMovesOf(net, runs(task))), moves, this.#budget)).value;
      return this.#stands({ ...runs(task), run });
    });
  }

  #withoutAdded(): Faults {
    const net = this.#net;
    const isAdded = addedMovesOf(net, { elements: 'all', dependsOnEnds: true });
    return (this.#real ??= net.transitions.some((_, move) => isAdded(move))
      ? findFaults(barring(net, isAdded), this.#shape, this.#budget)
      : {});
  }
}
