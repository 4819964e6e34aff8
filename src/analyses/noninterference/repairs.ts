import type { Budget } from '../../base/budget.ts';
import { FlowNetwork } from '../../engine/graph/min-cut.ts';
import type { Level } from '../../models/process/element.ts';
import type { Net } from '../../models/net/net.ts';
import type { SafeNet } from './safe-net.ts';
import { Implications, labelledAs, type Labels, type Link, linksTo } from './implications.ts';
import type { Decided } from './triples.ts';
import { tightened } from './witness.ts';

/** A change of labels after which a secure completion exists. Elements are named by their ids. */
export interface Repair {
  kind: 'relabel' | 'downgrade';
  changes: { id: string; from: Level | 'free'; to: Level }[];
  /** The unlabelled tasks that must then be high. With these too, `check` passes. */
  implied: string[];
  /** False if a limit stopped the look for a smaller one of its kind. */
  isSmallest: boolean;
}

interface Candidate {
  readonly kind: Repair['kind'];
  readonly labels: Labels;
  /** Must hold every link that there is under these labels. */
  readonly implications: Implications;
  readonly isSmallest: boolean;
}

/** How many sets of downgraders to try beyond the minimum cut. */
const MAX_TRIALS = 60;

/**
 * The fewest given labels to turn round, and the fewest tasks to make downgraders, best first. Without `safe`, the
 * downgraders are those of a minimum cut. Fewer may do, since a downgrader in the run of a triple makes it inactive.
 */
export function* findRepairs(
  implications: Implications,
  labels: Labels,
  budget: Budget,
  safe?: SafeNet,
): Generator<Repair> {
  const relabelled = relabel(implications, labels, budget);
  const candidates: Candidate[] = [{ kind: 'relabel', labels: relabelled, implications, isSmallest: true }];
  const exposed = labels.includes('low') ? [...spreadUpToLow(implications, labels).keys()] : [];
  if (exposed.some((node) => implications.labelOf(node, labels) === 'low')) {
    const cut: Candidate = {
      kind: 'downgrade',
      labels: downgrade(implications, labels, exposed, budget),
      implications,
      isSmallest: false,
    };
    candidates.push(safe ? fewerDowngraders(safe, labels, cut) : cut);
  }
  const secrets = labelledAs(labels, 'high');
  const cost = ({ labels: mended }: Candidate): number => {
    const changes = mended.reduce((count, level, element) => count + Number(level !== labels[element]), 0);
    const lost = secrets.filter((element) => mended[element] !== 'high').length;
    // Giving up every secret is the last thing that a user wants to hear, and giving up fewer breaks a tie.
    return (lost === secrets.length ? labels.length : 0) + changes + lost / secrets.length;
  };
  for (const candidate of candidates.toSorted((a, b) => cost(a) - cost(b))) {
    const repair = rechecked(candidate, labels);
    if (repair) yield repair;
  }
}

/** The nodes that the high ones reach, up to the first low ones on each way. */
function spreadUpToLow(implications: Implications, labels: Labels): Map<number, Link | undefined> {
  const isLow = (node: number): boolean => implications.labelOf(node, labels) === 'low';
  return implications.spread(implications.nodesLabelled(labels, 'high'), labels, isLow);
}

/** The high side of a minimum cut is closed under the links, and as large as it can be. */
function relabel(implications: Implications, labels: Labels, budget: Budget): Labels {
  const { nodeCount } = implications;
  const [source, sink] = [nodeCount, nodeCount + 1];
  const network = new FlowNetwork(nodeCount + 2);
  // The transitions of a labelled gateway change together, through the node that has the number of their element.
  const representative = (node: number): number =>
    implications.labelOf(node, labels) ? (implications.elementOf(node) as number) : node;
  const reached = new Set(labelledAs(labels, 'high'));
  const labelled: number[] = [];
  reached.forEach((node) => {
    const level = implications.labelOf(node, labels);
    if (level) labelled.push(node);
    if (level === 'high') network.addArc(source, node, 1);
    if (level === 'low') network.addArc(node, sink, 1);
    const isGateway = level && !implications.isTask(node);
    const links = isGateway
      ? implications.nodesOf(node).flatMap((part) => implications.linksFrom(part))
      : implications.linksFrom(node);
    links.forEach((link) => {
      if (!implications.applies(link, labels)) return;
      const to = representative(link.to);
      network.addArc(node, to, Infinity);
      reached.add(to);
    });
  });
  const isLow = network.cut(source, sink, budget);
  const changed = [...labels];
  for (const element of labelled) changed[element] = isLow(element) ? 'low' : 'high';
  return changed;
}

