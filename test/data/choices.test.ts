import fc from 'fast-check';
import { expect, test } from 'vitest';
import { netBehaviour } from '../../src/analyses/behaviour/of-net.ts';
import { branchesOf, Choices } from '../../src/analyses/data/choices.ts';
import { casesOf, splitInto } from '../../src/analyses/data/split.ts';
import { Budget } from '../../src/base/budget.ts';
import { initialMarking } from '../../src/models/net/net.ts';
import { fire, isEnabled } from '../../src/models/net/token-game.ts';
import { catches, collaboration, emptyScope, flows, on, sub } from '../bpmn/draw.ts';
import { read } from '../bpmn/support.ts';
import { seeds } from '../opacity/block-models.ts';
import { nets, reachable, seeded } from '../support/nets.ts';

/** Two pools of blocks without loops. A join need not fit its split, and a message may be awaited or raced. */
function carelessModel({ below, chance }) {
  let count = 0;
  const [senders, receivers] = [[], []];
  const scope = (size, isSending) => {
    const { lines, special, fresh } = emptyScope(() => count++);
    const link = (from, to) => (lines.push(`${from} > ${to}`), to);
    const task = (list) => list[list.push(fresh('T')) - 1];
    const add = (from, left, kind = below(12)) => {
      if (left < 2) return link(from, left === 0 ? fresh('xor') : task(isSending ? senders : receivers));
      const first = 1 + below(left - 1);
      if (kind < 3) return add(add(from, first), left - first);
      if (kind === 3) return link(from, fresh('Sub', sub(...scope(left - 1, isSending))));
      const gateway = ['xor', 'xor', 'xor', 'xor', 'and', 'or', 'Slow', 'race'][kind - 4];
      const fitting = gateway === 'Slow' || gateway === 'race' ? 'xor' : gateway;
      const [split, join] = [link(from, fresh(gateway)), fresh(chance(75) ? fitting : ['xor', 'and', 'or'][below(3)])];
      const racing = (kind) => link(split, fresh('got', catches(kind)));
      const one = gateway === 'race' ? receivers[receivers.push(racing('message')) - 1] : split;
      const other = gateway === 'race' ? racing('once') : gateway === 'Slow' ? fresh('late', on(split, 'once')) : split;
      link(add(one, first), join);
      link(add(other, left - first - below(2)), chance(10) ? fresh('end') : join);
      return join;
    };
    link(link(add(fresh('start'), size), fresh('T')), fresh('end'));
    return [lines.join('; '), special];
  };
  const P = flows(...scope(2 + below(4), true));
  receivers.length = 0;
  const Q = flows(...scope(1 + below(3), false));
  const message = chance(60) ? `${senders[below(senders.length)]} > ${receivers[below(receivers.length)]}` : '';
  return read(collaboration({ P, Q }, message)).net;
}

/** For each way to finish, the elements that occur and count. Undefined if there are too many states. */
function outcomesOf(net, isAllowed, counts) {
  const known = new Map();
  const from = (marking) => {
    const key = marking.join();
    if (known.has(key) || known.size > 1500) return known.get(key) ?? [];
    const outcomes = new Set();
    known.set(key, outcomes);
    net.transitions.forEach((own, move) => {
      if (!isAllowed(move) || !isEnabled(own, marking)) return;
      const next = marking.slice();
      fire(own, next);
      const weight = !own.silent && counts(own.element) ? 16n ** BigInt(own.element) : 0n;
      for (const rest of from(next)) outcomes.add(rest + weight);
    });
    return outcomes.size > 0 ? outcomes : outcomes.add(0n);
  };
  const all = from(initialMarking(net));
  return known.size > 1500 ? undefined : [...all].map(String).sort();
}

test('the elements that a choice does not decide occur as often whichever branch it takes', () => {
  let spared = 0;
  const property = fc.property(seeds, (seed) => {
    const random = seeded(seed);
    const net = carelessModel(random);
    const branchings = [...net.elements.keys()]
      .filter((element) => /^(xor|or)/.test(net.elements[element].id))
      .map((element) => [element, branchesOf(net, new Set([element]), Infinity)])
      .filter(([, branches]) => branches.length > 1);
    if (branchings.length === 0 || net.approximations.length > 0) return;
    const [chooser, branches] = branchings[random.below(branchings.length)];
    const decided = new Choices(net).decidedBy(chooser);
    const counts = (element) => element !== chooser && !decided.has(element);
    const [first, ...others] = branches.map((own) =>
      outcomesOf(net, (move) => own.includes(move) || net.transitions[move].element !== chooser, counts),
    );
    for (const other of others) if (first && other) expect(other, net.elements[chooser].id).toEqual(first);
    spared += Number(decided.size < net.elements.length / 3);
  });
  fc.assert(property, { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 2) });
  expect(spared).toBeGreaterThan(20);
});

test('of the copies of a move, just the one for the places that are marked can fire', () =>
  fc.assert(
    fc.property(nets({ extended: true }), seeds, (net, seed) => {
      const markings = reachable(net);
      fc.pre(markings?.every((marking) => marking.every((tokens) => tokens < 2)) ?? false);
      const { chance } = seeded(seed);
      const asked = new Map(net.transitions.map((_, move) => [move, [...net.places.keys()].filter(() => chance(50))]));
      const sets = new Map([...asked].map(([move, places]) => [move, new Set(places)]));
      const { cases, space } = casesOf(netBehaviour({ net }), sets, new Set(), new Budget());
      const { transitions } = splitInto({ net }, cases).net;
      // The space that comes with the cases is that of the split net.
      for (let state = 0; state < space.firstEdge.length - 1; state++) {
        const marking = net.places.map((_, place) => space.tokens(state, place));
        const labels = space.labels.slice(space.firstEdge[state], space.firstEdge[state + 1]).sort();
        expect([...labels]).toEqual([...transitions.keys()].filter((at) => isEnabled(transitions[at], marking)));
      }
      for (const marking of markings) {
        const after = (own) => {
          const next = Int32Array.from(marking);
          return (fire(own, next), next.join());
        };
        const expected = net.transitions.flatMap((own, move) =>
          isEnabled(own, marking) ? `${move} ${asked.get(move).filter((place) => marking[place])} ${after(own)}` : [],
        );
        const found = transitions.flatMap((own, at) =>
          isEnabled(own, marking) ? `${cases[at].origin} ${cases[at].marked} ${after(own)}` : [],
        );
        expect(found).toEqual(expected);
      }
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 3) },
  ));
