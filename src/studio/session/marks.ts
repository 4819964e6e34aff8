import type { Deduction, Level, ObserverExposure } from '../../index.ts';
import type { Mark } from '../diagram/mark.ts';
import { LEVEL_NAMES, LEVELS } from '../words.ts';
import type { Results } from './results.ts';
import type { Session } from './session.ts';
import { breaking, spotsOf } from './slips.ts';

/** Shades of red, for few to many slips that break a property. */
const HEATS = 3;

export interface Label {
  level: Level;
  isImplied: boolean;
}

/** A given label shows at once. An implied one shows as the last answer had it. */
export function labelsOf({ given, labels }: Results): Map<string, Label> {
  const all = new Map<string, Label>();
  for (const level of LEVELS) for (const id of labels.value?.[level] ?? []) all.set(id, { level, isImplied: true });
  for (const id of labels.value?.given ?? []) all.delete(id);
  for (const [id, level] of given) all.set(id, { level, isImplied: false });
  return all;
}

export function labelText(label: Label | undefined): string {
  return label ? `${LEVEL_NAMES[label.level]}${label.isImplied ? ', implied' : ''}` : 'No label';
}

export function keyOf({ id, name }: ObserverExposure): string {
  return JSON.stringify([id, name]);
}

export function chosenObserver({ results, observer, panel }: Session): ObserverExposure | undefined {
  return panel === 'observers' ? results.observers.value?.find((own) => keyOf(own) === observer) : undefined;
}

/** How each element of the diagram is drawn, given all that is known and chosen. */
export function marksOf(session: Session): Map<string, Mark> {
  const { results, story, replay, panel } = session;
  const marks = new Map<string, Mark>();
  const at = (id: string): Mark => marks.get(id) ?? marks.set(id, { classes: [] }).get(id)!;
  const add = (ids: Iterable<string> | undefined, name: string): void => {
    for (const id of ids ?? []) at(id).classes.push(name);
  };
  const ring = (ids: readonly string[] | undefined, kind: Mark['ring']): void => {
    for (const id of ids ?? []) at(id).ring = kind;
  };
  const labels = labelsOf(results);
  const slips = panel === 'slips' ? results.slips.value?.slips : undefined;
  for (const { id, name, kind } of results.outline?.groups ?? []) {
    if (session.tasksOf(id).length > 0) marks.set(id, { classes: ['is-group'], description: `${name}, ${kind}` });
  }
  for (const { id, name } of results.outline?.tasks ?? [])
    marks.set(id, { classes: ['is-task'], description: `${name}: ${labelText(labels.get(id))}` });
  for (const [id, { level, isImplied }] of slips ? [] : labels) {
    const classes = [level, isImplied ? 'implied' : 'given'];
    at(id).classes.push(...classes);
    at(id).badge = { icon: level, kind: classes.join(' ') };
  }
  const observer = chosenObserver(session);
  if (observer) {
    const group = results.outline?.groups.find(({ id }) => id === observer.id);
    const seen = [...observer.sees, ...(group ? [group.id, ...group.messages] : [])];
    add([...seen, ...seen.map((id) => `${id}_label`)], 'is-seen');
    for (const [task, text] of deducible(observer)) {
      at(task).classes.push('is-deduced');
      if (!replay) at(task).note = { text, kind: 'deduced' };
    }
  }
  if (panel === 'policy') {
    const node = results.policy.value?.tree?.[session.node ?? -1];
    add(node?.zone, 'in-zone');
    ring(node?.arguments, 'about');
  }
  const spots = [...spotsOf(slips ?? [], (slip) => slip.site)];
  const worst = spots.reduce((most, [, spot]) => Math.max(most, breaking(spot.slips)), 1);
  for (const [site, { kind, slips: own }] of spots) {
    const count = breaking(own);
    const badge = count > 0 ? { kind, count } : ({ kind, icon: kind === 'robust' ? 'holds' : 'unknown' } as const);
    const heat = `heat-${Math.ceil((HEATS * count) / worst)}`;
    const ids = [...new Set(own.flatMap(({ element }) => element ?? []))];
    for (const id of ids) Object.assign(at(id), { badge }).classes.push('has-slips', kind, heat);
    if (site === session.site && !story) ring(ids, 'about');
  }
  ring(story?.elements, story?.verdict === 'violated' ? 'at-fault' : 'about');
  if (replay) {
    const { frames, belief, game } = replay;
    const { element } = frames[replay.at];
    add(new Set(frames.slice(0, replay.at + 1).flatMap(({ tokens }) => [...tokens.keys()])), 'was-passed');
    if (element && !game)
      Object.assign(at(element.id), { ring: at(element.id).ring ?? 'running' }).classes.push('is-running');
    add(new Set(game?.moves.map(({ id }) => id)), 'can-run');
    const { task, name } = story?.watcher ?? {};
    if (task && belief) {
      const text = `${name} ${belief.isSure ? 'knows' : 'cannot tell'}`;
      at(task).note = { text, kind: belief.isSure ? 'deduced' : 'unsure' };
    }
  }
  return marks;
}

function deducible({ learns, mayLearn }: ObserverExposure): Map<string, string> {
  const notes = new Map<string, string>();
  const words = ({ fact }: Deduction): string => (fact === 'runs' ? 'that it runs' : 'that it does not run');
  for (const deduction of mayLearn) notes.set(deduction.task, 'may be able to tell');
  for (const deduction of learns)
    notes.set(deduction.task, `can tell ${notes.has(deduction.task) ? 'whether it runs' : words(deduction)}`);
  return notes;
}
