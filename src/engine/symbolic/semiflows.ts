import { changesOf, type CounterSystem } from './counters.ts';

/** Pairs of a key and a value that is not 0, by key. */
type Sparse = readonly number[];

/** A weighted sum of places, and how each step that is still to be looked at changes it. */
interface Sum {
  readonly weights: Sparse;
  readonly changes: Sparse;
  /** The place that it is filed under. */
  readonly home: number;
  /** What it comes to in the initial marking. */
  readonly tokens: number;
  /** A bit for each place, folded into two words: a quick test for one sum lying within another. */
  readonly low: number;
  readonly high: number;
}

const EFFORT = 2_000_000;
/** Of the sums that one step could give, only so many of the smallest are made. */
const SPARE_SUMS = 40;
const MAX_WEIGHT = 2 ** 24;

/**
 * Place invariants with positive weights and few values: they have two places, or one token at most. Farkas's elimination can
 * give exponentially many, so this gives what a fixed effort finds. They only guide the variable order.
 */
export function semiflows(system: CounterSystem): ReadonlyMap<number, number>[] {
  const { steps } = system;
  const singles = singlePlaces(system);
  const [raised, lowered] = [0, 1].map(() => steps.map(() => new Set<Sum>()));
  const sums = singles.map(() => new Set<Sum>());
  const enter = (sum: Sum, how: 'add' | 'delete'): void => {
    const { changes } = sum;
    sums[sum.home][how](sum);
    for (let at = 0; at < changes.length; at += 2) (changes[at + 1] > 0 ? raised : lowered)[changes[at]][how](sum);
  };
  for (const sum of singles) enter(sum, 'add');
  let effort = EFFORT;
  const hasSmaller = ({ weights, low, high }: Sum): boolean => {
    for (let at = 0; at < weights.length; at += 2) {
      for (const other of sums[weights[at]]) {
        effort--;
        if ((other.low & ~low) !== 0 || (other.high & ~high) !== 0 || other.weights.length > weights.length) continue;
        effort -= 4 + other.weights.length / 2;
        if (isWithin(other.weights, weights)) return true;
      }
    }
    return false;
  };
  const growth = (step: number): number => (raised[step].size - 1) * (lowered[step].size - 1);
  let open = [...steps.keys()];
  for (let allowed = 0; open.length > 0 && effort > 0;) {
    const later: number[] = [];
    for (const step of open) {
      if (raised[step].size + lowered[step].size === 0) continue;
      if (growth(step) > allowed || effort <= 0) {
        later.push(step);
        continue;
      }
      const [ups, downs] = [bySize(raised[step]), bySize(lowered[step])];
      const few = growth(step) > SPARE_SUMS ? 2 : Infinity;
      for (const sum of [...ups, ...downs]) enter(sum, 'delete');
      const made = ups.flatMap((up, at) =>
        downs.slice(0, at < few ? undefined : few).map((down) => cancelled(up, down, step)),
      );
      for (const sum of bySize(made)) {
        effort -= 6 * (sum.weights.length + sum.changes.length);
        if (hasFewValues(sum) && !hasSmaller(sum)) enter(sum, 'add');
      }
    }
    effort -= open.length;
    open = later;
    allowed = Math.max(0, 1.5 * open.reduce((least, step) => Math.min(least, growth(step)), Infinity));
  }
  return sums.flatMap((own) => [...own].flatMap(({ weights, changes }) => (changes.length > 0 ? [] : asMap(weights))));
}

/** Of steps that change the same, or its opposite, only the first counts. */
function singlePlaces({ initial: [start], steps }: CounterSystem): Sum[] {
  const byPlace = Array.from(start, (): number[] => []);
  const seen = new Set<string>();
  steps.forEach((step, index) => {
    const changes = [...changesOf(step)].sort(([a], [b]) => a - b);
    const key = changes.map(([place, change]) => `${place} ${change * Math.sign(changes[0][1])}`).join();
    if (!seen.has(key)) for (const [place, change] of changes) byPlace[place].push(index, change);
    seen.add(key);
  });
  return byPlace.map((changes, home) => {
    return { weights: [home, 1], changes, home, tokens: start[home], low: 1 << home, high: 1 << (home >> 4) };
  });
}

function bySize(sums: Iterable<Sum>): Sum[] {
  return [...sums].sort((a, b) => a.weights.length - b.weights.length);
}

function hasFewValues({ weights, tokens }: Sum): boolean {
  return (weights.length <= 4 || tokens <= 1) && weights.every((entry) => entry <= MAX_WEIGHT);
}

function isWithin(part: Sparse, whole: Sparse): boolean {
  for (let at = 0, other = 0; at < part.length; at += 2) {
    while (other < whole.length && whole[other] < part[at]) other += 2;
    if (other === whole.length || whole[other] !== part[at]) return false;
  }
  return true;
}

function cancelled(up: Sum, down: Sum, step: number): Sum {
  const a = -valueAt(down.changes, step);
  const b = valueAt(up.changes, step);
  const weights = added(a, up.weights, b, down.weights);
  const changes = added(a, up.changes, b, down.changes);
  let divisor = 0;
  for (let at = 1; at < weights.length && divisor !== 1; at += 2) divisor = gcd(weights[at], divisor);
  if (divisor > 1) for (const own of [weights, changes]) for (let at = 1; at < own.length; at += 2) own[at] /= divisor;
  const tokens = (a * up.tokens + b * down.tokens) / divisor;
  return { weights, changes, home: up.home, tokens, low: up.low | down.low, high: up.high | down.high };
}

/** `a` times `x`, and `b` times `y`. */
function added(a: number, x: Sparse, b: number, y: Sparse): number[] {
  const sum: number[] = [];
  for (let i = 0, j = 0; i < x.length || j < y.length;) {
    const key = j === y.length || (i < x.length && x[i] < y[j]) ? x[i] : y[j];
    let value = 0;
    if (i < x.length && x[i] === key) value += a * x[(i += 2) - 1];
    if (j < y.length && y[j] === key) value += b * y[(j += 2) - 1];
    if (value !== 0) sum.push(key, value);
  }
  return sum;
}

function valueAt(sparse: Sparse, key: number): number {
  let at = 0;
  while (sparse[at] !== key) at += 2;
  return sparse[at + 1];
}

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

function asMap(sparse: Sparse): Map<number, number> {
  const map = new Map<number, number>();
  for (let at = 0; at < sparse.length; at += 2) map.set(sparse[at], sparse[at + 1]);
  return map;
}
