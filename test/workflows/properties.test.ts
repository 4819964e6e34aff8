import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decided } from './support.ts';
import { leaksOn, textOf, workflows } from './twin.ts';

const UNIVERSES = [
  { A: 1, P: 1 },
  { A: 2, P: 1 },
  { A: 1, P: 2 },
];
const numRuns = Math.ceil(fc.readConfigureGlobal().numRuns / 2);

test('every verdict and smallest universe agrees with enumeration, and a printed invariant is inductive when stated', async () => {
  const verdicts = { holds: 0, violated: 0, unknown: 0 };
  await fc.assert(
    fc.asyncProperty(workflows, async (workflow) => {
      const text = textOf(workflow);
      const { verdict, attack, invariant } = await decided(text, { agents: workflow.agents, maxStates: 3_000_000 });
      verdicts[verdict]++;
      const leaking = UNIVERSES.filter((sizes) => leaksOn(workflow, sizes));
      if (leaking.length > 0) {
        expect(verdict, text).toBe('violated');
        expect(leaking, text).toContainEqual(attack.universe);
        expect(attack.universe.A + attack.universe.P, text).toBe(leaking[0].A + leaking[0].P);
      } else if (attack) expect(UNIVERSES, text).not.toContainEqual(attack.universe);
      if (invariant && !invariant.join().includes('·')) {
        const again = await decided(`${text}Invariant\n${invariant.join('\n')}`, { agents: workflow.agents });
        expect(again, text).toMatchObject({ verdict: 'holds', statedInvariant: { inductive: true } });
      }
    }),
    { numRuns, endOnFailure: true },
  );
  expect(verdicts.holds).toBeGreaterThan(numRuns / 10);
  expect(verdicts.violated).toBeGreaterThan(numRuns / 10);
  expect(verdicts.unknown).toBeLessThan(numRuns / 20);
}, 600_000);
