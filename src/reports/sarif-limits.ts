import type * as Sarif from 'sarif';
import { inertJson } from '../base/words.ts';

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;
/** GitHub refuses a file of over 10 MB when gzipped. Results shrink to a tenth or less. */
const MAX_BYTES = 50_000_000;
/** How far past a limit the pool may grow before it is sorted and cut back. */
const SLACK = 1.1;
const [ENCODER, DECODER] = [new TextEncoder(), new TextDecoder()];

/** Kept as bytes of JSON. As strings they could take twice the room, in a heap that grows by multiples. */
interface Entry {
  readonly order: number;
  readonly weight: number;
  /** The result without its code flows. */
  readonly brief: Uint8Array;
  /** What those are made from, and their size once made. Null once they are cut. */
  flows?: { readonly source: Uint8Array; readonly bytes: number } | null;
}

/** Holds as many results as code scanning takes. Code flows give way first, and then the results of least weight. */
export class ResultPool<Flows extends object> {
  /** How many results were left out, and how many lost their code flows. */
  readonly cut = { results: 0, flows: 0 };
  readonly #codeFlowsOf: (flows: Flows) => Sarif.CodeFlow[];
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
    const held = flows && { source: encoded(flows), bytes: inertJson(this.#codeFlowsOf(flows)).length };
    const entry = { order: this.#added++, weight, brief: encoded(result), flows: held };
    this.#entries.push(entry);
    this.#bytes += entry.brief.length + (held?.bytes ?? 0);
    if (this.#entries.length > SLACK * MAX_RESULTS || this.#bytes > SLACK * MAX_BYTES) this.trim();
  }

  /** Each as JSON, in the order in which they came. Call `trim` first. */
  *results(): Generator<string> {
    for (const { brief, flows } of this.#entries.toSorted((a, b) => a.order - b.order)) {
      const text = DECODER.decode(brief);
      const codeFlows = flows && this.#codeFlowsOf(JSON.parse(DECODER.decode(flows.source)));
      yield codeFlows ? `${text.slice(0, -1)},"codeFlows":${inertJson(codeFlows)}}` : text;
    }
  }

  trim(): void {
    const ranked = this.#entries.toSorted(byWeight);
    this.#entries = [];
    this.#bytes = 0;
    for (const entry of ranked) {
      const fits = this.#entries.length < MAX_RESULTS && this.#bytes + entry.brief.length <= MAX_BYTES;
      if (this.#bar && byWeight(entry, this.#bar) > 0) break;
      if (!fits) {
        this.#bar = entry;
        break;
      }
      this.#entries.push(entry);
      this.#bytes += entry.brief.length;
    }
    for (const entry of this.#entries) {
      if (!entry.flows) continue;
      if (this.#bytes + entry.flows.bytes <= MAX_BYTES) this.#bytes += entry.flows.bytes;
      else entry.flows = null;
    }
    this.cut.results = this.#added - this.#entries.length;
    this.cut.flows = this.#entries.filter(({ flows }) => flows === null).length;
  }
}

function encoded(value: object): Uint8Array {
  return ENCODER.encode(inertJson(value));
}

function byWeight(a: Entry, b: Entry): number {
  return b.weight - a.weight || a.order - b.order;
}
