import type { ForkFrame } from '../../../behaviour/parts/gateways.ts';
import { type Occurrence, OCCURRENCES } from '../secret.ts';

/** A run of a block. Its moves are only listed for one that is shown. */
export interface BlockRun {
  /** How many of its moves the observer notices. */
  readonly seen: number;
  appendTo(run: number[]): void;
}

export type RunPair = readonly [BlockRun, BlockRun];

/** What makes an observer sure of a fact, if it knows that the block is entered. Each run is one of which least is seen. */
export interface Clues {
  /** The fact is true of every run. */
  readonly isSettled: boolean;
  /** A run that shows something, and gives the fact away however the block goes on. */
  readonly prefix?: BlockRun;
  /** A whole run that shows something, and gives it away once the block is known to be over. */
  readonly whole?: BlockRun;
  /** The block can be over without showing anything, and the fact is then true. */
  readonly isSureIfQuiet: boolean;
  /** `whole` tells by showing two rounds of a loop, and could also be two runs of this block. */
  readonly countsRounds?: boolean;
  /** Such a block is in a further loop, so none of this is known. */
  readonly isOpen?: boolean;
}

/**
 * A part of a net, as one observer sees it. It is entered at most once in a round, can always finish, and has no sign in common with
 * the rest. So the rest can tell only whether it is entered and whether it is over, and this summary is all that matters of it.
 */
export interface NetBlock {
  /** Whole runs: one that shows nothing, and one that shows least of those that show something. There is at least one. */
  readonly quiet?: BlockRun;
  readonly loud?: BlockRun;
  /** A run up to the first thing that shows. */
  readonly first?: BlockRun;
  /** Two whole runs that, one after the other, look like no single one. Only a block in a loop is asked. */
  twice(this: void): RunPair | undefined;
  /** The secrets that have their moves here, by index. */
  readonly secrets: readonly number[];
  clues(secret: number, occurrence: Occurrence): Clues;
}

export function isDecisive(block: NetBlock): boolean {
  return !block.secrets.some((secret) => block.clues(secret, 'occurs').isOpen);
}

/** Whether its secrets are kept even from one who knows when it is over. */
export function tellsNothing(block: NetBlock): boolean {
  const tells = ({ isSettled, isSureIfQuiet, prefix, whole }: Clues): boolean =>
    isSettled || isSureIfQuiet || prefix !== undefined || whole !== undefined;
  return !block.secrets.some((secret) => OCCURRENCES.some((occurrence) => tells(block.clues(secret, occurrence))));
}

export function listedRun(seen: number, moves: () => readonly number[]): BlockRun {
  let known: readonly number[] | undefined;
  return {
    seen,
    appendTo(run) {
      for (const move of (known ??= moves())) run.push(move);
    },
  };
}

const NOTHING = listedRun(0, () => []);

function hiddenRuns(frame: ForkFrame | undefined): [open: BlockRun, close: BlockRun] {
  return frame ? [listedRun(0, frame.open), listedRun(0, frame.close)] : [NOTHING, NOTHING];
}

/** A part with no moves. */
export const EMPTY_BLOCK: NetBlock = {
  quiet: NOTHING,
  twice: () => undefined,
  secrets: [],
  clues: (_, occurrence) => ({ isSettled: occurrence !== 'occurs', isSureIfQuiet: occurrence !== 'occurs' }),
};

/** A part that is one move, which is a move of each of these secrets. */
export function stepBlock(move: number, isVisible: boolean, secrets: readonly number[]): NetBlock {
  const run = listedRun(Number(isVisible), () => [move]);
  const shown = isVisible ? run : undefined;
  return {
    quiet: isVisible ? undefined : run,
    loud: shown,
    first: shown,
    twice: () => shown && [shown, shown],
    secrets,
    clues: (_, occurrence) =>
      occurrence === 'occurs'
        ? { isSettled: true, prefix: shown, whole: shown, isSureIfQuiet: !isVisible }
        : { isSettled: false, isSureIfQuiet: false },
  };
}

