import type { PatternData } from '../pattern.ts';

/** Concepts are named as in the Data Privacy Vocabulary, so loading it classifies data by its terms. */
export const PRIVACY: readonly PatternData[] = [
  {
    name: 'consent-before-use',
    description: 'Data serves a further purpose only with consent on record.',
    problem: 'ProtectPersonalData',
    variables: { y: 'SecondaryUse' },
    context: 'y & last',
    solution: [{ items: ['Consent(y)'] }],
    threat: 'F(y & !consent)',
  },
  {
    name: 'no-use-after-withdrawal',
    description: 'Such use stops when consent is withdrawn.',
    problem: 'ProtectPersonalData',
    variables: { x: 'WithdrawConsent', y: 'SecondaryUse' },
    context: 'x & F(y & last)',
    solution: [{ items: ['Forbid(x, y)'] }],
    threat: 'F(x & F y)',
  },
  {
    name: 'protection-at-rest',
    description: 'Stored personal data is encrypted, or else pseudonymised.',
    problem: 'ProtectPersonalData',
    variables: { y: 'Task', d: { data: 'PersonalData' } },
    context: 'y & writes:d & last',
    solution: [
      { name: 'encrypt', cost: 1, items: ['EncryptAtRest(y, d)'] },
      { name: 'pseudonymise', cost: 2, items: ['Pseudonymise(y, d)'] },
    ],
    threat: 'F(y & !encryptedAtRest & !pseudonymised)',
  },
  {
    name: 'personal-data-in-transit',
    description: 'A message to another pool is encrypted if personal data was handled before it.',
    problem: 'ProtectPersonalData',
    variables: { y: 'Task', d: { data: 'PersonalData' }, m: { message: 'Message' } },
    context: 'd & F(y & sends:m & last)',
    solution: [{ items: ['EncryptInTransit(y, m) at last'] }],
    threat: 'F(d & F(y & !encryptedInTransit))',
  },
  {
    name: 'step-up-for-sensitive-data',
    description: 'Reading sensitive data needs a second factor, and is logged.',
    problem: 'ProtectPersonalData',
    variables: { y: 'Task', d: { data: 'SensitivePersonalData' } },
    context: 'y & reads:d & last',
    solution: [{ items: ['Accountable(y)'] }],
    threat: 'F(y & !(mfa & logged))',
  },
  {
    name: 'pseudonymise-for-third-party',
    description: 'A third party works on pseudonymised data only.',
    problem: 'ProtectPersonalData',
    variables: { y: 'Task', d: { data: 'PersonalData' }, l: { lane: 'ThirdParty' } },
    context: 'y & l & reads:d & last',
    solution: [{ items: ['Pseudonymise(y, d)'] }],
    threat: 'F(y & !pseudonymised)',
  },
];
