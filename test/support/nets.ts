import fc from 'fast-check';

/** A net from `[inputs, outputs, inhibitors, resets]` for each transition. A place listed twice has weight 2. */
export function netOf(tokens, steps, routing = []) {
  const arcs = (places = []) =>
    [...new Set(places)].map((place) => ({ place, weight: places.filter((own) => own === place).length }));
  return {
    places: tokens.map((count, place) => ({ id: `p${place}`, name: `p${place}`, tokens: count, offset: 0 })),
    elements: steps.map((_, step) => ({
      id: `t${step}`,
      name: `t${step}`,
      role: routing[step] ? 'routing' : 'task',
      offset: 0,
      aliases: [],
    })),
    transitions: steps.map(([inputs, outputs, inhibitors, resets = []], element) => ({
      element,
      silent: false,
      inputs: arcs(inputs),
      outputs: arcs(outputs),
      inhibitors: arcs(inhibitors),
      resets: [...new Set(resets)],
    })),
    participants: [],
    messages: [],
    approximations: [],
  };
}

/** A small generator with a seed. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const below = (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 4) % count;
  };
  return { below, chance: (percent) => below(100) < percent };
}

/** Steps of a few state machines, some of them joint, so that most of these nets are safe and really concurrent. */
function randomNet(seed, { noise, extended, routing }) {
  const { below, chance } = seeded(seed);
  const [machines, size] = [1 + below(4), 2 + below(3)];
  const anyPlace = () => below(machines * size);
  const tokens = Array.from(
    { length: machines * size },
    (_, place) => Number(place % size === 0) + Number(chance(noise / 4)),
  );
  const steps = Array.from({ length: 2 + below(9) }, () => {
    const parts = [...new Set(Array.from({ length: chance(55) ? 1 : 2 + below(2) }, () => below(machines)))];
    const inputs = parts.map((part) => part * size + (chance(35) ? 0 : below(size)));
    const outputs = parts.filter(() => chance(92)).map((part) => part * size + below(size));
    if (chance(noise)) (chance(65) ? outputs : inputs).push(anyPlace());
    if (chance(noise / 8)) inputs.pop();
    const resets = extended && chance(25) ? [anyPlace(), anyPlace()] : [];
    if (resets.length > 0 && chance(25)) outputs.push(resets[0]);
    return [inputs, outputs, extended && chance(25) ? [anyPlace()] : [], resets];
  });
  return netOf(
    tokens,
    steps,
    steps.map(() => routing && chance(40)),
  );
}

/** `noise` is the percentage of steps with a stray arc; `extended` adds inhibitors and resets. */
export const nets = ({ noise = 8, extended = false, routing = false } = {}) =>
  fc.noBias(fc.noShrink(fc.nat())).map((seed) => randomNet(seed, { noise, extended, routing }));

// The twin of the engine: the firing rule and the reachable markings, straight from the definition.

export const enabled = ({ inputs, inhibitors }, marking) =>
  inputs.every(({ place, weight }) => marking[place] >= weight) &&
  inhibitors.every(({ place, weight }) => marking[place] < weight);

const weight = (arcs, place) => arcs.find((arc) => arc.place === place)?.weight ?? 0;

export const fired = ({ inputs, outputs, resets }, marking) =>
  marking.map(
    (tokens, place) => (resets.includes(place) ? 0 : tokens - weight(inputs, place)) + weight(outputs, place),
  );

/** Undefined if there are more than `limit`. */
export function reachable(
  net,
  { from = net.places.map(({ tokens }) => tokens), steps = net.transitions, limit = 400 } = {},
) {
  const seen = new Map([[from.join(), from]]);
  for (const marking of seen.values()) {
    for (const step of steps) {
      if (enabled(step, marking)) seen.set(fired(step, marking).join(), fired(step, marking));
    }
    if (seen.size > limit) return undefined;
  }
  return [...seen.values()];
}

export const isSafe = (markings) => markings.every((marking) => marking.every((tokens) => tokens < 2));

/** A split into parallel branches of tasks `bB_K`, and a join, in LoLA. `wordFor` gives each task's label. */
export function parallelProcess(branches, length, wordFor = () => '') {
  const place = (branch, position) => `p${branch}_${position}`;
  const all = (position) => Array.from({ length: branches }, (_, branch) => place(branch, position));
  const places = Array.from({ length: length + 1 }, (_, position) => all(position)).flat();
  const tasks = all(0).flatMap((_, branch) =>
    Array.from(
      { length },
      (_, at) =>
        `TRANSITION b${branch}_${at} ${wordFor(branch, at)} CONSUME ${place(branch, at)}; PRODUCE ${place(branch, at + 1)};`,
    ),
  );
  return [
    `PLACE start, end, ${places.join(', ')}; MARKING start;`,
    `TRANSITION split CONSUME start; PRODUCE ${all(0).join(', ')};`,
    ...tasks,
    `TRANSITION join CONSUME ${all(length).join(', ')}; PRODUCE end;`,
  ].join('\n');
}

/** Adds Anica's words to the text of a LoLA file. */
export const withWords = (lola, isHigh) =>
  lola.replace(/^TRANSITION (\S+)/gm, (line, id) => `${line} ${isHigh(id) ? 'HIGH' : 'LOW'}`);
