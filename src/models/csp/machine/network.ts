import { NO_LABEL, type Successors } from '../../../engine/system.ts';
import type { Process } from '../values/process.ts';
import { Behaviour, TAU } from './behaviour.ts';
import type { Semantics } from './semantics.ts';
import { loopingRules } from './silent-loops.ts';
import { CLOSED, Tables } from './tables.ts';

/** For each slot, the version of its leaf that its agenda was made for, and where the agenda's parts stand. */
const [VERSION, SILENT, VISIBLE, END, STRIDE] = [0, 1, 2, 3, 4];
const ENTRY_BYTES = 12;

/** A parallel composition over packed states: each leaf has a bit field, and a label is a rule. */
export class Network extends Behaviour {
  readonly width: number;
  readonly tables: Tables;
  readonly #semantics: Semantics;
  // By leaf.
  readonly #word: Int32Array;
  readonly #shift: Int32Array;
  readonly #mask: Int32Array;
  readonly #base: Int32Array;
  readonly #slots: Int32Array;
  /** The edges of the rule that is firing, by its ports: the first of each, and those now chosen. */
  readonly #firsts: Int32Array;
  readonly #chosen: Int32Array;
  readonly #rows: number[] = [];
  /** Pairs of a rule and an edge of its anchor, for each slot: silent rules first. */
  readonly #agenda: number[] = [];
  /** By rule, one bit for each of its leaves, folded into a word. */
  readonly #footprints: number[] = [];
  #unresolved: number[] = [];
  #mayDiverge: boolean | undefined;

