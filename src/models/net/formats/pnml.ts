import type { InputError } from '../../../base/problem.ts';
import type { Source } from '../../../base/source.ts';
import { offerNearest, quoted } from '../../../base/words.ts';
import { type Level, oneLine } from '../../element.ts';
import { childNamed, readXml, type XmlElement } from '../../xml.ts';
import { type Arc, type Net, weightOn } from '../net.ts';
import { duplicateId, NetBuilder } from './builder.ts';

const DECORATION: ReadonlySet<string> = new Set(['graphics', 'arcpath']);
const NODES: ReadonlySet<string> = new Set(['place', 'transition', 'referencePlace', 'referenceTransition']);
const HIGH_LEVEL: ReadonlySet<string> = new Set(['hlinitialMarking', 'hlinscription', 'colors', 'capacities']);
const LEVELS: readonly Level[] = ['high', 'low', 'downgrade'];

export interface PnmlReading {
  net: Net;
  /** What the file holds beyond a place/transition net, and how it was read. */
  notes: string[];
}

/** PNML as the standard has it, and as ProM, pm4py, WoPeD, PIPE, TAPAAL, SEPIA and the Petri Net API write it. */
export function readPnml(source: Source): PnmlReading {
  return new PnmlReader(source).read();
}

interface Node {
  readonly xml: XmlElement;
  /** Ids must be unique in a scope: one net of the file, or one WoPeD sub-process. */
  readonly scope: XmlElement;
  index: number;
}

class PnmlReader {
  readonly #source: Source;
  readonly #net: NetBuilder;
  readonly #nodes = new Map<string, Node>();
  readonly #arcs: XmlElement[] = [];
  readonly #subprocesses = new Set<string>();
  readonly #capacities = new Map<number, number>();
  readonly #notes = new Set<string>();
  #colour: string | undefined;

  constructor(source: Source) {
    this.#source = source;
    this.#net = new NetBuilder(source);
  }

