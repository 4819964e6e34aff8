import { closure, groupBy } from '../../base/collections.ts';
import type { Source } from '../../base/source.ts';
import { quoted } from '../../base/words.ts';
import type { UnreadPart } from '../bpmn-copy/builder.ts';
import { oneLine } from '../process/element.ts';
import { childNamed, type XmlElement } from '../xml/read.ts';

const CONNECTORS = ['and', 'or', 'xor'] as const;
const FLOW_KINDS = ['event', 'function', 'processInterface', ...CONNECTORS] as const;
const PARTIES = new Set(['participant', 'role']);
const OBJECTS = new Set(['dataField', 'object']);
const RESOURCES = new Set([...PARTIES, ...OBJECTS, 'application', 'range']);
const DESCRIPTIVE = new Set([
  'name',
  'description',
  'documentation',
  'toolInfo',
  'graphics',
  'syntaxInfo',
  'attribute',
]);
const OF_NODE = /^(toProcess|configurable(Function|Connector))$/;
const OF_CHAIN = /^(arc|relation|configuration(Requirement|Guideline|Order))$/;
const ATTRIBUTES = /^(id|defRef|IdBflow|xml(ns)?(:.*)?)$/;

export type Connector = (typeof CONNECTORS)[number];

export interface EpcNode {
  readonly xml: XmlElement;
  readonly id: string;
  readonly name: string;
  kind: (typeof FLOW_KINDS)[number];
  /** The id of the chain that refines a function, or that an interface leads to or comes from. */
  linksTo?: string;
  /** How a configurable function or connector is set; `open` if the file leaves that to be chosen. */
  readonly setting?: string;
  /** Set if interfaces lead to it. Each case that comes in then passes on by itself. */
  isEntered?: boolean;
  readonly before: EpcNode[];
  readonly after: EpcNode[];
  /** Arcs whose other end is missing, and the end of each that this node is. */
  readonly looseArcs: { readonly xml: XmlElement; readonly end: 'sourceRef' | 'targetRef' }[];
  readonly parties: EpcResource[];
  readonly reads: EpcResource[];
  readonly writes: EpcResource[];
  readonly unread: UnreadPart[];
}

/** An organisational unit, a role or an information object. Those of one name are the same. */
export interface EpcResource {
  readonly xml: XmlElement;
  readonly name: string;
}

export interface Chain {
  readonly xml: XmlElement;
  readonly id: string;
  readonly name: string;
  readonly nodes: EpcNode[];
  readonly unread: UnreadPart[];
}

export function isConnector(kind: string | undefined): kind is Connector {
  return CONNECTORS.includes(kind as Connector);
}

/** The chains of an EPML 1.1, 1.2 or 2.0 file, from all its directories. */
export function readChains(source: Source, root: XmlElement): Chain[] {
  const inside = (xml: XmlElement): XmlElement[] =>
    xml.children.flatMap((child) => (child.name === 'directory' ? inside(child) : child.name === 'epc' ? child : []));
  const definitions = childNamed(root, 'definitions')?.children ?? [];
  const definedNames = new Map(definitions.map((xml) => [xml.attributes.defId, nameIn(xml)]));
  const nameOf = (xml: XmlElement): string =>
    nameIn(xml) || (xml.attributes.defRef && definedNames.get(xml.attributes.defRef)) || '';
  const chains = inside(root).map((xml) => readChain(source, xml, nameOf));
  refuseAmbiguousLinks(source, chains);
  return chains;
}

function refuseAmbiguousLinks(source: Source, chains: readonly Chain[]): void {
  const byId = groupBy(chains, ({ id }) => id);
  for (const { linksTo } of chains.flatMap(({ nodes }) => nodes)) {
    const second = linksTo === undefined ? undefined : byId.get(linksTo)?.[1];
    if (!second) continue;
    const message = `Several chains have the id ${quoted(second.id)}, and a link names it.`;
    throw source.errorAt(second.xml.offset, 'epc/bad-id', message, 'Give each chain an epcId of its own.');
  }
}

