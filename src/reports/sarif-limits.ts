import type * as Sarif from 'sarif';
import { inertJson } from '../base/words.ts';

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;
/** GitHub refuses a file of over 10 MB when gzipped. Results shrink to a tenth or less. */
const MAX_BYTES = 50_000_000;
/** How far past a limit the pool may grow before it is sorted and cut back. */
const SLACK = 1.1;
const LINE_FEED = 10;
const [ENCODER, DECODER] = [new TextEncoder(), new TextDecoder()];

/** Kept as bytes of JSON. As strings they could take twice the room, in a heap that grows by multiples. */
interface Entry {
  readonly order: number;
  readonly weight: number;
  /** The result without its code flows, and then what those are made from. Each array costs some hundred bytes itself. */
  held: Uint8Array;
  readonly briefBytes: number;
  /** The size of the code flows once made. Null once they are cut. */
  flowBytes: number | null;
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
    const held = ENCODER.encode(`${inertJson(result)}\n${flows ? inertJson(flows) : ''}`);
    const briefBytes = held.indexOf(LINE_FEED);
    const flowBytes = flows ? inertJson(this.#codeFlowsOf(flows)).length : 0;
    this.#entries.push({ order: this.#added++, weight, held, briefBytes, flowBytes });
    this.#bytes += briefBytes + flowBytes;
    if (this.#entries.length > SLACK * MAX_RESULTS || this.#bytes > SLACK * MAX_BYTES) this.trim();
  }

  /** Each as JSON, in the order in which they came. Call `trim` first. */
  *results(): Generator<string> {
    for (const { held } of this.#entries.toSorted((a, b) => a.order - b.order)) {
      const [text, flows] = DECODER.decode(held).split('\n');
      const codeFlows = flows && this.#codeFlowsOf(JSON.parse(flows));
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
      else [entry.held, entry.flowBytes] = [entry.held.slice(0, entry.briefBytes), null];
    }
    this.cut.results = this.#added - this.#entries.length;
    this.cut.flows = this.#entries.filter(({ flowBytes }) => flowBytes === null).length;
  }
}

function byWeight(a: Entry, b: Entry): number {
  return b.weight - a.weight || a.order - b.order;
}
