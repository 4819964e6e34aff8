import { expect, test } from 'vitest';
import { corpusRows } from '../support/corpus.ts';
import { breaks, checkFormulas, netOfKripke, netOfWord } from '../temporal/naive.ts';

const verdict = (holds) => (holds ? 'holds' : 'violated');

test('all 200 Kripke cases get the verdicts of Spot, on all paths and on some, with true counterexamples', async () => {
  const cases = corpusRows('policy', 'spot-ltl-kripke', 'cases.jsonl');
  expect(cases).toHaveLength(200);
  for (const { id, kripke, formula, allPaths, somePath } of cases) {
    const [all, some] = await checkFormulas(netOfKripke(kripke), [formula, `E(${formula})`]);
    expect([all.verdict, some.verdict], id).toEqual([verdict(allPaths), verdict(somePath)]);
    if (!allPaths) expect(breaks(formula, kripke, all.counterexample), id).toBe(true);
    if (somePath) expect(breaks(`!(${formula})`, kripke, some.witness), id).toBe(true);
  }
});

test('all 300 finite words get the verdicts of Spot', async () => {
  const cases = corpusRows('policy', 'spot-ltlf-traces', 'cases.jsonl');
  expect(cases).toHaveLength(300);
  for (const { id, word, formula, holds } of cases) {
    const [result] = await checkFormulas(netOfWord(word), [{ formula, runs: 'finite' }]);
    expect(result.verdict, id).toBe(verdict(holds));
  }
});