  read(): PnmlReading {
    const root = readXml(this.#source, DECORATION);
    const holders = [root, ...root.children.filter(({ name }) => name === 'module')];
    const nets = holders.flatMap(({ children }) => children.filter(({ name }) => name === 'net'));
    if (nets.length === 0) {
      const remedy =
        root.name === 'definitions' ? 'It looks like BPMN: end its name in .bpmn.' : 'Export the model as PNML.';
      throw this.#error(root, 'net/empty', 'The file holds no <net>.', remedy);
    }
    if (nets.length > 1) this.#notes.add(`The file's ${nets.length} nets are read as one, running side by side.`);
    for (const net of nets) this.#collect(net, net, []);
    for (const arc of this.#arcs) this.#addArc(arc);
    if (this.#net.places.every(({ tokens }) => tokens === 0)) this.#notes.add('No place holds a token at the start.');
    return { net: this.#withCapacities(this.#net.build()), notes: [...this.#notes] };
  }

  #collect(container: XmlElement, scope: XmlElement, around: readonly string[]): void {
    const pages = container.children.filter(({ name }) => name === 'page');
    // WoPeD draws a sub-process as a transition, and gives its inside as a page of the same id that holds a net.
    for (const page of pages)
      if (childNamed(page, 'net')?.children.some(isTransition)) this.#subprocesses.add(this.#idOf(page));
    for (const xml of container.children) {
      if (xml.name === 'arc') this.#arcs.push(xml);
      else if (NODES.has(xml.name)) this.#addNode(xml, scope, around);
    }
    for (const page of pages) {
      const inner = childNamed(page, 'net');
      if (!inner) this.#collect(page, scope, around);
      else if (this.#subprocesses.has(this.#idOf(page))) {
        const id = this.#idOf(page);
        this.#collect(inner, inner, [...around, id, nameOf(this.#nodes.get(id)?.xml) || id]);
      }
    }
  }

  #addNode(xml: XmlElement, scope: XmlElement, around: readonly string[]): void {
    const id = this.#idOf(xml);
    const earlier = this.#nodes.get(id);
    const isBorderPlace =
      around.length > 0 && earlier?.scope !== scope && earlier?.xml.name === 'place' && xml.name === 'place';
    if (isBorderPlace) return;
    if (earlier) throw duplicateId(this.#source, id, earlier.xml.offset, xml.offset);
    const node = { xml, scope, index: -1 };
    this.#nodes.set(id, node);
    if (xml.name === 'place') node.index = this.#addPlace(xml, id);
    else if (isTransition(xml) && !this.#subprocesses.has(id)) node.index = this.#addTransition(xml, id, around);
  }

  #addPlace(xml: XmlElement, id: string): number {
    this.#refuseHighLevel(xml);
    const place = this.#net.addPlace(id, nameOf(xml) || id, xml.offset);
    const tokens = this.#count(childNamed(xml, 'initialMarking'), xml.attributes.initialMarking) ?? 0;
    this.#net.addTokens(place, tokens, xml.offset);
    const capacity = this.#count(childNamed(xml, 'capacity'));
    if (!capacity) return place;
    if (tokens > capacity) {
      throw this.#error(
        xml,
        'net/bad-number',
        `${quoted(id)} starts with more tokens than its capacity.`,
        'Raise the capacity.',
      );
    }
    this.#capacities.set(place, capacity);
    return place;
  }

  #addTransition(xml: XmlElement, id: string, around: readonly string[]): number {
    const extras = xml.children.filter(({ name }) => name === 'toolspecific');
    const facts = extras.flatMap(({ children }) => children);
    const isInvisible =
      xml.attributes.invisible === 'true' ||
      extras.some(({ attributes }) => attributes.activity === '$invisible$') ||
      facts.some(({ attributes, text }) => attributes.key === 'invisible' && text.trim().toLowerCase() === 'true');
    const operator = facts.find(({ name }) => name === 'operator')?.attributes.id;
    const own = extras.find(({ attributes }) => attributes.tool === 'Hushflow');
    if (xml.attributes.guard && xml.attributes.guard !== 'true')
      this.#notes.add('Data guards are ignored: any may hold.');
    if (valueOf(childNamed(xml, 'timed')) === 'true')
      this.#notes.add('Rates and priorities are ignored: any enabled transition may fire.');
    return this.#net.addTransition({
      id,
      name: nameOf(xml) || id,
      role: isInvisible ? 'routing' : 'task',
      offset: xml.offset,
      aliases: operator ? [...around, operator] : around,
      level: LEVELS.find((level) => level === own?.attributes.level),
    });
  }

  #addArc(xml: XmlElement): void {
    const typeLabel = childNamed(xml, 'type') ?? childNamed(xml, 'arctype');
    const type = xml.attributes.type ?? typeLabel?.attributes.value ?? valueOf(typeLabel);
    if (type && !/^(normal|regular)$/i.test(type)) {
      const message = `This is ${/^[aeiou]/i.test(type) ? 'an' : 'a'} ${type} arc, and only ordinary arcs are supported.`;
      throw this.#error(
        xml,
        'net/unsupported-arc',
        message,
        'Model it with ordinary arcs, such as a complement place.',
      );
    }
    this.#refuseHighLevel(xml);
    const [source, target] = [this.#endOf(xml, 'source'), this.#endOf(xml, 'target')];
    if (source.xml.name === target.xml.name) {
      const message = `The arc joins two ${source.xml.name}s.`;
      throw this.#error(xml, 'net/bad-arc', message, 'An arc must join a place and a transition.');
    }
    const weight = this.#count(childNamed(xml, 'inscription'), xml.attributes.weight) ?? 1;
    // The inside of a sub-process has its own arcs to the places at its border.
    if (source.index < 0 || target.index < 0) return;
    if (isTransition(target.xml)) this.#net.addArc(target.index, 'inputs', source.index, weight);
    else this.#net.addArc(source.index, 'outputs', target.index, weight);
  }

  #endOf(arc: XmlElement, end: 'source' | 'target'): Node {
    let [from, id] = [arc, arc.attributes[end] ?? ''];
    for (let hops = 0; hops <= this.#nodes.size; hops++) {
      const node = this.#nodes.get(id);
      if (!node) {
        const message = id ? `There is no place or transition ${quoted(id)}.` : `The ${from.name} has no ${end}.`;
        throw this.#error(
          from,
          'net/unknown-node',
          message,
          `Connect it or remove it. ${offerNearest(id, this.#nodes.keys())}`,
        );
      }
      if (!node.xml.name.startsWith('reference')) return node;
      [from, id] = [node.xml, node.xml.attributes.ref ?? ''];
    }
    throw this.#error(from, 'net/unknown-node', 'These references go round in a circle.', 'Point one at a real node.');
  }

  /** A number, or PIPE's list of colours and numbers, as long as the whole net uses one colour. */
  #count(label: XmlElement | undefined, attribute?: string): number | undefined {
    const text = valueOf(label) || attribute;
    if (!text) return undefined;
    const offset = label?.offset ?? 0;
    const parts = text.split(',').map((part) => part.trim());
    if (parts.length % 2 === 1 || /^\d+$/.test(parts[0])) return this.#net.count(text, offset);
    let count = 0;
    for (let index = 0; index < parts.length; index += 2) {
      const tokens = this.#net.count(parts[index + 1], offset);
      if (tokens > 0 && (this.#colour ??= parts[index]) !== parts[index]) throw this.#coloured(offset);
      count += tokens;
    }
    return count;
  }

  #refuseHighLevel(xml: XmlElement): void {
    const labels = xml.children.flatMap((child) => (child.name === 'toolspecific' ? [] : [child, ...child.children]));
    const found =
      labels.find(({ name }) => HIGH_LEVEL.has(name)) ??
      (xml.name === 'place' ? childNamed(childNamed(xml, 'type'), 'structure') : undefined);
    if (found) throw this.#coloured(found.offset);
  }

  #coloured(offset: number): InputError {
    const message = 'This net has coloured tokens, and only place/transition nets are supported.';
    return this.#source.errorAt(offset, 'net/coloured', message, 'Unfold it to a net with one place for each colour.');
  }

  /** A place with a capacity gets a partner that holds its free room. */
  #withCapacities(net: Net): Net {
    if (this.#capacities.size === 0) return net;
    const places = [...net.places];
    const roomOn = new Map<number, number>();
    for (const [place, capacity] of this.#capacities) {
      const { id, name, tokens, offset } = places[place];
      roomOn.set(
        place,
        places.push({ id: `${id}.room`, name: `room on ${name}`, tokens: capacity - tokens, offset }) - 1,
      );
    }
    const roomFor = (arcs: readonly Arc[], opposite: readonly Arc[]): Arc[] =>
      arcs.flatMap(({ place, weight }) => {
        const more = roomOn.has(place) ? weight - weightOn(opposite, place) : 0;
        return more > 0 ? [{ place: roomOn.get(place)!, weight: more }] : [];
      });
    const transitions = net.transitions.map((own) => ({
      ...own,
      inputs: [...own.inputs, ...roomFor(own.outputs, own.inputs)],
      outputs: [...own.outputs, ...roomFor(own.inputs, own.outputs)],
    }));
    return { ...net, places, transitions };
  }

  #idOf(xml: XmlElement): string {
    if (xml.attributes.id) return xml.attributes.id;
    throw this.#error(xml, 'net/missing-id', `This <${xml.name}> has no id.`, 'Give it an id attribute.');
  }

  #error(xml: XmlElement, code: string, message: string, remedy: string): InputError {
    return this.#source.errorAt(xml.offset, code, message, remedy);
  }
}

function isTransition({ name }: XmlElement): boolean {
  return name === 'transition';
}

function valueOf(label: XmlElement | undefined): string {
  return (childNamed(label, 'text') ?? childNamed(label, 'value') ?? label)?.text.trim() ?? '';
}

function nameOf(xml: XmlElement | undefined): string {
  return oneLine(valueOf(childNamed(xml, 'name')) || (xml?.attributes.name ?? ''));
}
