import fc from 'fast-check';
import { isDead } from '../../src/analyses/behaviour/state-space.ts';
import { emptyScope, ends, model, on, sub } from '../bpmn/draw.ts';
import { read } from '../bpmn/support.ts';
import { netOf } from '../support/nets.ts';

export const seeds = fc.noBias(fc.noShrink(fc.nat()));

/** Nested blocks as a net, with partners, variables, early ends and a few stray arcs. */
export function blockNet({ below, chance }) {
  const [tokens, steps, routing] = [[1], [], []];
  const place = (count = 0) => tokens.push(count) - 1;
  const task = (inputs, outputs) => (routing.push(false), steps.push([inputs, outputs, [], []]));
  const route = (inputs, outputs) => (routing.push(true), steps.push([inputs, outputs, [], []]));
  const fresh = (from, size) => {
    const to = place();
    return (block(from, to, size), to);
  };
  const block = (from, to, size) => {
    if (size < 2) return chance(4) ? task([from], []) : (chance(85) ? task : route)([from], [to]);
    const first = 1 + below(size - 1);
    const halves = [first, size - first];
    const kind = below(12);
    if (kind < 3) return block(fresh(from, first), to, size - first);
    if (kind < 7) return halves.forEach((half) => block(from, to, half));
    const [a, b] = [place(), place()];
    if (kind < 10) {
      route([from], [a, b]);
      return route([fresh(a, first), fresh(b, size - first)], [to]);
    }
    if (kind === 10) {
      route([from], [a]);
      block(a, b, first);
      block(b, a, size - first);
      return route([b], [to]);
    }
    const [ready, started, reply, done] = [place(), place(), place(), place()];
    (chance(70) ? route : task)([place(1)], [ready]);
    task([from], [a, b]);
    task([b, ready], [started]);
    task([fresh(started, first)], [reply, done]);
    (chance(70) ? route : task)([done], []);
    task([a, reply], [to]);
  };
  fresh(0, 3 + below(7));
  const anyStep = () => steps[below(steps.length)];
  if (chance(20)) {
    const [unset, set] = [place(1), place()];
    const [writer, reader, value] = [anyStep(), anyStep(), chance(50) ? set : unset];
    writer[0].push(unset);
    writer[1].push(set);
    for (const side of [0, 1]) reader[side].push(value);
  }
  while (chance(25)) anyStep()[below(4)].push(below(tokens.length));
  return { net: netOf(tokens, steps, routing) };
}

/** Two block nets in a row, with stray inputs, outputs, inhibitors and resets between them, and room for the cone to be small. */
export function twoStages(random) {
  const { below, chance } = random;
  const [first, second] = [blockNet(random).net, blockNet(random).net];
  const shift = first.places.length;
  const stepsOf = ({ transitions }, by) =>
    transitions.map(({ inputs, outputs, inhibitors, resets }) =>
      [inputs, outputs, inhibitors]
        .map((arcs) => arcs.map(({ place }) => place))
        .concat([resets])
        .map((places) => places.map((place) => place + by)),
    );
  const [early, late] = [stepsOf(first, 0), stepsOf(second, shift)];
  const tokens = [...first.places, ...second.places].map((place, at) => (at === shift ? +chance(15) : place.tokens));
  // Place 1 is the exit of a block net.
  const link = [[1], [shift], [], []];
  while (chance(60)) late[below(late.length)][chance(70) ? 2 : below(4)].push(below(shift));
  while (chance(35)) early[below(early.length)][chance(50) ? 1 : below(4)].push(shift + below(second.places.length));
  const never = tokens.push(0) - 1;
  const steps = [...early, ...late, link, ...early.map(() => [[never], [], [], []])];
  const roles = [first, second].flatMap(({ elements }) => elements.map(({ role }) => role === 'routing'));
  return { net: netOf(tokens, steps, [...roles, ...steps.slice(roles.length).map(() => true)]) };
}

