import type { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import type { Undecided } from '../../base/finding.ts';
import { editedJob } from '../checks.ts';
import { type EditSet, includes, setsCosting, sortOf } from './edit-sets.ts';
import type { EditSpace } from './edit-space.ts';
import { guessRounds, reassignmentsFor, releasesFor, type Suspicion, sweeps } from './guesses.ts';
import type { Judge, Leak, Ruling } from './judge.ts';
import type { EditedSpec } from './spec-file.ts';
import type { ProcessEditKind } from './types.ts';

/** In the judge's units of work. */
export interface SearchEffort {
  /** So many guesses are tried for each leak, and half as many trials trim a repair, however large the model. */
  readonly leastTrials: number;
  /** An edited model may have this many states, beyond a multiple of the original's. */
  readonly states: number;
  /** To find a first repair. */
  readonly finding: number;
  /** Smaller, cheaper and further ones, and the proof, are looked for until the work in all comes to this. */
  readonly improving: number;
  /** Whether to try all that is cheaper. */
  readonly proves: boolean;
  /** How many repairs to look for. */
  readonly repairs: number;
}

/** So many guesses of one sort are tried before those of the next round. */
const FIRST_OF_SORT = 3;
const HOPEFUL_TRIALS = 2;

interface Resort {
  readonly kind?: ProcessEditKind;
  readonly guesses: (space: EditSpace, suspicion: Suspicion) => Iterable<EditSet[]>;
}

/** What changes the work, or who does it, is tried only if nothing before it gave a repair. */
const RESORTS: readonly Resort[] = [
  { guesses: guessRounds },
  { kind: 'release', guesses: releasesFor },
  { kind: 'reassign', guesses: reassignmentsFor },
];

/** Guesses at repairs from the shape of the model, trims those that pass, and then tries all that is cheaper. */
export class RepairSearch {
  /** Cheapest first. */
  readonly found: EditSet[] = [];
  readonly trials = new Map<ProcessEditKind, number>();
  /** The limit that ended the search or a check in it, if any. */
  limit: Undecided | undefined;
  /** Why the first edited model that was neither leaking nor safe is undecided. */
  doubt: string | undefined;
  /** The leak that no guess closed. */
  stuck: Leak | undefined;
  /** The findings that stay when the data that a check points to is withheld. */
  leftOver: string[] | undefined;
  /** No set of edits that costs less than this is a repair. */
  lowerBound = 0;
  readonly #space: EditSpace;
  readonly #judge: Judge;
  readonly #suspicionOf: (leak: Leak) => Suspicion;
  readonly #effort: SearchEffort;
  readonly #budget: Budget;
  readonly #rulings = new Map<string, Ruling>();
  /** The guesses that have left only a doubt, even with all data withheld. */
  readonly #doubted: EditSet[] = [];
  #bearsDoubt = false;
  readonly #specs = new Map<string, EditedSpec>();

  constructor(
    space: EditSpace,
    judge: Judge,
    suspicionOf: (leak: Leak) => Suspicion,
    effort: SearchEffort,
    budget: Budget,
  ) {
    this.#space = space;
    this.#judge = judge;
    this.#suspicionOf = suspicionOf;
    this.#effort = effort;
    this.#budget = budget;
  }

  async run(): Promise<void> {
    const { leaks } = this.#judge;
    for (const resort of RESORTS.filter(({ kind }) => !kind || this.#space.offers(kind)))
      if (this.found.length === 0) await this.#extend([], leaks, resort);
    if (this.#effort.proves) await this.#exhaust();
  }

  /** After the search: edits with which no leak is found and no harm done, but a check is undecided. */
  async nearest(): Promise<{ edits: EditSet; doubt: string } | undefined> {
    const { leaks } = this.#judge;
    const [guess] = this.#doubted
      .filter((edits) => edits.every(({ kind }) => kind !== 'reassign'))
      .sort((a, b) => this.#costOfSteps(a) - this.#costOfSteps(b) || a.length - b.length);
    this.#bearsDoubt = true;
    const closing = guess && (await this.#closing(guess, leaks));
    if (!closing) return undefined;
    const edits = await this.#trimmed(closing, guess, leaks);
    const ruling = await this.ruleOn(edits);
    return ruling.open && ruling.doubt ? { edits, doubt: ruling.doubt } : undefined;
  }

  async ruleOn(edits: EditSet, wanted = this.#judge.leaks): Promise<Ruling> {
    const key = JSON.stringify([edits, wanted.map((leak) => this.#judge.leaks.indexOf(leak)), this.#bearsDoubt]);
    if (this.#rulings.has(key)) return this.#rulings.get(key)!;
    this.#budget.tick();
    const { notation, looks } = this.#space;
    for (const kind of new Set(edits.map((edit) => edit.kind))) this.trials.set(kind, (this.trials.get(kind) ?? 0) + 1);
    const { spec } = (await this.specWith(edits)) ?? notation.job;
    const ruling = await this.#judge.rule((job) => editedJob({ ...job, spec }, notation.sketch(edits, looks)), {
      wanted,
      bearsDoubt: this.#bearsDoubt,
      ...rulingOptionsFor(edits, notation.job.model.kind === 'bpmn'),
    });
    if (!ruling.open) this.limit ??= ruling.limit;
    if (isDoubt(ruling)) this.doubt ??= `with some edits, ${ruling.harm}`;
    this.#rulings.set(key, ruling);
    return ruling;
  }

  /** The spec file with the edits, if they change it. */
  async specWith(edits: EditSet): Promise<EditedSpec | undefined> {
    const { notation, looks } = this.#space;
    const limits = notation.fetchLimits(edits, looks);
    if (limits.length === 0) return undefined;
    const key = JSON.stringify(limits);
    if (!this.#specs.has(key)) this.#specs.set(key, (await import('./spec-file.ts')).editedSpec(notation.job, limits));
    return this.#specs.get(key);
  }

  /** Closes the first open leak in each way that it can, and goes on from there. */
  async #extend(done: EditSet, open: readonly Leak[], resort: Resort): Promise<void> {
    const judge = this.#judge;
    const wanted = judge.leaks.filter((leak) => leak === open[0] || !open.includes(leak));
    const start = { work: judge.work, found: this.found.length };
    const isFound = (): boolean => this.found.length > start.found;
    let [isClosed, trials] = [false, 0];
    const suspicion = await this.#suspicionAfter(done, open[0], wanted);
    const isSpent = (): boolean =>
      ++trials > this.#effort.leastTrials && judge.work - start.work > this.#effort.finding;
    for (const guess of this.#withSweeps(done, suspicion, this.#guesses(done, suspicion, resort, isFound), isSpent)) {
      const closing = await this.#closing(guess, wanted);
      if (!closing) continue;
      const edits = await this.#trimmed(closing, guess, wanted);
      const rest = (await this.ruleOn(edits, wanted)).open!;
      if (rest.length === 0) this.#add(edits);
      // To go back on earlier choices for every leak would take time exponential in their number.
      else if (!isClosed || done.length === 0) await this.#extend(edits, rest, resort);
      isClosed = true;
      if (isFound() && done.length > 0) return;
    }
    if (!isClosed) this.stuck ??= open[0];
  }

  /** A variable that is no longer handed over may still be deduced, by other steps. Those are then the suspects. */
  async #suspicionAfter(done: EditSet, leak: Leak, wanted: readonly Leak[]): Promise<Suspicion> {
    const first = this.#suspicionOf(leak);
    const hints = this.#space.distinct(first.hints);
    if (hints.length === 0) return first;
    const { last } = await this.ruleOn([...done, ...hints.filter((edit) => !includes(done, edit))], wanted);
    if (last?.check !== leak.check) return first;
    if (last.outcome.verdict === 'violated') this.leftOver ??= last.outcome.findings.map(({ title }) => title);
    const next = this.#suspicionOf(last);
    return {
      secrets: [...next.secrets, ...first.secrets],
      witnesses: [...new Set([...next.witnesses, ...first.witnesses])],
      hints: [...hints, ...next.hints],
    };
  }

  /** Sweeping guesses come out of turn: once a narrow one has left only a doubt, or before the search gives up. */
  *#withSweeps(
    done: EditSet,
    suspicion: Suspicion,
    guesses: Iterable<EditSet>,
    isSpent: () => boolean,
  ): Generator<EditSet> {
    const doubts = this.#doubted.length;
    let hasSwept = this.#effort.leastTrials === 0;
    for (const guess of guesses) {
      if (this.#isEnough(guess)) continue;
      const isLast = isSpent();
      if (!isLast) yield guess;
      if (!hasSwept && (isLast || this.#doubted.length > doubts)) {
        hasSwept = true;
        for (const sweep of this.#ranked(sweeps(this.#space, suspicion), done)) if (!this.#isEnough(sweep)) yield sweep;
      }
      if (!isLast) continue;
      this.limit ??= { reason: 'the search has had its share of work', cause: 'effort' };
      return;
    }
  }

  /** Round by round until there is a repair. Most guesses fail as their like did, so all but a few of a sort come last. */
  *#guesses(done: EditSet, suspicion: Suspicion, resort: Resort, isFound: () => boolean): Generator<EditSet> {
    const space = this.#space;
    // Of several leaks, only some may need the later resort.
    const sources = this.#judge.leaks.length > 1 && resort.kind ? [RESORTS[0], resort] : [resort];
    for (const { guesses } of sources) {
      const postponed: EditSet[] = [];
      for (const round of isFound() ? [] : guesses(space, suspicion)) {
        const ranked = this.#ranked(round, done);
        const first = new Set([...groupBy(ranked, sortOf).values()].flatMap((own) => own.slice(0, FIRST_OF_SORT)));
        postponed.push(...ranked.filter((guess) => !first.has(guess)));
        yield* ranked.filter((guess) => first.has(guess));
        if (isFound()) break;
      }
      yield* postponed;
    }
  }

  /** Once there is a repair, a guess is worth a trial only while work is left, and if it is of another sort or cheaper. */
  #isEnough(guess: EditSet): boolean {
    if (this.found.length === 0) return false;
    const { repairs, improving } = this.#effort;
    const isCheaper = this.#costOfSteps(guess) < this.#costOfSteps(this.found[0]);
    if (this.found.length >= repairs || this.#judge.work > (isCheaper ? improving : improving / 2)) return true;
    const isNoBetter = (edits: EditSet): boolean =>
      sortOf(edits) === sortOf(guess) && this.#costOfSteps(edits) <= this.#costOfSteps(guess);
    return this.found.some((edits) => isNoBetter(edits) || edits.every((edit) => includes(guess, edit)));
  }

  /** A guess is likely to need the same data withheld. */
  #costOfSteps(edits: EditSet): number {
    return this.#space.costOf(edits.filter(({ kind }) => kind !== 'withhold'));
  }

  #ranked(guesses: readonly EditSet[], done: EditSet): EditSet[] {
    const space = this.#space;
    const joined = guesses
      .map((guess) => [...done, ...guess.filter((edit) => !includes(done, edit))])
      .filter((edits) => edits.length > done.length);
    return [...new Map(joined.map((edits) => [JSON.stringify(edits), edits])).values()]
      .filter((edits) => space.allowsAll(edits))
      .map((edits) => ({ edits, cost: space.costOf(edits) }))
      .sort((a, b) => a.cost - b.cost)
      .map(({ edits }) => edits);
  }

  /**
   * The guess, or else the guess with all data withheld, if it closes the leaks: what a step is handed may tell the paths
   * apart, however alike they are. Most guesses fail even so, which takes one trial to see. The first ones often pass as they are.
   */
  async #closing(guess: EditSet, wanted: readonly Leak[]): Promise<EditSet | undefined> {
    if (this.#rulings.size < HOPEFUL_TRIALS && (await this.#closes(guess, wanted))) return guess;
    const all = [...guess, ...this.#space.blinding.filter((edit) => !includes(guess, edit))];
    const needed: EditSet = this.#space.lastFieldsIn(all);
    const blinded = all.filter((edit) => guess.includes(edit) || !needed.includes(edit));
    const ruling = await this.ruleOn(blinded, wanted);
    const { open } = ruling;
    if (wanted.some((leak) => open?.includes(leak))) return undefined;
    // To be handed more seldom settles a doubt.
    if (isDoubt(ruling) && this.#doubted.push(guess) > HOPEFUL_TRIALS) return undefined;
    return (await this.#closes(guess, wanted)) ? guess : open && blinded;
  }

  async #closes(edits: EditSet, wanted: readonly Leak[]): Promise<boolean> {
    const { open } = await this.ruleOn(edits, wanted);
    return open !== undefined && !wanted.some((leak) => open.includes(leak));
  }

  /** Drops ever smaller stretches of edits that are not needed, while work is left. */
  async #trimmed(edits: EditSet, guess: EditSet, wanted: readonly Leak[]): Promise<EditSet> {
    const lastTrial = this.#rulings.size + this.#effort.leastTrials / 2;
    const isWorkLeft = (): boolean => this.#rulings.size < lastTrial || this.#judge.work < this.#effort.improving;
    const likely = edits.filter(
      (edit) =>
        edit.kind !== 'withhold' || this.#space.isTelling(edit.variable) || (guess !== edits && includes(guess, edit)),
    );
    let kept = likely.length > 0 && (await this.#closes(likely, wanted)) ? likely : edits;
    for (let size = kept.length >> 1; size > 0; size = kept.length <= 8 && size > 1 ? 1 : size >> 1) {
      for (let at = 0; at < kept.length && kept.length > size && isWorkLeft();) {
        const fewer = kept.toSpliced(at, size);
        if (this.#space.allowsAll(fewer) && (await this.#closes(fewer, wanted))) kept = fewer;
        else at += size;
      }
    }
    return kept;
  }

  #add(edits: EditSet): void {
    const costOf = (own: EditSet): number => this.#space.costOf(own);
    const twin = this.found.findIndex((other) => sortOf(other) === sortOf(edits));
    if (twin >= 0 && costOf(this.found[twin]) <= costOf(edits)) return;
    this.found.splice(Math.max(twin, 0), Number(twin >= 0));
    this.found.push(edits);
    this.found.sort((a, b) => costOf(a) - costOf(b));
  }

  /** Tries every set of edits, cost by cost, up to that of the best repair or until the next cost has too many. */
  async #exhaust(): Promise<void> {
    const [space, judge] = [this.#space, this.#judge];
    const end = this.#effort.improving;
    const workOfTrial = Math.max(1, judge.work / Math.max(1, this.#rulings.size));
    const bestCost = (): number => (this.found.length > 0 ? space.costOf(this.found[0]) : Infinity);
    for (let cost: number | undefined = 1; cost !== undefined;) {
      this.lowerBound = Math.min(cost, bestCost());
      if (cost >= bestCost()) return;
      const level = setsCosting(space, cost, (end - judge.work) / workOfTrial);
      if (!level) return;
      for (const edits of level.sets) {
        const ruling = await this.ruleOn(edits);
        if (ruling.open?.length === 0) return this.#add(edits);
        if ((!ruling.open && (ruling.limit || ruling.isUndecided)) || judge.work > 1.5 * end) return;
      }
      cost = level.next;
    }
  }
}

/** Whether a check is undecided for a reason that lies in the files. */
function isDoubt(ruling: Ruling): ruling is Ruling & { readonly harm: string } {
  return !ruling.open && ruling.isUndecided === true && !ruling.limit;
}

/** Names and lanes cannot bear on the soundness of a diagram. */
export function rulingOptionsFor(
  edits: EditSet,
  isDiagram: boolean,
): { mayLoseSight: string[]; keepsSoundness: boolean } {
  return {
    mayLoseSight: edits.flatMap((edit) => (edit.kind === 'reassign' ? edit.step : [])),
    keepsSoundness: isDiagram && edits.every(({ kind }) => kind === 'disguise' || kind === 'reassign'),
  };
}
