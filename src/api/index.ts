// The only door for the command and the studio: the library, and the plumbing that a front end needs beyond it.

export * from './library.ts';

export { factText } from '../analyses/opacity/task/words.ts';
export { DEFAULT_MAX_STATES, Interrupted } from '../base/budget.ts';
export { undecided } from '../base/finding.ts';
export { extensionOf, type FileAccess } from '../base/files.ts';
export { checkFileSize } from '../base/source.ts';
export { checkCommand, offerNearest, probeStepText, withoutControls } from '../base/words.ts';
export { idInCopy } from '../base/xml-id.ts';
export { carriedAccess, gatherFiles } from './tasks/carry.ts';
export { DEEP_STACK_MB, needsDeeperStack } from './tasks/deep-stack.ts';
export { answerHere, type CommandDefinition } from './command.ts';
export { formatOf, MODEL_EXTENSIONS, XML_ENDINGS } from '../models/formats.ts';
export { folded } from '../models/process/element.ts';
export { distinctEdits, REPAIR_EDIT_KINDS } from '../variants/repair/types.ts';
export { worstStatus } from '../run/report.ts';
export { isSpecPath, onlySpec, ownSpecPaths, SHARED_SPEC_NAMES, specPathFor } from '../spec/spec.ts';
export { stoppedReport } from '../run/stopped.ts';
export {
  type CarriedFiles,
  inOrder,
  type Lost,
  type Runner,
  type Task,
  taskFor,
  type TaskResult,
} from '../run/task.ts';
export * from './landscape.ts';
export { AbsentMembers } from './absent-members.ts';
export { EXPIRED_WAIVER, UNUSED_WAIVER, unusedSpec, unusedWaiver } from '../run/unused.ts';
export { processIndex } from '../models/bpmn/definers.ts';
export { REPORT_FORMATS } from '../reports/formats.ts';
export * from '../reports/mutation-html.ts';
export type * from './parts.ts';
export { performTask } from './tasks/perform.ts';
export * from './studio/view.ts';
export { fdrWriters } from '../reports/formats.ts';
