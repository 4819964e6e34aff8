import { groupBy } from '../../base/collections.ts';
import { dottedName } from '../expression/expression.ts';
import type { Arc, Net, Place, Transition } from '../net/net.ts';
import { Lifetime } from './liveness.ts';
import type { DataProgram } from './program.ts';
import type { DataScript, DataPerformer } from './script.ts';
import { type Slot, withParts } from './slots.ts';
import { NEVER, unitArc, withHeirs } from './value-net.ts';

/**
 * The net on which noninterference is decided. A place holds the last writer of each variable, if that is traced, and
 * each step that reads the variable has a copy that reads that place. And a gateway picks a flow before it looks at the
 * values: its branches compete whenever those were chosen.
 */
export function tracedNet(
  program: DataProgram,
  net: Net,
  isTraced: (element: number) => boolean,
): { net: Net; parentOf: ReadonlyMap<number, number> } {
  const [places, transitions] = [[...net.places], [...net.transitions]];
  const copies = groupBy(transitions.keys(), (move) => transitions[move].origin ?? move);
  const addCopy = (move: number, own: Transition): void => {
    const origin = transitions[move].origin ?? move;
    transitions[move] = { ...transitions[move], origin };
    copies.get(origin)!.push(transitions.push({ ...own, origin }) - 1);
  };
  const reading = traceWriters(program, places, isTraced, (step, resets, outputs) => {
    for (const move of copies.get(step)!) {
      const own = transitions[move];
      transitions[move] = { ...own, resets: [...own.resets, ...resets], outputs: [...own.outputs, ...outputs] };
    }
  });
  const parents = new Map<number, number>();
  for (const [step, read] of reading) {
    for (const move of copies.get(step)!.slice()) {
      const own = transitions[move];
      for (const { place } of read) {
        const outputs = own.resets.includes(place) ? own.outputs : [...own.outputs, unitArc(place)];
        parents.set(transitions.length, move);
        addCopy(move, { ...own, inputs: [...own.inputs, unitArc(place)], outputs });
      }
    }
  }
  const heirs = pickBeforeTesting(program, places, transitions, copies);
  const children = groupBy(parents.keys(), (move) => parents.get(move));
  const all = (moves?: readonly number[]): number[] | undefined =>
    moves?.flatMap((move) => [move, ...(children.get(move) ?? [])]);
  const approximations = net.approximations.map((own) => ({
    ...own,
    addedMoves: all(own.addedMoves),
    droppedAfter: all(own.droppedAfter),
  }));
  return { net: { ...net, places, transitions: withHeirs(transitions, heirs), approximations }, parentOf: parents };
}

/** Adds the places, has `change` keep them up to date, and gives by step those that it reads. */
function traceWriters(
  program: DataProgram,
  places: Place[],
  isTraced: (element: number) => boolean,
  change: (step: number, resets: readonly number[], outputs: readonly Arc[]) => void,
): Map<number, { place: number }[]> {
  const { flow } = program;
  const accesses = [...flow.net.transitions.keys()].flatMap((step) => accessesIn(program, step));
  const reading: { step: number; place: number }[] = [];
  for (const [slot, own] of groupBy(accesses, (access) => access.slot)) {
    const writers = own.filter(({ kind }) => kind !== 'reads');
    const elementOf = ({ step }: { step: number }): number => flow.net.transitions[step].element;
    const traced = new Set(
      writers
        .filter(({ kind }) => kind !== 'clears')
        .map(elementOf)
        .filter(isTraced),
    );
    const readers = own.filter(
      (access) => access.kind === 'reads' && (traced.size > 1 || !traced.has(elementOf(access))),
    );
    if (traced.size === 0 || readers.length === 0) continue;
    const killers = new Set(writers.flatMap(({ kind, step }) => (kind === 'may write' ? [] : step)));
    const uses = { readers: readers.map(({ step }) => step), killers, touchers: own.map(({ step }) => step) };
    const lifetime = new Lifetime(flow, uses, false, new Set());
    const name = dottedName(slot.use);
    const place = { id: name, name, tokens: 0, offset: slot.offset, holds: 'writer' } as const;
    const placeOf = new Map([...traced].map((element) => [element, places.push(place) - 1]));
    const all = [...placeOf.values()];
    const ends = new Set(lifetime.ends());
    for (const step of ends) change(step, all, []);
    for (const access of writers.filter(({ step }) => !ends.has(step))) {
      const mark = access.kind === 'clears' ? undefined : placeOf.get(elementOf(access));
      const marks = mark === undefined ? [] : [mark];
      change(access.step, access.kind === 'may write' ? marks : all, marks.map(unitArc));
    }
    for (const access of readers)
      for (const [element, at] of placeOf)
        if (element !== elementOf(access)) reading.push({ step: access.step, place: at });
  }
  return groupBy(reading, ({ step }) => step);
}

