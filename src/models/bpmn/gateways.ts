import { combined, holdsToken, type Spot, type Way } from './builder.ts';
import { cached, closure, described, type Flow, interrupts, type Node, refuse } from './tree.ts';
import { subsets, type Wiring } from './wiring.ts';

/** Above this many flows, an inclusive join takes its tokens one by one instead of in one step. */
const MAX_JOINT_INPUTS = 8;

export function isWideJoin({ part, incoming }: Node): boolean {
  return part.kind === 'inclusive' && incoming.length > MAX_JOINT_INPUTS;
}

export function translateGateway(wiring: Wiring, node: Node): void {
  const { part, incoming } = node;
  let ways = wiring.waysIn(node);
  if (incoming.length > 1) {
    if (part.kind === 'parallel') ways = [[{ takes: incoming.map(wiring.on) }]];
    else if (part.kind === 'inclusive') ways = isWideJoin(node) ? joinInTurn(wiring, node) : joinAtOnce(wiring, node);
    else if (part.kind === 'complex') {
      const message = `The complex gateway ${described(node)} joins flows by a rule of its own, which has no meaning without data.`;
      throw refuse(node, 'bpmn/unsupported', message, 'Use an exclusive, parallel or inclusive gateway.');
    }
  }
  wiring.pass(node, combined(ways, wiring.receiving(node), wiring.sending(node)));
}

/** A token of the scope, with the flows into a join that it can reach, by their place among them. */
interface Upstream {
  readonly spot: Spot;
  readonly reaches: readonly number[];
  /** Those that the token itself can reach, not a further one that a non-interrupting event makes. */
  readonly movesTo: readonly number[];
}

/** The standard's rule: it waits for each token that can reach an empty flow into it, and no marked one. */
function joinAtOnce(wiring: Wiring, join: Node): Way[] {
  const upstream = cached((node: Node) => upstreamOf(wiring, node));
  return subsets([...join.incoming.keys()]).map((marked) => {
    const isMarked = (input: number): boolean => marked.includes(input);
    const absent = (): Spot[] =>
      upstream(join)
        .filter(({ reaches, movesTo }) => !reaches.every(isMarked) && !movesTo.some(isMarked))
        .map(({ spot }) => spot);
    return [{ takes: marked.map((input) => wiring.on(join.incoming[input])), absent }];
  });
}

/** Goes along the flows, taking a token from each, or passing it by if no token is bound for it. */
function joinInTurn(wiring: Wiring, join: Node): Way[] {
  const upstream = cached((node: Node) => upstreamOf(wiring, node));
  const count = join.incoming.length;
  const boundFor = (isWanted: (input: number) => boolean) => (): Spot[] =>
    upstream(join)
      .filter(({ reaches, movesTo }) => movesTo.length < count && reaches.some(isWanted))
      .map(({ spot }) => spot);
  const after = join.incoming.map(() => wiring.spotAt(join, 'busy'));
  join.incoming.forEach((flow, input) => {
    const taking = { takes: [wiring.on(flow)], gives: [after[input]] };
    wiring.silently(join, [[taking, { absent: boundFor((other) => other < input) }, { absent: () => after }]]);
    if (input === 0) return;
    const passing = { absent: boundFor((other) => other === input), gives: [after[input]] };
    wiring.silently(join, combined([[{ takes: [after[input - 1]] }]], [[taking], [passing]]));
  });
  return [[{ takes: [after[count - 1]] }]];
}

function upstreamOf(wiring: Wiring, join: Node): Upstream[] {
  const inputsFrom = (follows: (boundary: Node) => boolean): ((spot: Spot) => number[]) => {
    const before = (item: Node | Flow): (Node | Flow)[] => {
      if ('source' in item) return item.source === join ? [] : [item.source];
      return item.host ? (follows(item) ? [item.host] : []) : item.incoming;
    };
    const regions = join.incoming.map((flow) => closure<Node | Flow>([flow], before));
    return ({ at }) =>
      [...regions.keys()].filter((input) =>
        'part' in at ? regions[input].has(at) : at.some((flow) => regions[input].has(flow)),
      );
  };
  const [reaches, movesTo] = [inputsFrom(() => true), inputsFrom(interrupts)];
  return wiring
    .spotsIn(join.scope)
    .filter(holdsToken)
    .map((spot) => ({ spot, reaches: reaches(spot), movesTo: movesTo(spot) }))
    .filter((token) => token.reaches.length > 0);
}
