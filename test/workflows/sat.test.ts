import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../src/base/budget.ts';
import { Circuit } from '../../src/engine/sat/circuit.ts';
import { Effort } from '../../src/engine/sat/effort.ts';
import { Solver } from '../../src/engine/sat/solver.ts';

const VARIABLES = 9;
const literal = fc.integer({ min: 2, max: 2 * VARIABLES + 1 });
const isTrue = (bits, own) => ((bits >> ((own >> 1) - 1)) & 1) !== (own & 1);
const assignments = Array.from({ length: 2 ** VARIABLES }, (_, bits) => bits);

test('answers, models and cores agree with a truth table as clauses come in', () => {
  const clauses = fc.array(fc.array(literal, { minLength: 2, maxLength: 4 }), { minLength: 5, maxLength: 15 });
  const rounds = fc.array(fc.tuple(clauses, fc.array(literal, { maxLength: 4 })), { minLength: 3, maxLength: 6 });
  fc.assert(
    fc.property(rounds, (queries) => {
      const solver = new Solver(new Effort(new Budget()));
      for (let variable = 0; variable < VARIABLES; variable++) solver.fresh();
      let models = assignments;
      for (const [added, assumptions] of queries) {
        for (const clause of added) solver.add(clause);
        models = models.filter((bits) => added.every((clause) => clause.some((own) => isTrue(bits, own))));
        const under = (literals) => models.filter((bits) => literals.every((own) => isTrue(bits, own)));
        if (solver.solve(assumptions)) {
          const model = Array.from({ length: VARIABLES }, (_, at) => Number(solver.holds(2 * at + 2)) << at);
          expect(under(assumptions)).toContain(model.reduce((a, b) => a | b));
        } else {
          expect(assumptions).toEqual(expect.arrayContaining(solver.core));
          expect(under(solver.core)).toEqual([]);
        }
      }
    }),
  );
});

test.each([
  [9, 8, false],
  [8, 8, true],
])('%i pigeons in %i holes, with pauses on the way: %s', (pigeons, holes, fits) => {
  const circuit = new Circuit(new Effort(new Budget()));
  const sits = Array.from({ length: pigeons }, () => Array.from({ length: holes }, () => circuit.input()));
  for (const row of sits) circuit.require(circuit.count(row)[0]);
  for (let hole = 0; hole < holes; hole++) circuit.require(circuit.count(sits.map((row) => row[hole]))[1] ^ 1);
  let answer;
  while (answer === undefined) answer = circuit.solve([], 100);
  expect(answer).toBe(fits);
});
