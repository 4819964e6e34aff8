import type { Formatter } from './formatter.ts';

/** One model to a line. Findings are left out: they are the same evidence, put into words. */
export function jsonFormatter(): Formatter {
  let count = 0;
  return {
    begin: () => '{"version":1,"models":[',
    add: (report) =>
      `${count++ > 0 ? ',' : ''}\n${JSON.stringify({ ...report, findings: undefined, exitStatus: undefined })}`,
    end: () => '\n]}\n',
  };
}
