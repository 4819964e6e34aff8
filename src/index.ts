// The only door for the command and the studio: the library, and the plumbing that a front end needs beyond it.

export * from './library.ts';

export type { Belief, Evidence, MendEvidence } from './analyses/opacity/evidence.ts';
export type { StateBelief, StateOutcome } from './analyses/opacity/state-check.ts';
export type { TaskLeak, TaskOutcome } from './analyses/opacity/task-check.ts';
export type { PolicyEvidence } from './analyses/policy/evidence.ts';
export { DEFAULT_MAX_STATES } from './base/budget.ts';
export { extensionOf } from './base/files.ts';
export { checkFileSize } from './base/source.ts';
export { offerNearest } from './base/words.ts';
export { MODEL_EXTENSIONS } from './checks/model.ts';
export { worstStatus } from './checks/report.ts';
export { isSpecPath, ownSpecPaths, SHARED_SPEC_NAMES, specPathFor } from './checks/spec/spec.ts';
export { FORMATS } from './reports/formatter.ts';
export * from './reports/mutation-html.ts';
export * from './reports/tasks.ts';
export * from './reports/view.ts';