/** Inclusive blocks of every width that is translated in another way, with defaults, bare flows and stray flows. */
export function inclusiveModel({ below, chance }) {
  const lines = [];
  let count = 0;
  const branch = (from, arrow, to, depth) => {
    const name = count++;
    const kind = depth > 0 ? below(8) : 7;
    if (kind === 0) return lines.push(`${from} ${arrow} ${to}`);
    if (kind === 1) return lines.push(`${from} ${arrow} T${name} > U${name} > ${to}`);
    if (kind > 3) return lines.push(`${from} ${arrow} T${name} > ${to}`);
    lines.push(`${from} ${arrow} ${fork(kind === 2 ? 'xor' : 'or', 2, depth - 1, to)}`);
  };
  const fork = (kind, width, depth, to) => {
    const name = count++;
    const [split, join] = [`${kind}Split${name}`, `${chance(92) ? kind : 'and'}Join${name}`];
    const arrow = (at) => (at === 0 && chance(30) ? '*>' : chance(96) ? '?>' : '>');
    const isJoined = to !== 'end' || chance(80);
    for (let at = 0; at < width; at++) {
      // Bare flows keep a wide split small.
      if (at > 2) lines.push(`${split} ?> ${isJoined ? join : 'end'}`);
      else branch(split, arrow(at), isJoined ? join : 'end', width > 3 ? 0 : depth);
    }
    if (isJoined) lines.push(`${join} > ${to}`);
    return split;
  };
  const width = [2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 7, 9][below(12)];
  const last = chance(60) ? 'Last' : 'end';
  lines.push(`start > xorFirst > Skip > end; xorFirst > ${fork('or', width, 1, last)}`);
  if (last !== 'end') lines.push('Last > end');
  return read(model(lines.join('; ')));
}

/** Nested sub-processes with branches that end apart, get stuck, loop, terminate or are interrupted. */
export function subProcessModel({ below, chance }) {
  let count = 0;
  const scope = (size) => {
    const { lines, special, fresh } = emptyScope(() => count++);
    const link = (from, to) => (from && lines.push(`${from} > ${to}`), to);
    const add = (from, left) => {
      if (left < 2) return link(from, fresh('T'));
      const first = 1 + below(left - 1);
      const kind = below(10);
      if (kind < 2) return add(add(from, first), left - first);
      if (kind < 5) {
        const host = link(from, fresh('Sub', sub(...scope(left - 1))));
        if (chance(10)) link(fresh('late', on(host, 'timer')), fresh('T'));
        return chance(50) ? add(host, 1) : host;
      }
      const gateway = () => ['xor', 'and', 'and', 'or'][below(4)];
      const own = gateway();
      const split = link(from, fresh(own));
      const [a, b] = [add(split, first), add(split, left - first)];
      if (kind < 7) return (link(b, chance(15) ? fresh('stop', ends('terminate')) : fresh('end')), a);
      const join = link(a, link(b, fresh(chance(90) ? own : gateway())));
      if (own !== 'xor' || chance(70)) return join;
      const again = link(join, fresh('xor'));
      return (link(again, split), again);
    };
    link(add(fresh('start'), size), fresh('end'));
    return [lines.join('; '), special];
  };
  return read(model(...scope(4 + below(6))));
}

/** It sees some of the tasks, and now and then two of them look alike. */
export function observerOf({ moves, elements }, { below, chance }) {
  const texts = elements.map(({ id, role }) => role === 'task' && chance(45) && (chance(15) ? `alike${below(2)}` : id));
  const signs = ({ element, silent }) => (texts[element] && !silent ? [{ kind: 'label', text: texts[element] }] : []);
  const sight = new Map(moves.map((move, at) => [at, signs(move)]).filter(([, own]) => own.length > 0));
  return { name: '', sight, rules: [], places: [], noticesSilence: chance(75) };
}

/** From the definition: whether the finished cases that look like the witness have the secret. */
export function outcomesOf(space, { sight }, { moves }, { noticed, endsInSilence }) {
  const word = noticed.map(({ signs }) => signs[0].text);
  const found = new Map([['', [0, 0, false]]]);
  const outcomes = new Set();
  for (const [state, at, has] of found.values()) {
    if (isDead(space, state) && at === word.length) outcomes.add(has ? 'occurs' : 'does-not-occur');
    for (let edge = space.firstEdge[state]; edge < space.firstEdge[state + 1]; edge++) {
      const text = sight.get(space.labels[edge])?.[0].text;
      if (text && text !== word[at] && (at < word.length || endsInSilence)) continue;
      const next = [space.targets[edge], at + +(!!text && at < word.length), has || moves.includes(space.labels[edge])];
      found.set(next.join(), next);
    }
  }
  return [...outcomes];
}
