import type { Resources, Progress } from '../base/budget.ts';
import type { FileAccess } from '../base/files.ts';
import type { InputFile } from '../base/source.ts';

/** Questions asked without a spec file, as plain data. Each is the command-line flag of the same name. */
export interface Questions {
  high?: readonly string[];
  low?: readonly string[];
  downgrade?: readonly string[];
  secret?: readonly string[];
  observer?: readonly string[];
  /** A number stands for at most that many causal agents. */
  agents?: 'stubborn' | 'causal' | number;
  /** Ask a workflow's proof to come with its SMT-LIB certificate. */
  certificate?: boolean;
  /** CSPm constants to override, by name, each with an expression. */
  set?: Readonly<Record<string, string>>;
  /** The CSPm assertions to check, counted from 1. */
  assert?: readonly number[];
  /** Ask for the fuller evidence that some analyses can give. */
  verbose?: boolean;
}

/** What every function of the library takes. */
export interface Request extends Questions, Resources, FileAccess {
  model: InputFile;
  spec?: InputFile;
  /** Whether other models have the same spec file. */
  isSpecShared?: boolean;
  /** `check` runs each search through this once it has a result to lose. It may throw `LimitReached`. */
  interruptible?: <T>(work: () => T) => T;
  onProgress?: (progress: Progress) => void;
}
