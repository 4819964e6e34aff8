// The runs of a net and of the twin as words: `T` where a task occurs, `+T` where it starts, and at last how the case ends.
import { initialMarking } from '../../src/models/net/net.ts';
import { isEnabled } from '../../src/models/net/token-game.ts';
import { after } from './support.ts';
import { Twin } from './twin.ts';

export const ENDINGS = ['(completed)', '(stuck)'];
/** A word is followed until it has one step this often, since the twin has only so many instances. */
export const MAX_REPEATS = 6;

export class TooLarge extends Error {}

/** A graph that is built as it is asked for. Node 0 lies behind each ending, and node 1 is the start. */
export class Runs {
  #edges = [[]];
  #numbers = new Map();
  states = [undefined];

  constructor(game, most) {
    Object.assign(this, { game, most });
    this.#numberOf(game.initial);
  }

  #numberOf(state) {
    const key = this.game.keyOf(state);
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.states.push(state) - 1);
    return this.#numbers.get(key);
  }

  edgesOf(node) {
    if (this.#edges[node]) return this.#edges[node];
    if (this.states.length > this.most) throw new TooLarge();
    const edges = this.game
      .steps(this.states[node])
      .map(({ state, ...step }) => ({ ...step, to: this.#numberOf(state) }));
    const ending = { word: ENDINGS[this.game.hasCompleted(this.states[node]) ? 0 : 1], to: 0 };
    return (this.#edges[node] = edges.length > 0 ? edges : [ending]);
  }

  /** All that edges which `follows` lead to from these nodes. */
  from(nodes, follows = () => true) {
    const found = new Set(nodes);
    for (const node of found) for (const edge of this.edgesOf(node)) if (follows(edge)) found.add(edge.to);
    return [...found].sort((a, b) => a - b);
  }
}

export function runsOfNet({ net, shape }, tasks, starting, most) {
  const steps = net.transitions.map((transition, move) => {
    const { id } = net.elements[transition.element];
    const isShown = tasks.has(id) && (transition.starts ? starting.has(id) : !transition.silent);
    const word = isShown ? `${transition.starts ? '+' : ''}${id}` : undefined;
    return { transition, move, word };
  });
  const game = {
    initial: initialMarking(net),
    keyOf: (marking) => marking.join(),
    hasCompleted: (marking) => shape.working.every((place) => marking[place] === 0),
    steps: (marking) =>
      steps
        .filter(({ transition }) => isEnabled(transition, marking))
        .map(({ transition, move, word }) => ({ move, word, state: after(transition, marking) })),
  };
  return new Runs(game, most);
}

export const startingIn = ({ transitions, elements }) =>
  new Set(transitions.filter(({ starts }) => starts).map(({ element }) => elements[element].id));

/** Only the tasks in `starting` show their start. */
export function runsOfTwin(twin, starting, most) {
  const game = {
    initial: twin.initial,
    keyOf: (state) => twin.keyOf(state),
    hasCompleted: (state) => twin.hasCompleted(state),
    steps: (state) =>
      twin.steps(state).map((step) => ({ ...step, word: starting.has(step.starts) ? `+${step.starts}` : step.occurs })),
  };
  return new Runs(game, most);
}

/**
 * A shortest word of `some`, along edges that it `keeps`, which `other` lacks. Words that begin with a run of `other`
 * that has an edge which `excuses` do not count. Where the graphs are too large, only the short words are compared.
 */
export function missingWord(some, other, { hides = () => false, keeps = () => true, excuses = () => false } = {}) {
  const isQuiet = ({ word }) => word === undefined || hides(word);
  const pairOf = (own, theirs, words) => ({
    own: some.from(own, (edge) => isQuiet(edge) && keeps(edge)),
    theirs: other.from(theirs, isQuiet),
    words,
  });
  try {
    const pairs = new Map([['', pairOf([1], [1], [])]]);
    for (const { own, theirs, words } of pairs.values()) {
      const [offered, answers] = [
        own.flatMap((node) => some.edgesOf(node)),
        theirs.flatMap((node) => other.edgesOf(node)),
      ];
      if (answers.some((edge) => isQuiet(edge) && excuses(edge))) continue;
      const shown = offered.filter((edge) => !isQuiet(edge) && keeps(edge));
      for (const word of new Set(shown.map((edge) => edge.word))) {
        const [mine, matching] = [shown, answers].map((edges) => edges.filter((edge) => edge.word === word));
        if (words.filter((earlier) => earlier === word).length >= MAX_REPEATS) continue;
        if (matching.length === 0) return [...words, word].join(' ');
        if (matching.some(excuses)) continue;
        const pair = pairOf(
          mine.map(({ to }) => to),
          matching.map(({ to }) => to),
          [...words, word],
        );
        const key = `${pair.own}|${pair.theirs}`;
        if (!pairs.has(key) && pairs.size < some.most) pairs.set(key, pair);
      }
    }
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
  }
  return undefined;
}

/** Undefined if they have more than `most` states. */
export function wholeRuns(sketch, starting, options, most) {
  const runs = runsOfTwin(new Twin(sketch, options), starting, most);
  try {
    runs.from([1]);
    return runs;
  } catch (error) {
    if (error instanceof TooLarge) return undefined;
    throw error;
  }
}
