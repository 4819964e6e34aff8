import type { Detail, Finding } from '../../base/finding.ts';
import type { Source } from '../../base/source.ts';
import { quoted } from '../../base/words.ts';
import { someOf } from '../../models/process/element.ts';
import { elementOf, type Net } from '../../models/net/net.ts';
import { hasOwnPlaces, type ProcessModel } from '../../models/process/model.ts';
import { withValues } from '../readings/values.ts';
import type { NetFlow } from './flow.ts';
import type { Repair } from './repairs.ts';
import type { Decided } from './triples.ts';

export const LEVELS_IN_WORDS = { high: 'confidential', low: 'public', downgrade: 'downgrader' } as const;

/** Of a row in the table of triples, whose first cell is the status. */
const EMPHASIS = { active: ['telling'], inactive: ['quiet'], undecided: [] } as const;

/** Puts leaks, flows and repairs into the user's own names. */
export class Wording {
  protected readonly net: Net;
  protected readonly source: Source;
  readonly #model: ProcessModel;
  readonly #hasOwnPlaces: boolean;
  #nameById: Map<string, string> | undefined;

  constructor(model: ProcessModel, source: Source) {
    this.#model = model;
    this.net = model.net;
    this.source = source;
    this.#hasOwnPlaces = hasOwnPlaces(model);
  }

  leak(flow: NetFlow, isSafe: boolean): Finding {
    return this.#finding(
      flow,
      'violated',
      `noninterference/${flow.kind}`,
      `${this.#low(flow)} gives away that ${this.#high(flow)} ${this.#fact(flow)}`,
      [
        { role: 'run', label: 'what happened', steps: this.steps(flow.run) },
        { role: 'reason', label: 'why it leaks', text: this.#reason(flow, isSafe) },
      ],
    );
  }

  /** One link of a chain that forces a label. */
  flow(flow: NetFlow): Finding {
    return this.#finding(
      flow,
      'info',
      'label/flow',
      `If ${this.#high(flow)} is confidential, so is ${this.#low(flow)}`,
      [
        { role: 'reason', label: 'because', text: this.#reason(flow, true) },
        { role: 'run', label: 'in the run', steps: this.steps(flow.run) },
      ],
    );
  }

  repair({ changes, implied }: Repair): string {
    const words = { ...LEVELS_IN_WORDS, downgrade: 'as a downgrader' };
    const parts = (['downgrade', 'high', 'low'] as const).flatMap((level) => {
      const ids = [
        ...changes.filter(({ to }) => to === level).map(({ id }) => id),
        ...(level === 'high' ? implied : []),
      ];
      return ids.length > 0
        ? [`${this.names(ids)} ${level === 'downgrade' && ids.length > 1 ? 'as downgraders' : words[level]}`]
        : [];
    });
    return `label ${parts.join('; and ')}`;
  }

  /** The status of each potential triple. */
  triples(triples: readonly Decided[]): Detail {
    const net = this.net;
    const rows = triples.map(({ triple: { kind, place, highElement, lowElement }, status }) => [
      status,
      kind,
      net.elements[highElement].name,
      net.elements[lowElement].name,
      net.places[place].name,
    ]);
    const emphasis = triples.map(({ status }) => EMPHASIS[status]);
    return {
      header: ['status', 'kind', LEVELS_IN_WORDS.high, LEVELS_IN_WORDS.low, this.#hasOwnPlaces ? 'place' : 'at'],
      rows,
      emphasis,
    };
  }

  /** The tasks of a run. Routing is left out, unless the run ends with it. */
  steps(run: readonly number[]): string[] {
    const names: string[] = [];
    for (let index = 0; index < run.length; index++) {
      const { name, role } = elementOf(this.net, run[index]);
      const { silent, fails } = this.net.transitions[run[index]];
      if (fails) names.push(`${name} fails`);
      else if ((role === 'task' && !silent) || index === run.length - 1) names.push(name);
    }
    return names;
  }

  nameOf(id: string): string {
    return (this.#nameById ??= new Map(this.net.elements.map((element) => [element.id, element.name]))).get(id) ?? id;
  }

  names(ids: readonly string[]): string {
    return someOf(ids.map((id) => this.nameOf(id)));
  }

  #high({ origin }: NetFlow): string {
    return quoted(this.net.elements[origin].name);
  }

  #low({ triple }: NetFlow): string {
    return quoted(this.net.elements[triple.lowElement].name);
  }

  #finding(flow: NetFlow, verdict: Finding['verdict'], rule: string, title: string, details: Detail[]): Finding {
    const low = this.net.elements[flow.triple.lowElement];
    const elements = [this.net.elements[flow.origin].id];
    for (const element of flow.routing) elements.push(this.net.elements[element].id);
    elements.push(low.id);
    const position = this.source.positionAt(low.offset);
    return withValues({ verdict, rule, title, details, position, elements, firing: flow.run }, this.#model);
  }

  #fact({ kind, links }: NetFlow): string {
    const [{ triple: first }] = links;
    const fails = first && this.net.transitions[first.high].fails;
    if (kind === 'causal') return fails ? 'has failed' : 'has run';
    if (fails && first.kind === 'conflict') return 'does not fail';
    // The low task lies on another branch than the high one, or beside it on the same.
    return links.some(({ triple }) => triple?.kind === 'conflict') ? 'does not run in its place' : 'is chosen';
  }

  /** A modelling tool's id for a gateway without a name tells the reader nothing. */
  #through(routing: readonly number[]): string {
    const elements = routing.map((element) => this.net.elements[element]);
    const names = elements.filter(({ id, name }) => this.#hasOwnPlaces || name !== id).map(({ name }) => name);
    return names.length > 0 ? `, through ${someOf(names)}` : '';
  }

  #reason(flow: NetFlow, isSafe: boolean): string {
    const high = this.#high(flow);
    const low = this.#low(flow);
    const { kind, routing, triple, witness } = flow;
    const place = quoted(this.net.places[triple.place].name);
    const through = this.#through(routing);
    const read = flow.links.find((link) => link.triple && this.net.places[link.triple.place].holds)?.triple;
    if (read) {
      const [writer, reader] = [read.highElement, read.lowElement].map((own) => quoted(this.net.elements[own].name));
      const rest = reader === low ? '' : `, and ${low} depends on it`;
      return `${reader} reads ${quoted(this.net.places[read.place].name)}, which ${writer} wrote${rest}`;
    }
    if (triple.lowElement !== this.net.transitions[triple.low].element) {
      return `${high} decides whether ${low} hears the signal of ${quoted(elementOf(this.net, triple.low).name)}`;
    }
    if (routing.length > 0) {
      if (kind === 'causal') return `${low} follows ${high}${through}`;
      return `${high} and ${low} depend on the same choice${through}`;
    }
    if (!isSafe) {
      const last = this.steps(witness.before).at(-1);
      const change =
        kind === 'causal'
          ? `without ${high}`
          : `with ${high} ${last === undefined ? 'at the start' : `after ${quoted(last)}`}`;
      return `the same run ${change} cannot go on to ${low}${this.#hasOwnPlaces ? `, for lack of tokens on ${place}` : ''}`;
    }
    if (kind === 'causal')
      return this.#hasOwnPlaces ? `${high} puts the token on ${place} that ${low} needs` : `${low} waits for ${high}`;
    return this.#hasOwnPlaces
      ? `${high} could have taken the token on ${place} that ${low} needs`
      : `${high} could have run, and would have stopped ${low}`;
  }
}
