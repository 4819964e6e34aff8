import { type Finding, type Outcome, undecided, type Verdict } from '../base/finding.ts';
import { InputError, type Position } from '../base/problem.ts';
import { quoted } from '../base/words.ts';
import { NameIndex, Selectors } from '../models/selector.ts';
import type { Job } from './job.ts';
import type { Check } from './plan.ts';
import { blameFlag } from './spec/spec.ts';
import type { WaiverSpec } from './spec/waivers.ts';

/** A waiver of the spec file, with what it did in one model. */
export interface WaiverUse extends WaiverSpec, Position {
  file: string;
  /** Set if it names other models only. */
  isForOthers?: true;
  waives: Pick<Finding, 'rule' | 'title' | 'elements'>[];
}

/** Marks the findings that the spec file accepts. A check's verdict stays as it is: only the exit status changes. */
export class Waivers {
  readonly uses: WaiverUse[];
  readonly #job: Job;
  readonly #ids = new Map<string, ReadonlySet<string>>();

  constructor(job: Job) {
    const { spec, source } = job;
    const file = spec.source?.name ?? '';
    this.#job = job;
    this.uses = (spec.data.waivers ?? []).map((waiver, index) => {
      const error = spec.blame(['waivers', index])(
        'waiver/too-wide',
        'This waiver does not say what it waives.',
        'Give it a "rule", such as noninterference, or the name of a "check".',
      );
      if (waiver.rule === undefined && waiver.check === undefined) throw error;
      const { line = 1, column = 1 } = error.problem;
      const isForOthers = waiver.model !== undefined && !namesModel(waiver.model, source.name);
      return { ...waiver, file, line, column, ...(isForOthers && { isForOthers }), waives: [] };
    });
  }

  /** Gives the verdict that counts for the exit status, where `holds` stands for "nothing left to answer for". */
  apply(check: Check, outcome: Outcome): Verdict {
    if (outcome.verdict !== 'violated') return outcome.verdict;
    const { findings, unlisted } = outcome;
    const own = this.uses.filter(
      (use) => !use.isForOthers && (use.check === undefined || matches(use.check, [check.name])),
    );
    const violations = findings.filter(({ verdict }) => verdict === 'violated');
    for (const finding of violations) {
      const { rule, title, elements } = finding;
      for (const use of own.filter((candidate) => this.#covers(candidate, finding))) {
        finding.waived ??= use.reason;
        use.waives.push({ rule, title, elements });
      }
    }
    if (violations.length === 0 || violations.some(({ waived }) => waived === undefined)) return 'violated';
    const isWhole = own.some(({ rule, tasks, waives }) => waives.length > 0 && !rule?.includes('/') && !tasks?.length);
    if (unlisted !== undefined && !isWhole) {
      const reason = `${unlisted}; to accept whatever there is, waive the rule ${quoted(check.kind)} without tasks`;
      findings.push(...undecided('waiver/undecided', 'whether more lies behind the waived findings', reason).findings);
    }
    return findings.some(({ verdict }) => verdict === 'unknown') ? 'unknown' : 'holds';
  }

  #covers({ rule, tasks = [] }: WaiverUse, finding: Finding): boolean {
    if (rule !== undefined && !matches(rule, [finding.rule, finding.rule.split('/')[0]])) return false;
    return tasks.every((task) => finding.elements?.some((id) => id === task || this.#selected(task).has(id)));
  }

  /** A task that the model lacks is no error here: the waiver then matches nothing, and is reported. */
  #selected(selector: string): ReadonlySet<string> {
    const { model } = this.#job;
    const things = 'net' in model ? model.net : model.kind === 'automaton' ? model : undefined;
    try {
      if (things && !this.#ids.has(selector)) {
        const found = new Selectors(things).elements(selector, blameFlag('waiver'));
        this.#ids.set(selector, new Set(found.map((element) => things.elements[element].id)));
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#ids.set(selector, new Set());
    }
    return this.#ids.get(selector) ?? new Set();
  }
}

function matches(selector: string, names: readonly string[]): boolean {
  return new NameIndex(names.map((name) => ({ id: name, name }))).find(selector).length > 0;
}

/** By the end of its path, so that the folder in which the command runs does not matter. */
function namesModel(selector: string, path: string): boolean {
  const parts = path.split(/[\\/]/);
  return matches(selector.replace(/^\.\//, ''), [
    parts.slice(-selector.replace(/^\.\//, '').split('/').length).join('/'),
  ]);
}