function nameIn(xml: XmlElement): string {
  return oneLine(childNamed(xml, 'name')?.text ?? '');
}

/** The first drafts of EPML, which EPC Tools and ProM write, start these names with a capital. */
function attributeOf(xml: XmlElement | undefined, name: string): string {
  return (xml?.attributes[name] ?? xml?.attributes[name[0].toUpperCase() + name.slice(1)] ?? '').trim();
}

function readChain(source: Source, epc: XmlElement, nameOf: (xml: XmlElement) => string): Chain {
  const parts = new Map<string, XmlElement>();
  const nodes = new Map<XmlElement, EpcNode>();
  const unread: UnreadPart[] = [];
  for (const xml of epc.children) {
    const kind = FLOW_KINDS.find((own) => own === xml.name);
    if (!kind && !RESOURCES.has(xml.name)) {
      if (!DESCRIPTIVE.has(xml.name) && !OF_CHAIN.test(xml.name))
        unread.push({ xml, what: `the element <${xml.tag}>` });
      continue;
    }
    const id = xml.attributes.id?.trim() ?? '';
    if (!id || parts.has(id)) {
      const message = id ? `The id ${quoted(id)} is already taken in this chain.` : `This <${xml.name}> has no id.`;
      throw source.errorAt(xml.offset, 'epc/bad-id', message, 'Give each element an id of its own.');
    }
    parts.set(id, xml);
    if (kind) nodes.set(xml, readNode(xml, id, kind, nameOf(xml)));
  }

  const relations: [XmlElement, XmlElement, XmlElement][] = [];
  for (const xml of epc.children) {
    const links = (xml.name === 'arc' ? xml.children : [xml]).filter(({ name }) => /^(flow|relation)$/.test(name));
    if (xml.name === 'arc' && links.length === 0) unread.push({ xml, what: 'an arc with no <flow> or <relation>' });
    for (const link of links) {
      const { source: from = link.attributes.from, target: to = link.attributes.to } = link.attributes;
      const ends = [from, to].map((id) => parts.get(id?.trim() ?? ''));
      const [first, second] = ends.map((end) => end && nodes.get(end));
      if (first && second && link.name === 'flow') joinNodes(first, second);
      else if (first && second) first.unread.push({ xml, what: 'a relation between two steps of a chain' });
      else if (ends[0] && ends[1]) relations.push([link, ends[0], ends[1]]);
      else if (link.name === 'flow' && !ends[0] && !ends[1]) unread.push({ xml, what: 'an arc with neither end' });
      else if (link.name === 'flow') (first ?? second)?.looseArcs.push({ xml, end: first ? 'sourceRef' : 'targetRef' });
      else (first ?? second)?.unread.push({ xml, what: 'a relation to an element that is missing' });
    }
  }
  relate(relations, nodes, nameOf);
  const [id, name] = [attributeOf(epc, 'epcId'), oneLine(attributeOf(epc, 'name'))];
  return { xml: epc, id, name, nodes: configured([...nodes.values()]), unread };
}

export function joinNodes(from: EpcNode, to: EpcNode): void {
  from.after.push(to);
  to.before.push(from);
}

