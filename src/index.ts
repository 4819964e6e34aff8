// The library. Each function loads its analysis on first use.

export type { Flow } from './analyses/noninterference/flow.ts';
export type { Completion } from './analyses/noninterference/labelling.ts';
export type { Repair } from './analyses/noninterference/repairs.ts';
export { DEFAULT_MAX_STATES, LimitReached, type Limits, type Progress } from './base/budget.ts';
export { extensionOf } from './base/files.ts';
export type { Detail, Finding, Verdict } from './base/finding.ts';
export { InputError, type Position, type Problem } from './base/problem.ts';
export { checkFileSize, type InputFile } from './base/source.ts';
export { check, type CheckAnswer } from './checks/check.ts';
export { explore } from './checks/explore.ts';
export * from './checks/exposure.ts';
export { label, openLabelling } from './checks/label.ts';
export type { LabelAnswer, LabelOptions } from './checks/label-report.ts';
export type { LabelAssistant } from './checks/labelling.ts';
export { MODEL_EXTENSIONS } from './checks/model.ts';
export * from './checks/refine.ts';
export { type CheckResult, type ExitStatus, type FailedReport, type Report, worstStatus } from './checks/report.ts';
export type { Questions, Request } from './checks/request.ts';
export type { ExploreAnswer } from './checks/size.ts';
export { specPathFor } from './checks/spec/spec.ts';
export { assistSearch } from './engine/assist.ts';
export type { Level } from './models/element.ts';
export { convert, type ConvertAnswer } from './reports/convert.ts';
export { createFormatter, type Format, FORMATS, type Formatter } from './reports/formatter.ts';
export * from './mutation/mutate.ts';
export * from './reports/tasks.ts';
export * from './reports/view.ts';