interface Access {
  readonly step: number;
  readonly slot: Slot;
  readonly kind: 'reads' | 'writes' | 'may write' | 'clears';
}

/** For each slot at most one read, of the value from before the step, and one write. */
function accessesIn({ script, actions, binding, flow }: DataProgram, step: number): Access[] {
  const { element, silent, starts } = flow.net.transitions[step];
  const { scope } = script.steps[step];
  const read = new Set<Slot>();
  const written = new Map<Slot, Access['kind']>();
  const reading = (slots: Iterable<Slot>): void => {
    for (const slot of slots) {
      if (slot.inputs) reading(slot.inputs);
      else for (const part of withParts(slot)) if (!written.has(part)) read.add(part);
    }
  };
  const isAround = (outer: number, inner: number | undefined): boolean =>
    inner !== undefined && (inner === outer || isAround(outer, script.scopes[inner].parent));
  for (const own of !silent || starts ? (performersOf(script).get(element) ?? []) : []) {
    reading(own.getsAll ? binding.slots.visibleIn(scope) : []);
    reading(
      isAround(own.scope, scope) ? own.reads.map(({ variable }) => binding.slots.at(own.scope, variable, 0)) : [],
    );
  }
  for (const action of actions[step]) {
    if (action.kind === 'require') reading(action.choice.bound.flatMap(({ slots }) => [...slots.values()]));
    else if (action.kind === 'table') reading(action.slots.values());
    else if (action.kind === 'reset') for (const slot of action.targets) written.set(slot, 'clears');
    else {
      reading(action.from);
      if (action.author) written.set(action.target, action.isOptional ? 'may write' : 'writes');
    }
  }
  return [
    ...[...read].map((slot): Access => ({ step, slot, kind: 'reads' })),
    ...[...written].map(([slot, kind]) => ({ step, slot, kind })),
  ];
}

const performers = new WeakMap<DataScript, ReadonlyMap<number, readonly DataPerformer[]>>();

function performersOf(script: DataScript): ReadonlyMap<number, readonly DataPerformer[]> {
  if (!performers.has(script))
    performers.set(
      script,
      groupBy(script.performers, ({ element }) => element),
    );
  return performers.get(script)!;
}

/** Gives the places in which a picked flow waits for its test, by the place that its token came from. */
function pickBeforeTesting(
  { flow, operations }: DataProgram,
  places: Place[],
  transitions: Transition[],
  copies: ReadonlyMap<number, readonly number[]>,
): Map<number, number[]> {
  const heirs = new Map<number, number[]>();
  const firstPlace = flow.net.places.length;
  const isValue = ({ place }: Arc): boolean => places[place].holds === 'value';
  flow.net.transitions.forEach((plain, step) => {
    const moves = copies.get(step)!;
    const isGateway =
      flow.net.elements[plain.element].role === 'routing' && !plain.broadcast && plain.inputs.length > 0;
    const isSettled = moves.some((move) =>
      [...transitions[move].inputs, ...transitions[move].inhibitors].some(isValue),
    );
    const isDead = transitions[step].inputs.some(({ place }) => places[place].id === NEVER);
    if (!isGateway || !isSettled || isDead || !operations[step].some(({ choice }) => choice)) return;
    const [{ place: from }] = plain.inputs;
    const picked = places.push({ ...places[from], tokens: 0 }) - 1;
    heirs.set(from, [...(heirs.get(from) ?? []), picked]);
    const isData = ({ place }: Arc): boolean => place >= firstPlace;
    for (const move of moves) {
      const { inputs, inhibitors } = transitions[move];
      transitions[move] = {
        ...transitions[move],
        inputs: [unitArc(picked), ...inputs.filter(isData)],
        inhibitors: inhibitors.filter(isData),
      };
    }
    transitions.push({ ...plain, silent: true, origin: -1, outputs: [unitArc(picked)], resets: [] });
  });
  return heirs;
}