function readNode(xml: XmlElement, id: string, kind: EpcNode['kind'], name: string): EpcNode {
  const isConfigurable = xml.children.some((child) => child.name.startsWith('configurable'));
  const value = configurationOf(xml)?.attributes.value?.trim().toLowerCase();
  const unread = [
    ...xml.children
      .filter((child) => !DESCRIPTIVE.has(child.name) && !OF_NODE.test(child.name))
      .map((child) => ({ xml: child, what: `the element <${child.tag}>` })),
    ...Object.keys(xml.attributes)
      .filter((attribute) => !ATTRIBUTES.test(attribute))
      .map((attribute) => ({ xml, what: `the attribute ${attribute}` })),
  ];
  const allowed: readonly string[] = isConnector(kind) ? [...CONNECTORS, 'seq'] : ['on', 'off', 'opt'];
  if (value && !allowed.includes(value)) unread.push({ xml, what: `the configuration ${quoted(value)}` });
  const linksTo = attributeOf(childNamed(xml, 'toProcess'), 'linkToEpcId') || undefined;
  if (linksTo && kind !== 'function' && kind !== 'processInterface')
    unread.push({ xml, what: 'a link to a chain from an event or connector' });
  const setting = isConfigurable ? (value ?? 'open') : undefined;
  return {
    xml,
    id,
    name,
    kind,
    linksTo,
    setting,
    before: [],
    after: [],
    looseArcs: [],
    parties: [],
    reads: [],
    writes: [],
    unread,
  };
}

function configurationOf(xml: XmlElement): XmlElement | undefined {
  return childNamed(
    xml.children.find(({ name }) => name.startsWith('configurable')),
    'configuration',
  );
}

/** Without what only a branch that is configured away leads to. */
function configured(nodes: readonly EpcNode[]): EpcNode[] {
  const starts = nodes.filter(({ before }) => before.length === 0);
  const drawn = closure(starts, ({ after }) => after);
  nodes.forEach(configureConnector);
  const left = closure(starts, ({ after }) => after);
  const isKept = (node: EpcNode): boolean => left.has(node) || !drawn.has(node);
  for (const node of nodes)
    node.before.push(...node.before.splice(0).filter((from) => isKept(from) && from.after.includes(node)));
  return nodes.filter(isKept);
}

function configureConnector(node: EpcNode): void {
  if (!isConnector(node.kind)) return;
  if (isConnector(node.setting)) node.kind = node.setting;
  if (node.setting !== 'seq') return;
  const goto = configurationOf(node.xml)!.attributes.goto?.trim();
  node.kind = 'xor';
  if (node.after.length < 2) return;
  if (!node.after.some(({ id }) => id === goto))
    return void node.unread.push({ xml: node.xml, what: 'a configuration "seq" that names none of the branches' });
  for (const next of node.after.splice(0)) if (next.id === goto) node.after.push(next);
}

/** A range stands between a function and several resources, any of which it may use. */
function relate(
  relations: readonly (readonly [XmlElement, XmlElement, XmlElement])[],
  nodes: ReadonlyMap<XmlElement, EpcNode>,
  nameOf: (xml: XmlElement) => string,
): void {
  const usersOfRange = new Map<XmlElement, EpcNode[]>();
  for (const [, ...ends] of relations) {
    const range = ends.find(({ name }) => name === 'range');
    const users = ends.flatMap((end) => nodes.get(end) ?? []);
    if (range) usersOfRange.set(range, [...(usersOfRange.get(range) ?? []), ...users]);
  }
  for (const [link, from, to] of relations) {
    for (const [xml, other] of [
      [from, to],
      [to, from],
    ]) {
      const resource = { xml, name: nameOf(xml) || xml.attributes.id! };
      const stated = [link, xml].map(({ attributes }) => attributes.type?.toLowerCase());
      const use = stated.find((type) => type === 'input' || type === 'output');
      // Any other type, such as "uses", does not rule out reading, whichever way it points.
      const isRead = use ? use === 'input' : xml === from || stated.some(Boolean);
      const isWritten = use ? use === 'output' : xml === to;
      for (const node of usersOfRange.get(other) ?? (nodes.has(other) ? [nodes.get(other)!] : [])) {
        if (PARTIES.has(xml.name)) node.parties.push(resource);
        if (OBJECTS.has(xml.name) && isRead) node.reads.push(resource);
        if (OBJECTS.has(xml.name) && isWritten) node.writes.push(resource);
      }
    }
  }
}
