import { expect, test } from 'vitest';
import { outcomes } from './support.ts';

const SCRIPT = `transparent sbisim
channel up, down
Count(n) = n < 60000 & up -> Count(n + 1) [] n > 0 & down -> Count(n - 1)
Turns = up -> down -> Turns
System = sbisim(Count(0)) [| {up, down} |] Turns
`;

test('a large compression is not finished if the system without it is soon proved right', () => {
  const [proved] = outcomes(`${SCRIPT.replace('n < 60000 & ', '')}assert Turns [FD= System`, { maxStates: 100_000 });
  expect(proved).toMatchObject({ verdict: 'holds', states: 2 });
});

test('a flaw in the system without it is left to the check as written', () => {
  const [refuted] = outcomes(`${SCRIPT}assert up -> STOP [T= System`);
  expect(refuted.counterexample).toMatchObject({ trace: ['up'], event: 'down', shortest: true });
});
