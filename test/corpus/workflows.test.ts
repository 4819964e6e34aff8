import { expect, test } from 'vitest';
import { corpusCases, decided } from '../workflows/support.ts';

const cases = corpusCases();
const sum = (numbers) => numbers.reduce((a, b) => a + b);

test.each(cases)('$file with agents $agents is $verdict', async (row) => {
  const named = row.model.content.toString();
  const everyRelation = named.replace(/Target\s+\w+\((xt:\w+).*/, 'Target $1');
  expect(everyRelation).not.toBe(named);
  const variants = [[named, row.depth], ...(row.agents === 'causal' ? [[everyRelation, row.depth_any_relation]] : [])];
  for (const [content, depth] of variants) {
    const { verdict, attack } = await decided(content, { agents: row.agents });
    expect(verdict).toBe(row.verdict === 'safe' ? 'holds' : 'violated');
    if (!attack) continue;
    expect(sum(Object.values(attack.universe))).toBe(sum(row.universe.match(/(?<==)\d+/g).map(Number)));
    expect(attack.steps).toHaveLength(Number(depth));
    const safe = cases.filter((other) => other.file === row.file && other.verdict === 'safe');
    expect(attack.fewestCausalAgents).toBe(Math.max(0, ...safe.map(({ agents }) => (Number(agents) || 0) + 1)));
  }
});
