import type { Level, ProcessOutline, GoalNode } from '../../api/index.ts';
import type { ShownMutant, ShownFinding } from '../analysis/findings.ts';
import type { Labelled, WordedExposure } from '../analysis/tasks.ts';
import type { Mark } from '../diagram/mark.ts';
import { groupBy } from '../../base/collections.ts';
import { listed } from '../../base/words.ts';
import { LEVEL_NAMES, LEVEL_ORDER } from '../words.ts';
import type { Replay } from './replay.ts';
import type { Results } from './results.ts';
import type { EditorSession } from './session.ts';
import { killedCount, mutationSites } from './mutation-sites.ts';

/** Shades of red, for few to many mutants that break a property. */
const HEATS = 3;

export interface ShownLabel {
  level: Level;
  isImplied: boolean;
}

/** A given label shows at once. An implied one shows as the last answer had it. */
export function labelsOf(given: Results['given'], labelled: Labelled | undefined): Map<string, ShownLabel> {
  const all = new Map<string, ShownLabel>();
  for (const level of LEVEL_ORDER) for (const id of labelled?.[level] ?? []) all.set(id, { level, isImplied: true });
  for (const id of labelled?.given ?? []) all.delete(id);
  for (const [id, level] of given) all.set(id, { level, isImplied: false });
  return all;
}

export function labelText(label: ShownLabel | undefined): string {
  return label ? `${LEVEL_NAMES[label.level]}${label.isImplied ? ', implied' : ''}` : 'No label';
}

export function observerKey({ id, name }: WordedExposure): string {
  return JSON.stringify([id, name]);
}

export function chosenObserver({ results, observer, panel }: EditorSession): WordedExposure | undefined {
  return panel === 'observers'
    ? results.observers.value?.observers.find((own) => observerKey(own) === observer)
    : undefined;
}

/** All that the marks on a diagram depend on. No part of it changes in place. */
export interface MarkInputs {
  outline?: ProcessOutline;
  readable: Results['readable'];
  given: Results['given'];
  labelled?: Labelled;
  finding?: ShownFinding;
  replay?: Replay;
  step?: number;
  observer?: WordedExposure;
  node?: GoalNode;
  mutants?: readonly ShownMutant[];
  /** What the Data or Log panel draws. */
  overlay?: ReadonlyMap<string, Mark>;
  site: EditorSession['site'];
  sought: EditorSession['sought'];
}

export function markInputsOf(session: EditorSession): MarkInputs {
  const { results, finding, replay, panel, site, sought } = session;
  return {
    outline: results.outline,
    readable: results.readable,
    given: results.given,
    labelled: results.labels.value,
    finding,
    replay,
    step: replay?.at,
    observer: chosenObserver(session),
    node: panel === 'policy' ? results.policy.value?.tree[session.node ?? -1] : undefined,
    mutants: panel === 'mutants' ? results.currentMutants : undefined,
    overlay: session.inquiries.marksFor(panel),
    site,
    sought,
  };
}

class Marks extends Map<string, Mark> {
  at(id: string): Mark {
    return this.get(id) ?? this.set(id, { classes: [] }).get(id)!;
  }

  add(ids: Iterable<string> | undefined, name: string): void {
    for (const id of ids ?? []) this.at(id).classes.push(name);
  }

  ring(ids: Iterable<string> | undefined, kind: Mark['ring']): void {
    for (const id of ids ?? []) this.at(id).ring = kind;
  }
}

/** How each element of the diagram is drawn, given all that is known and chosen. */
export function marksOf(inputs: MarkInputs): Map<string, Mark> {
  const { finding, replay, observer, node, mutants, sought } = inputs;
  const marks = new Marks();
  markLabels(marks, inputs);
  if (observer) markView(marks, observer, inputs);
  marks.add(node?.zone, 'in-zone');
  marks.ring(node?.arguments, 'about');
  if (mutants) markMutants(marks, mutants, inputs);
  for (const [id, { classes, ...rest }] of inputs.overlay ?? [])
    Object.assign(marks.at(id), rest).classes.push(...classes);
  marks.ring(sought && [sought.id], 'about');
  marks.ring(finding?.elements, finding?.verdict === 'violated' ? 'at-fault' : 'about');
  if (replay) markReplay(marks, replay, inputs);
  return marks;
}