  constructor(process: Process, semantics: Semantics) {
    super();
    this.tables = new Tables(process, semantics);
    this.#semantics = semantics;
    const { leaves } = this.tables;
    const list = (): Int32Array => new Int32Array(leaves.length);
    [this.#word, this.#shift, this.#mask, this.#slots] = [list(), list(), list(), list()];
    [this.#firsts, this.#chosen] = [list(), list()];
    this.#base = Int32Array.from(leaves, ({ base }) => base);
    let [word, used] = [0, 0];
    leaves.forEach(({ size }, leaf) => {
      const bits = size === undefined ? 28 : 32 - Math.clz32(size - 1);
      if (used + bits > 32) [word, used] = [word + 1, 0];
      this.#word[leaf] = word;
      this.#shift[leaf] = used % 32;
      this.#mask[leaf] = 2 ** bits - 1;
      used += bits;
    });
    this.width = word + 1;
  }

  get isFinite(): boolean {
    return this.tables.leaves.every(({ size }) => size !== undefined);
  }

  override get mayDiverge(): boolean {
    return (this.#mayDiverge ??= !this.isFinite || loopingRules(this.tables).length > 0);
  }

  override eventOf(label: number): number {
    return this.tables.ruleEvent[label];
  }

  start(into: Successors): void {
    into.push(NO_LABEL, new Int32Array(this.width), 0);
  }

  slotOf(states: Int32Array, at: number, leaf: number): number {
    return this.#base[leaf] + ((states[at + this.#word[leaf]] >>> this.#shift[leaf]) & this.#mask[leaf]);
  }

  put(states: Int32Array, at: number, leaf: number, slot: number): void {
    const word = at + this.#word[leaf];
    const shift = this.#shift[leaf];
    states[word] = (states[word] & ~(this.#mask[leaf] << shift)) | ((slot - this.#base[leaf]) << shift);
  }

  expand(states: Int32Array, at: number, into: Successors, via = NO_LABEL): void {
    this.#successors(states, at, into, via, END, Infinity);
  }

  override expandSilent(states: Int32Array, at: number, into: Successors, enough = Infinity): void {
    this.#successors(states, at, into, NO_LABEL, VISIBLE, into.count + enough);
  }

  /**
   * Successors are listed by the leaves of their anchors. So after `via`, a rule of an earlier leaf that shares no leaf with
   * it leads where the two lead the other way round, which breadth-first order has seen: sleep sets of depth one.
   */
  #successors(states: Int32Array, at: number, into: Successors, via: number, part: number, limit: number): void {
    const { count, skipped } = into;
    this.#prepare(states, at);
    const { tables } = this;
    const { firstPort, rulePorts, portLeaf } = tables;
    const slots = this.#slots;
    const rows = this.#rows;
    const agenda = this.#agenda;
    const firsts = this.#firsts;
    const footprints = this.#footprints;
    const sleepers = via === NO_LABEL ? 0 : portLeaf[rulePorts[firstPort[via]]];
    const disturbed = via === NO_LABEL ? 0 : footprints[via];
    for (let leaf = 0; leaf < slots.length && into.count < limit; leaf++) {
      const row = slots[leaf] * STRIDE;
      for (let entry = rows[row + SILENT], last = rows[row + part]; entry < last && into.count < limit; entry += 2) {
        const rule = agenda[entry];
        const first = firstPort[rule];
        const size = firstPort[rule + 1] - first;
        let ready = 1;
        for (; ready < size; ready++) {
          const port = rulePorts[first + ready];
          if ((firsts[ready] = tables.find(slots[portLeaf[port]], port)) < 0) break;
        }
        if (ready < size) continue;
        firsts[0] = agenda[entry + 1];
        if (leaf < sleepers && (footprints[rule] & disturbed) === 0) into.skipped += this.#ways(size);
        else this.#fire(states, at, into, rule, size);
      }
    }
    if (this.#unresolved.length === 0) return;
    // Resolving may use this very network, so it waits until here.
    const unresolved = this.#unresolved;
    this.#unresolved = [];
    for (const edge of unresolved) tables.resolve(edge);
    [into.count, into.skipped] = [count, skipped];
    this.#successors(states, at, into, via, part, limit);
  }

  /** Whether the edge after this one has the same source and port. */
  #hasTwin(edge: number): boolean {
    const { edgePort, portLeaf, endEdge } = this.tables;
    const port = edgePort[edge];
    return edge + 1 < endEdge[this.#slots[portLeaf[port]]] && edgePort[edge + 1] === port;
  }

  #ways(size: number): number {
    let ways = 1;
    for (let index = 1; index < size; index++) {
      let edge = this.#firsts[index];
      while (this.#hasTwin(edge)) edge++;
      ways *= 1 + edge - this.#firsts[index];
    }
    return ways;
  }

  /** Appends a successor for each choice of edges by the partners' ports. */
  #fire(states: Int32Array, at: number, into: Successors, rule: number, size: number): void {
    const { edgePort, edgeTarget, portLeaf } = this.tables;
    const firsts = this.#firsts;
    const chosen = this.#chosen;
    for (let index = 0; index < size; index++) chosen[index] = firsts[index];
    for (let turned = 0; turned < size;) {
      const to = into.push(rule, states, at);
      const { words } = into;
      for (let index = 0; index < size; index++) {
        const edge = chosen[index];
        if (edgeTarget[edge] < 0) this.#unresolved.push(edge);
        else this.put(words, to, portLeaf[edgePort[edge]], edgeTarget[edge]);
      }
      for (turned = 1; turned < size && !this.#hasTwin(chosen[turned]); turned++) chosen[turned] = firsts[turned];
      if (turned === size) return;
      chosen[turned]++;
      if ((into.count & 0xffff) === 0) this.#semantics.budget.countStates(into.count);
    }
  }

  /** Unpacks the state into `#slots`, each with an agenda that is up to date. */
  #prepare(states: Int32Array, at: number): void {
    const slots = this.#slots;
    const rows = this.#rows;
    const { versions } = this.tables;
    let isReady = true;
    for (let leaf = 0; leaf < slots.length; leaf++) {
      const row = (slots[leaf] = this.slotOf(states, at, leaf)) * STRIDE;
      if (row >= rows.length || rows[row + VERSION] !== versions[leaf]) isReady = false;
    }
    if (isReady) return;
    for (let leaf = 0; leaf < slots.length; leaf++) {
      const slot = this.slotOf(states, at, leaf);
      if (this.tables.firstEdge[slot] === CLOSED) this.tables.open(leaf, slot);
    }
    for (let leaf = 0; leaf < slots.length; leaf++) this.#plan(leaf, (slots[leaf] = this.slotOf(states, at, leaf)));
    for (let rule = this.#footprints.length; rule < this.tables.ruleEvent.length; rule++) {
      const leaves = this.tables.portsOf(rule).map((port) => this.tables.portLeaf[port]);
      this.#footprints.push(leaves.reduce((bits, leaf) => bits | (1 << (leaf % 30)), 0));
    }
  }

  #plan(leaf: number, slot: number): void {
    const { firstEdge, endEdge, edgePort, anchored, ruleEvent, versions } = this.tables;
    const [rows, agenda, row] = [this.#rows, this.#agenda, slot * STRIDE];
    while (rows.length < row + STRIDE) rows.push(0);
    if (rows[row + VERSION] === versions[leaf]) return;
    rows[row + VERSION] = versions[leaf];
    for (const part of [SILENT, VISIBLE]) {
      rows[row + part] = agenda.length;
      for (let edge = firstEdge[slot]; edge < endEdge[slot]; edge++) {
        for (const rule of anchored[edgePort[edge]])
          if (ruleEvent[rule] <= TAU === (part === SILENT)) agenda.push(rule, edge);
      }
    }
    rows[row + END] = agenda.length;
    this.#semantics.budget.countBytes(ENTRY_BYTES * (agenda.length - rows[row + SILENT]));
  }
}
