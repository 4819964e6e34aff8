import type { Finding } from '../base/finding.ts';
import type { WaiverUse } from './waivers.ts';

export const UNUSED_WAIVER = 'waiver/unused';

export function unusedWaiver({ file, line, column, reason }: WaiverUse): Finding {
  return {
    verdict: 'info',
    rule: UNUSED_WAIVER,
    title: `The waiver at ${file}:${line} matches no finding`,
    details: [
      { label: 'its reason', text: reason },
      { label: 'to mend it', text: 'remove it if the finding is gone, or correct its rule, check, tasks or model' },
    ],
    file,
    position: { line, column },
  };
}