export function leastSeen(runs: readonly (BlockRun | undefined)[]): BlockRun | undefined {
  return runs.reduce((best, run) => (run && (!best || run.seen < best.seen) ? run : best), undefined);
}

export function joinRuns(...runs: (BlockRun | undefined)[]): BlockRun | undefined {
  if (!runs.every((run) => run !== undefined)) return undefined;
  return {
    seen: runs.reduce((sum, { seen }) => sum + seen, 0),
    appendTo(run) {
      for (const part of runs) part.appendTo(run);
    },
  };
}

/** Hands a question to the part that has the secret, and has `lift` say what its answer means for the whole. */
export function composed(
  parts: readonly NetBlock[],
  runs: Pick<NetBlock, 'quiet' | 'loud' | 'first' | 'twice'>,
  lift: (inner: Clues, at: number, occurrence: Occurrence) => Clues | 'settled',
): NetBlock {
  const holders = new Map(parts.flatMap(({ secrets }, at) => secrets.map((secret) => [secret, at] as const)));
  const settled = { isSettled: true, prefix: runs.first, whole: runs.loud, isSureIfQuiet: runs.quiet !== undefined };
  return {
    ...runs,
    secrets: [...holders.keys()],
    clues(secret, occurrence) {
      const at = holders.get(secret)!;
      const inner = parts[at].clues(secret, occurrence);
      const clues = inner.isOpen ? inner : lift(inner, at, occurrence);
      return clues === 'settled' ? settled : clues;
    },
  };
}

/**
 * The `twice` of some parts together, where `whole` makes a run of all from a run of one. Unless they `interleave`, a run
 * that shows a later part and then one that shows an earlier will do too.
 */
function twiceOf(
  parts: readonly NetBlock[],
  interleave: boolean,
  whole: (run: BlockRun, at: number) => BlockRun | undefined,
): RunPair | undefined {
  const pairs = parts.flatMap((part, at): RunPair[] => {
    const pair = part.twice();
    return pair ? [[whole(pair[0], at)!, whole(pair[1], at)!]] : [];
  });
  const [early, late] = [parts.findIndex(({ loud }) => loud), parts.findLastIndex(({ loud }) => loud)];
  if (!interleave && early < late) pairs.push([whole(parts[late].loud!, late)!, whole(parts[early].loud!, early)!]);
  return pairs.sort(([a, b], [c, d]) => a.seen + b.seen - c.seen - d.seen).at(0);
}

/** Gives the run of which least is seen, leaving out the one at an index. */
function leastBut(runs: readonly (BlockRun | undefined)[]): (but: number) => BlockRun | undefined {
  const best = leastSeen(runs);
  const bestAt = runs.indexOf(best);
  const second = leastSeen(runs.toSpliced(bestAt, 1));
  return (but) => (but === bestAt ? second : best);
}

