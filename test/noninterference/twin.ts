import { enabled, fired, reachable } from '../support/nets.ts';

// Noninterference straight from its definitions, on the list of all markings. `levels` are by transition.

/** No high step changes what low steps can do afterwards. */
export function isSecure(net, markings, levels) {
  const lows = net.transitions.filter((_, step) => levels[step] === 'low');
  const highs = net.transitions.filter((_, step) => levels[step] === 'high');
  const pairs = new Map();
  const add = (a, b) => pairs.set(`${a} ${b}`, [a, b]);
  for (const marking of markings)
    for (const high of highs) if (enabled(high, marking)) add(marking, fired(high, marking));
  for (const [a, b] of pairs.values()) {
    for (const low of lows) {
      if (enabled(low, a) !== enabled(low, b)) return false;
      if (enabled(low, a)) add(fired(low, a), fired(low, b));
    }
  }
  return true;
}

const weight = (arcs, place) => arcs.find((arc) => arc.place === place)?.weight ?? 0;
const fills = (step, place) => weight(step.outputs, place) > weight(step.inputs, place);

/** The active triples of a safe place/transition net, whatever is high or low. */
export function activeTriples(net, markings, levels) {
  const active = [];
  for (const [high, h] of net.transitions.entries()) {
    for (const place of net.places.keys()) {
      if (weight(h.outputs, place) === weight(h.inputs, place)) continue;
      const kind = fills(h, place) ? 'causal' : 'conflict';
      const steps = net.transitions.filter((step, index) => !fills(step, place) && levels[index] !== 'downgrade');
      const later = markings
        .filter((marking) => enabled(h, marking))
        .flatMap((marking) => reachable(net, { from: kind === 'causal' ? fired(h, marking) : marking, steps }));
      for (const [low, l] of net.transitions.entries()) {
        if (low !== high && weight(l.inputs, place) > 0 && later.some((marking) => enabled(l, marking)))
          active.push({ kind, place, high, low });
      }
    }
  }
  return active;
}

/** Applies the three rules for routing, and takes unlabelled tasks as low. */
export function completedLevels(net, labels, active) {
  const isTask = (step) => net.elements[step].role === 'task';
  const successors = (step) =>
    [...net.transitions.keys()].filter((next) =>
      net.transitions[step].outputs.some(({ place }) => weight(net.transitions[next].inputs, place) > 0),
    );
  const nextTasks = (step) => {
    const reached = new Set(successors(step));
    for (const next of reached) if (!isTask(next)) for (const further of successors(next)) reached.add(further);
    return [...reached].filter(isTask);
  };
  const levels = [...labels];
  const isOpen = (step) => !isTask(step) && !levels[step];
  for (const { kind, high } of active) {
    if (kind === 'conflict' && isOpen(high) && nextTasks(high).some((task) => labels[task] === 'high'))
      levels[high] = 'high';
  }
  for (let round = 0; round < levels.length; round++)
    for (const { high, low } of active) if (levels[high] === 'high' && isOpen(low)) levels[low] = 'high';
  return levels.map((level) => level ?? 'low');
}
