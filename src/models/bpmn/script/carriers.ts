import type { Carrier } from '../../data/variables.ts';
import type { DataChannel } from '../parsed-data.ts';

export const CARRIERS: Readonly<Record<DataChannel, Carrier>> = {
  'input mapping': 'mapping',
  'output mapping': 'mapping',
  'form field': 'form',
  'form text': 'form',
  result: 'result',
  script: 'script',
  listener: 'script',
  expression: 'mapping',
  connector: 'mapping',
  call: 'call',
  decision: 'decision',
  association: 'association',
  message: 'message',
  loop: 'mapping',
  'job type': 'job type',
  fetch: 'mapping',
};
