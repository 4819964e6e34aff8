import type { PatternData } from '../pattern.ts';

/** Building blocks that the other patterns lead to, and goals of any field. */
export const GENERAL: readonly PatternData[] = [
  {
    name: 'separation-of-duty',
    description: 'Two tasks need two people. Where staff are short, a third party countersigns the later one.',
    problem: 'Independent(x, y)',
    variables: { x: 'Task', y: 'Task' },
    context: 'x & F(y & last)',
    solution: [
      { name: 'separate', cost: 1, items: ['Separate(x, y)'] },
      { name: 'countersign', cost: 3, items: ['Countersign(x, y) at last'] },
    ],
    threat: 'F(x & insider & F(y & insider & !countersigned))',
  },
  {
    name: 'accountable-action',
    description: 'Whoever does the task proves who they are, and leaves a record.',
    problem: 'Accountable(y)',
    variables: { y: 'Task' },
    context: 'y & last',
    solution: [{ items: ['StepUp(y)', 'AuditLog(y)'] }],
    threat: 'F(y & !(mfa & logged))',
  },
  {
    name: 'privileged-action',
    description: 'An action with special rights can be traced to a person.',
    problem: 'EnsureAccountability',
    variables: { y: 'PrivilegedAction' },
    context: 'y & last',
    solution: [{ items: ['Accountable(y)'] }],
    threat: 'F(y & !(mfa & logged))',
  },
  {
    name: 'audit-logging',
    description: 'Each change to a data store is logged.',
    problem: 'EnsureAccountability',
    variables: { y: 'Task', d: { data: 'DataStore' } },
    context: 'y & writes:d & last',
    solution: [{ items: ['AuditLog(y)'] }],
    threat: 'F(y & !logged)',
  },
  {
    name: 'encryption-in-transit',
    description: 'A message to another pool is encrypted.',
    problem: 'SecureCommunication',
    variables: { y: 'Task', m: { message: 'Message' } },
    context: 'y & sends:m & last',
    solution: [{ items: ['EncryptInTransit(y, m)'] }],
    threat: 'F(y & !encryptedInTransit)',
  },
  {
    name: 'input-validation',
    description: 'A message from another pool is validated before use.',
    problem: 'SecureCommunication',
    variables: { y: 'Task', m: { message: 'Message' } },
    context: 'y & receives:m & last',
    solution: [{ items: ['ValidateInput(y, m)'] }],
    threat: 'F(y & !validated)',
  },
];