/** A minimum cut through tasks, each split into an entrance and an exit. A high task is never offered. */
function downgrade(implications: Implications, labels: Labels, exposed: readonly number[], budget: Budget): Labels {
  const { nodeCount } = implications;
  const [source, sink] = [2 * nodeCount, 2 * nodeCount + 1];
  const network = new FlowNetwork(2 * nodeCount + 2);
  const isOffered = (node: number): boolean => {
    const level = implications.labelOf(node, labels);
    return level === 'low' || (level === undefined && implications.isTask(node));
  };
  for (const node of exposed) {
    const level = implications.labelOf(node, labels);
    // Among cuts of one size, the one that leaves the most given labels alone.
    network.addArc(node, nodeCount + node, isOffered(node) ? exposed.length + (level ? 2 : 1) : Infinity);
    if (level === 'high') network.addArc(source, node, Infinity);
    if (level === 'low') network.addArc(nodeCount + node, sink, Infinity);
    for (const link of level === 'low' ? [] : implications.linksFrom(node)) {
      if (implications.applies(link, labels)) network.addArc(nodeCount + node, link.to, Infinity);
    }
  }
  const isBeyond = network.cut(source, sink, budget);
  const changed = [...labels];
  for (const node of exposed) {
    if (!isBeyond(node) && isBeyond(nodeCount + node)) changed[implications.elementOf(node) as number] = 'downgrade';
  }
  return changed;
}

/** Any repair has a task on a given contradiction, or in the run between the two ends of one of its triples. Try each. */
function fewerDowngraders(safe: SafeNet, labels: Labels, cut: Candidate): Candidate {
  const { net } = safe;
  const size = cut.labels.filter((level, element) => level !== labels[element]).length;
  let layer = [labels];
  let trials = 0;
  for (let added = 0; added < size; added++) {
    const next = new Map<string, Labels>();
    for (const trial of layer) {
      if (++trials > MAX_TRIALS || safe.limit) return cut;
      const downgraders = new Set(labelledAs(trial, 'downgrade'));
      const { implications, links } = safe.settle(
        downgraders,
        (activity) => shortestContradiction(added === 0 ? cut.implications : new Implications(net, activity), trial),
        (found) => (found.links.length > 0 ? 0 : Infinity),
      );
      if (links.length === 0)
        return safe.isSettled ? { kind: 'downgrade', labels: trial, implications, isSmallest: true } : cut;
      const suspects = tasksInTheWay(safe, implications, links, downgraders).filter(
        (element) => trial[element] === 'low' || (!trial[element] && implications.isTask(element)),
      );
      for (const element of suspects) {
        const wider = trial.with(element, 'downgrade');
        next.set(labelledAs(wider, 'downgrade').join(), wider);
      }
    }
    layer = [...next.values()];
  }
  return { ...cut, isSmallest: true };
}

/** The links from a high node to a low one; none if there is no contradiction. */
function shortestContradiction(
  implications: Implications,
  labels: Labels,
): { implications: Implications; links: Link[] } {
  const reached = spreadUpToLow(implications, labels);
  const end = [...reached.keys()].find((node) => implications.labelOf(node, labels) === 'low');
  return { implications, links: end === undefined ? [] : linksTo(end, reached) };
}

function tasksInTheWay(
  safe: SafeNet,
  implications: Implications,
  links: readonly Link[],
  downgraders: ReadonlySet<number>,
): number[] {
  const { net } = safe;
  const elements = links.flatMap(({ to, triple }) => {
    const isReason = ({ triple: own, status }: Decided): boolean => status === 'active' && own.kind === 'conflict';
    const reason = triple ?? implications.triplesFrom(to).find(isReason)?.triple;
    if (!reason) return [];
    const { between } = tightened(net, reason, safe.witness([reason], downgraders));
    return [reason.lowElement, ...between.map((step) => net.transitions[step].element)];
  });
  return [...new Set(elements)];
}

function rechecked({ kind, labels, implications, isSmallest }: Candidate, given: Labels): Repair | undefined {
  const { net } = implications;
  const high = [...spreadUpToLow(implications, labels).keys()];
  if (high.some((node) => implications.labelOf(node, labels) === 'low')) return undefined;
  const implied = high.filter((node) => implications.isTask(node) && !labels[node]).toSorted((a, b) => a - b);
  return {
    kind,
    changes: changesBetween(net, given, labels),
    implied: implied.map((element) => net.elements[element].id),
    isSmallest,
  };
}

function changesBetween(net: Net, before: Labels, after: Labels): Repair['changes'] {
  const changes: Repair['changes'] = [];
  after.forEach((to, element) => {
    if (to && to !== before[element])
      changes.push({ id: net.elements[element].id, from: before[element] ?? 'free', to });
  });
  return changes;
}
