import type { Case } from '../../models/log/intake.ts';
import type { LabelTrace } from './trace.ts';

/** The distinct traces of a log. Each is aligned once, however many cases have it. */
export class Variants {
  /** By label, the id of its task or, after the tasks, the activity that the model lacks. */
  readonly names: string[];
  readonly taskCount: number;
  readonly traces: LabelTrace[] = [];
  /** The labels that some case has. */
  readonly seen = new Set<number>();
  /** The events in all the traces. */
  size = 0;
  readonly #tasks: ReadonlyMap<string, number>;
  readonly #others = new Map<string, number>();
  readonly #numbers = new Map<string, number>();

  constructor(tasks: readonly string[]) {
    this.names = [...tasks];
    this.taskCount = tasks.length;
    this.#tasks = new Map(tasks.map((id, label) => [id, label]));
  }

  labelOf(task: string): number {
    return this.#tasks.get(task)!;
  }

  /** Gives the number of the case's trace. */
  add({ events, isCertain, isRunning }: Case): number {
    // `map` gives another kind of array once it is optimised, and all that reads these would be compiled again.
    const labels: number[] = [];
    for (const { act } of events)
      labels.push(act.task === undefined ? this.#other(act.activity) : this.labelOf(act.task));
    const loose = isCertain
      ? undefined
      : events.map(({ act, earliest, latest }) => ({ earliest, latest, isOptional: act.stage !== 'complete' }));
    const key = `${labels.join()} ${isRunning} ${loose?.map(Object.values).join()}`;
    let number = this.#numbers.get(key);
    if (number !== undefined) return number;
    this.#numbers.set(key, (number = this.traces.push({ labels, loose, isRunning }) - 1));
    for (const label of labels) this.seen.add(label);
    this.size += labels.length;
    return number;
  }

  #other(activity: string): number {
    if (!this.#others.has(activity)) this.#others.set(activity, this.names.push(activity) - 1);
    return this.#others.get(activity)!;
  }
}
