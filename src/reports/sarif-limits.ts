import type * as Sarif from 'sarif';
import { inertJson } from '../base/words.ts';

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;
/** GitHub refuses a file of over 10 MB when gzipped. Results shrink to a tenth or less. */
const MAX_BYTES = 50_000_000;
/** How far past a limit the pool may grow before it is sorted and cut back. */
const SLACK = 1.1;
/** Untouched pages cost nothing, and each copy briefly doubles the memory in use. */
const LEAP = 16;
const [ENCODER, DECODER] = [new TextEncoder(), new TextDecoder()];

/** Where a result lies in the store: as JSON without its code flows, and then what those are made from. */
interface Entry {
  readonly order: number;
  readonly weight: number;
  start: number;
  readonly briefBytes: number;
  sourceBytes: number;
  /** The size of the code flows once made. Null once they are cut. */
  flowBytes: number | null;
}

/** Holds as many results as code scanning takes. Code flows give way first, and then the results of least weight. */
export class ResultPool<Flows extends object> {
  /** How many results were left out, and how many lost their code flows. */
  readonly cut = { results: 0, flows: 0 };
  readonly #codeFlowsOf: (flows: Flows) => Sarif.CodeFlow[];
  /** One array for all. Strings, or an array for each, would fill a heap that grows by multiples. */
  #store = new Uint8Array(0);
  #used = 0;
  /** In the order in which they came. */
  #entries: Entry[] = [];
  #added = 0;
  #bytes = 0;
  /** The best result that was left out: none that is worse may stay. */
  #bar: Entry | undefined;

  /** Code flows are mostly boilerplate, so they are held in a shorter form. */
  constructor(codeFlowsOf: (flows: Flows) => Sarif.CodeFlow[]) {
    this.#codeFlowsOf = codeFlowsOf;
  }

  add(result: Sarif.Result, weight: number, flows?: Flows): void {
    const start = this.#used;
    const briefBytes = this.#append(result);
    const sourceBytes = flows ? this.#append(flows) : 0;
    const flowBytes = flows ? inertJson(this.#codeFlowsOf(flows)).length : 0;
    this.#entries.push({ order: this.#added++, weight, start, briefBytes, sourceBytes, flowBytes });
    this.#bytes += briefBytes + flowBytes;
    if (this.#entries.length > SLACK * MAX_RESULTS || this.#bytes > SLACK * MAX_BYTES) this.trim();
  }

  /** Each as JSON, in the order in which they came. Call `trim` first. */
  *results(): Generator<string> {
    for (const { start, briefBytes, sourceBytes } of this.#entries) {
      const text = this.#textAt(start, briefBytes);
      const codeFlows = sourceBytes > 0 && this.#codeFlowsOf(JSON.parse(this.#textAt(start + briefBytes, sourceBytes)));
      yield codeFlows ? `${text.slice(0, -1)},"codeFlows":${inertJson(codeFlows)}}` : text;
    }
  }

  trim(): void {
    const ranked = this.#entries.toSorted(byWeight);
    this.#entries = [];
    this.#bytes = 0;
    for (const entry of ranked) {
      const fits = this.#entries.length < MAX_RESULTS && this.#bytes + entry.briefBytes <= MAX_BYTES;
      if (this.#bar && byWeight(entry, this.#bar) > 0) break;
      if (!fits) {
        this.#bar = entry;
        break;
      }
      this.#entries.push(entry);
      this.#bytes += entry.briefBytes;
    }
    for (const entry of this.#entries) {
      if (!entry.flowBytes) continue;
      if (this.#bytes + entry.flowBytes <= MAX_BYTES) this.#bytes += entry.flowBytes;
      else [entry.sourceBytes, entry.flowBytes] = [0, null];
    }
    this.cut.results = this.#added - this.#entries.length;
    this.cut.flows = this.#entries.filter(({ flowBytes }) => flowBytes === null).length;
    this.#closeGaps();
  }

  #closeGaps(): void {
    this.#used = 0;
    for (const entry of this.#entries.sort((a, b) => a.order - b.order)) {
      const bytes = entry.briefBytes + entry.sourceBytes;
      this.#store.copyWithin(this.#used, entry.start, entry.start + bytes);
      entry.start = this.#used;
      this.#used += bytes;
    }
  }

  /** Gives the number of bytes. */
  #append(value: object): number {
    const text = inertJson(value);
    const most = this.#used + 3 * text.length;
    if (most > this.#store.length) {
      const held = this.#store.subarray(0, this.#used);
      this.#store = new Uint8Array(Math.min(LEAP * most, most + MAX_BYTES));
      this.#store.set(held);
    }
    const { written } = ENCODER.encodeInto(text, this.#store.subarray(this.#used));
    this.#used += written;
    return written;
  }

  #textAt(start: number, bytes: number): string {
    return DECODER.decode(this.#store.subarray(start, start + bytes));
  }
}

function byWeight(a: Entry, b: Entry): number {
  return b.weight - a.weight || a.order - b.order;
}