/** Parts that all run: one after another, or side by side between a parallel split and its join. */
export function allOf(parts: readonly NetBlock[], order: 'in-turn' | 'parallel', frame?: ForkFrame): NetBlock {
  const [open, close] = hiddenRuns(frame);
  const cheapest = parts.map(({ quiet, loud }) => (quiet ?? loud)!);
  const seenBefore = [0];
  for (const { seen } of cheapest) seenBefore.push(seenBefore.at(-1)! + seen);
  // A long model asks for the same stretches again and again, so each part is listed once.
  const [listed, listedBefore] = [[] as number[], [0]];
  const span = (from: number, to: number): BlockRun => ({
    seen: seenBefore[to] - seenBefore[from],
    appendTo(run) {
      while (from < to && listedBefore.length <= to) {
        cheapest[listedBefore.length - 1].appendTo(listed);
        listedBefore.push(listed.length);
      }
      for (let at = listedBefore[from]; at < listedBefore[to]; at++) run.push(listed[at]);
    },
  });
  const wholeWith = (run: BlockRun | undefined, at: number): BlockRun | undefined =>
    run && joinRuns(open, span(0, at), run, span(at + 1, parts.length), close);
  const upTo = (run: BlockRun | undefined, at: number): BlockRun | undefined =>
    run && joinRuns(open, order === 'in-turn' ? span(0, at) : NOTHING, run);
  const whole = joinRuns(open, span(0, parts.length), close)!;
  const quiet = whole.seen === 0 ? whole : undefined;
  const loudBut = quiet ? leastBut(parts.map(({ loud }, at) => wholeWith(loud, at))) : () => whole;
  /** For each part, the first from it on that can show something. */
  const showing = new Int32Array(parts.length + 1).fill(parts.length);
  for (let at = parts.length - 1; at >= 0; at--) showing[at] = parts[at].first ? at : showing[at + 1];
  const first = upTo(parts.at(showing[0])?.first, showing[0]);

  const twice: NetBlock['twice'] = () => twiceOf(parts, order === 'parallel', wholeWith);

  return composed(parts, { quiet, loud: loudBut(-1), first, twice }, (inner, at) => {
    if (inner.isSettled) return 'settled';
    // Only what comes after a part tells that it is over.
    const over = inner.isSureIfQuiet ? parts[at].quiet : inner.countsRounds ? undefined : inner.whole;
    const next = over && order === 'in-turn' ? showing[at + 1] : parts.length;
    const told = next < parts.length ? joinRuns(over, span(at + 1, next), parts[next].first) : undefined;
    return {
      isSettled: false,
      prefix: upTo(leastSeen([inner.prefix, told]), at),
      whole: leastSeen([wholeWith(inner.whole, at), inner.isSureIfQuiet ? loudBut(at) : undefined]),
      isSureIfQuiet: inner.isSureIfQuiet && quiet !== undefined,
      // What another part always shows, it would show in each run.
      countsRounds: inner.countsRounds && whole.seen === cheapest[at].seen,
    };
  });
}

/** Two or more parts, of which one runs or, if `inclusive`, any but none. A part's frame runs that part alone. */
export function choiceOf(
  parts: readonly NetBlock[],
  kind: 'exclusive' | 'inclusive',
  frames?: readonly ForkFrame[],
): NetBlock {
  const around = parts.map((_, at) => hiddenRuns(frames?.[at]));
  const begun = (run: BlockRun | undefined, at: number): BlockRun | undefined => joinRuns(around[at][0], run);
  const alone = (run: BlockRun | undefined, at: number): BlockRun | undefined =>
    joinRuns(around[at][0], run, around[at][1]);
  const quietBut = leastBut(parts.map(({ quiet }, at) => alone(quiet, at)));
  const loudBut = leastBut(parts.map(({ loud }, at) => alone(loud, at)));
  const firstBut = leastBut(parts.map(({ first }, at) => begun(first, at)));
  const twice: NetBlock['twice'] = () => twiceOf(parts, kind === 'inclusive', alone);
  const runs = { quiet: quietBut(-1), loud: loudBut(-1), first: firstBut(-1), twice };

  return composed(parts, runs, (inner, at, occurrence) => {
    const [prefix, whole] = [begun(inner.prefix, at), alone(inner.whole, at)];
    if (occurrence === 'occurs')
      return { ...inner, isSettled: false, prefix, whole, isSureIfQuiet: inner.isSureIfQuiet && !quietBut(at) };
    if (inner.isSettled) return 'settled';
    const wouldShow = inner.isSureIfQuiet || !parts[at].quiet;
    const isExclusive = kind === 'exclusive';
    return {
      isSettled: false,
      prefix: leastSeen([prefix, isExclusive ? firstBut(at) : undefined]),
      whole: leastSeen([whole, isExclusive || wouldShow ? loudBut(at) : undefined]),
      isSureIfQuiet: wouldShow && runs.quiet !== undefined,
    };
  });
}
