import fc from 'fast-check';
import { expect, test } from 'vitest';
import { processOf, withSemantics } from '../../src/analyses/refinement/assertion.ts';
import { Budget } from '../../src/base/budget.ts';
import { TAU } from '../../src/models/csp/machine/behaviour.ts';
import { storedGraph } from '../../src/models/csp/machine/compress.ts';
import { outcomesOf, read } from './support.ts';

const FACTS = [0, 1, 2, 3, 4, 5];
const deduction = fc.tuple(fc.constantFrom(...FACTS), fc.subarray(FACTS, { minLength: 1, maxLength: 3 }));

test('a chased intruder says just what follows from all that it has heard, and has no hidden step left', () => {
  fc.assert(
    fc.property(
      fc.array(deduction, { minLength: 1, maxLength: 8 }),
      fc.subarray(FACTS, { maxLength: 2 }),
      (rules, known) => {
        const listed = rules.map(([fact, from]) => `(${fact}, diff({${from.join()}}, {${fact}}))`);
        const script = `transparent chase
        Fact = {0..5}
        Rules = {${listed.join()}}
        Known :: {Int}
        Known = {${known.join()}}
        channel hear, say : Fact
        channel infer : Rules
        Ignorant(f) = hear.f -> Knows(f) [] ([] (g, from) : Rules, g == f @ infer.(g, from) -> Knows(f))
        Knows(f) = hear.f -> Knows(f) [] say.f -> Knows(f)
          [] ([] (g, from) : Rules, member(f, from) @ infer.(g, from) -> Knows(f))
        Alpha(f) = union({hear.f, say.f}, {infer.(g, from) | (g, from) <- Rules, g == f or member(f, from)})
        Facts = || f : Fact @ [Alpha(f)] if member(f, Known) then Knows(f) else Ignorant(f)
        Intruder = chase(Facts \\ {| infer |})
        close(S) = let T = union(S, {g | (g, from) <- Rules, from <= S}) within if T == S then S else close(T)
        Plain(S) = hear?f -> Plain(close(union(S, {f}))) [] say?f : S -> Plain(S)
        assert Plain(close(Known)) [FD= Intruder`;
        const model = read(script);
        expect(outcomesOf(model)[0].verdict, script).toBe('holds');
        const [assertion] = model.script.assertions;
        const budget = new Budget();
        const { labels } = withSemantics(model, { place: assertion }, budget, (semantics) =>
          storedGraph(semantics.behaviourOf(processOf(model, assertion, assertion.process)), budget),
        );
        expect(labels, script).not.toContain(TAU);
      },
    ),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 6) },
  );
});