function markLabels(marks: Marks, { outline, given, labelled, mutants, readable }: MarkInputs): void {
  const labels = labelsOf(given, labelled);
  for (const { id, name, kind, tasks } of outline?.groups ?? [])
    if (tasks.length > 0) marks.set(id, { classes: ['is-group'], description: `${readable(name)}, ${kind}` });
  for (const { id, name } of outline?.tasks ?? [])
    marks.set(id, { classes: ['is-task'], caption: name, description: `${name}: ${labelText(labels.get(id))}` });
  // Mutants take the badges and the colours for themselves.
  for (const [id, { level, isImplied }] of mutants ? [] : labels) {
    const classes = [level, isImplied ? 'implied' : 'given'];
    marks.at(id).classes.push(...classes);
    marks.at(id).badge = { icon: level, kind: classes.join(' ') };
  }
}

function markView(marks: Marks, observer: WordedExposure, { outline, replay }: MarkInputs): void {
  const group = outline?.groups.find(({ id }) => id === observer.id);
  const seen = [...observer.sees, ...(group ? [group.id, ...group.messages] : [])];
  marks.add([...seen, ...seen.map((id) => `${id}_label`)], 'is-seen');
  const told = deducible(observer);
  for (const task of new Set(observer.mayLearn.map((deduction) => deduction.task))) {
    if (told.has(task)) continue;
    marks.at(task).classes.push('is-deduced');
    marks.at(task).badge = { kind: 'unknown', icon: 'unknown' };
  }
  for (const [task, text] of told) {
    marks.at(task).classes.push('is-deduced');
    if (!replay) marks.at(task).note = { text, kind: 'deduced' };
  }
}

function markMutants(marks: Marks, mutants: readonly ShownMutant[], inputs: MarkInputs): void {
  const sites = [...mutationSites(mutants, ({ siteKey }) => siteKey)];
  const worst = sites.reduce((most, [, site]) => Math.max(most, killedCount(site.mutants)), 1);
  for (const [site, { kind, mutants: own }] of sites) {
    const count = killedCount(own);
    const badge = count > 0 ? { kind, count } : ({ kind, icon: kind === 'robust' ? 'holds' : 'unknown' } as const);
    const heat = `heat-${Math.ceil((HEATS * count) / worst)}`;
    const ids = new Set(own.flatMap(({ element }) => element ?? []));
    for (const id of ids) Object.assign(marks.at(id), { badge }).classes.push('has-mutants', kind, heat);
    if (site === inputs.site && !inputs.finding) marks.ring(ids, 'about');
  }
}

function markReplay(marks: Marks, { frames, at, belief, game, finding }: Replay, { readable }: MarkInputs): void {
  const passed = new Set<string>();
  for (const { tokens } of frames.slice(0, at + 1)) for (const id of tokens.keys()) passed.add(id);
  marks.add(passed, 'was-passed');
  const { element } = frames[at];
  if (element && !game) {
    marks.at(element.id).ring ??= 'running';
    marks.add([element.id], 'is-running');
  }
  marks.add(new Set(game?.moves.map(({ id }) => id)), 'can-run');
  const { task, name } = finding?.observer ?? {};
  if (!task || !belief) return;
  const [words, kind] = belief.isSure ? ['knows', 'deduced'] : ['cannot tell', 'unsure'];
  marks.at(task).note = { text: `${readable(name ?? '')} ${words}`, kind };
}

function deducible({ learns }: WordedExposure): Map<string, string> {
  const notes = new Map<string, string>();
  for (const [task, facts] of groupBy(learns, (deduction) => deduction.task)) {
    const told = Array.from(groupBy(facts, ({ stage }) => stage).values(), (own) =>
      own.length > 1
        ? `whether it ${own.find(({ fact }) => fact === 'runs' || fact === 'starts')!.words}`
        : `that it ${own[0].words}`,
    );
    notes.set(task, `can tell ${listed(told)}`);
  }
  return notes;
}
