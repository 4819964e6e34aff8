import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ENDINGS, MAX_REPEATS, missingWord, runsOfNet, runsOfTwin, startingIn } from './language.ts';
import { features, plans, sketchOf, xmlOf } from './sketch.ts';
import { read } from './support.ts';
import { Twin } from './twin.ts';

const STATES = 300;

/** How the net breaks what its approximations promise. With none, that is any difference from the twin. */
function breachOf(model, twin) {
  const { approximations, elements, transitions } = model.net;
  const starting = startingIn(model.net);
  // The net starts the parallel instances of a plain task one after another.
  const isInTurn = (id) => twin.nodes.get(id)?.multi?.isSequential === false;
  const shown = new Set([...starting].filter((id) => !twin.listening.has(id) && !isInTurn(id)));
  const [net, file] = [runsOfNet(model, twin.tasks, shown, STATES), runsOfTwin(twin, shown, STATES)];
  const adding = approximations.filter(({ direction }) => direction !== 'drops');
  const dropping = approximations.filter(({ direction }) => direction !== 'adds');
  const movesOf = (own) => [...transitions.keys()].filter((move) => own.includes(transitions[move].element));
  const added = new Set(adding.flatMap((own) => own.addedMoves ?? movesOf(own.elements)));
  const extra = missingWord(net, file, { keeps: ({ move }) => !added.has(move) });
  if (extra) return `The net adds: ${extra}`;
  if (dropping.every(({ droppedAfter }) => droppedAfter)) {
    const last = new Set(dropping.flatMap(({ droppedAfter }) => droppedAfter));
    const lost = missingWord(file, net, { excuses: ({ move }) => last.has(move) });
    if (lost) return `The net drops: ${lost}`;
  }
  const touched = approximations.flatMap((own) => own.elements.map((element) => elements[element].id));
  if (approximations.length > 0) {
    const endings = approximations.some(({ affectsCompletion }) => affectsCompletion) ? ENDINGS : [];
    const hidden = new Set([...touched, ...touched.map((id) => `+${id}`), ...endings]);
    const hides = (word) => hidden.has(word);
    const [more, fewer] = [missingWord(net, file, { hides }), missingWord(file, net, { hides })];
    if (more ?? fewer) return `With ${touched} hidden, the net ${more ? 'adds' : 'drops'}: ${more ?? fewer}`;
  }
  const unmarked = [...twin.interrupted].find((id) => !starting.has(id) && !touched.includes(id));
  return unmarked && `${unmarked} can be interrupted, and has no start`;
}

/** A signal with many listeners is refused. */
function unlessTooLarge(reading) {
  try {
    return reading();
  } catch (error) {
    if (error.diagnostic?.code !== 'bpmn/too-large') throw error;
  }
}

const mixes = [
  ...features.map((feature) => [feature]),
  ['timers', 'errors', 'terminate', 'gateways'],
  ['messages', 'instances', 'loops'],
  features,
];

test.each(mixes.map((mix) => [mix.join(', '), mix]))('the net has the runs of the token game, with %s', (_, mix) => {
  fc.assert(
    fc.property(plans(mix), (plan) => {
      const sketch = sketchOf(plan);
      const file = xmlOf(sketch);
      const model = unlessTooLarge(() => read(file));
      fc.pre(model !== undefined);
      // The twin may have lacked a run only for want of instances.
      const breach = breachOf(model, new Twin(sketch)) && breachOf(model, new Twin(sketch, { most: MAX_REPEATS + 2 }));
      expect(breach, file).toBeUndefined();
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 6) },
  );
});
