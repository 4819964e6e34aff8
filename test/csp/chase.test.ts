import fc from 'fast-check';
import { expect, test } from 'vitest';
import { processOf, withSemantics } from '../../src/analyses/refinement/assertion.ts';
import { Budget } from '../../src/base/budget.ts';
import { TAU } from '../../src/models/csp/machine/behaviour.ts';
import { storedGraph } from '../../src/models/csp/machine/compress.ts';
import { outcomesOf, read } from './support.ts';

const FACTS = [0, 1, 2, 3, 4, 5];
const deduction = fc.tuple(fc.constantFrom(...FACTS), fc.subarray(FACTS, { minLength: 1, maxLength: 3 }));

const deductions = fc.array(deduction, { minLength: 1, maxLength: 8 });
const knowledge = fc.subarray(FACTS, { maxLength: 2 });
const RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 6) };

/** `Intruder` and `Plain(close(Known))` should be the same process. The tally makes a component of many states. */
function intruder(rules, known, tallied = 0) {
  const listed = rules.map(([fact, from]) => `(${fact}, diff({${from.join()}}, {${fact}}))`);
  return `transparent chase
    Fact = {0..5}
    Rules = {${listed.join()}}
    Known :: {Int}
    Known = {${known.join()}}
    channel hear, say : Fact
    channel infer : Rules
    channel never
    Ignorant(f) = hear.f -> Knows(f) [] ([] (g, from) : Rules, g == f @ infer.(g, from) -> Knows(f))
    Knows(f) = hear.f -> Knows(f) [] say.f -> Knows(f)
      [] ([] (g, from) : Rules, member(f, from) @ infer.(g, from) -> Knows(f))
    Alpha(f) = union({hear.f, say.f}, {infer.(g, from) | (g, from) <- Rules, g == f or member(f, from)})
    Facts = || f : Fact @ [Alpha(f)] if member(f, Known) then Knows(f) else Ignorant(f)
    Tally(n) = hear.0 -> Tally((n + 1) % ${tallied + 1}) [] infer?_ -> Tally(n) [] n == 0 & never -> STOP
    Intruder = chase((Facts [| {| hear.0, infer, never |} |] Tally(0)) \\ {| infer |})
    close(S) = let T = union(S, {g | (g, from) <- Rules, from <= S}) within if T == S then S else close(T)
    Plain(S) = hear?f -> Plain(close(union(S, {f}))) [] say?f : S -> Plain(S)`;
}

test('a chased intruder says just what follows from all that it has heard, and has no hidden step left', () => {
  fc.assert(
    fc.property(deductions, knowledge, (rules, known) => {
      const script = `${intruder(rules, known)}\nassert Plain(close(Known)) [FD= Intruder`;
      const model = read(script);
      expect(outcomesOf(model)[0].verdict, script).toBe('holds');
      const [assertion] = model.script.assertions;
      const budget = new Budget();
      const { labels } = withSemantics(model, { place: assertion }, budget, (semantics) =>
        storedGraph(semantics.behaviourOf(processOf(model, assertion, assertion.process)), budget),
      );
      expect(labels, script).not.toContain(TAU);
    }),
    RUNS,
  );
});

test('so does one that its partner asks for each event', () => {
  const event = fc.tuple(fc.constantFrom('hear', 'say'), fc.constantFrom(...FACTS)).map((parts) => parts.join('.'));
  const branch = fc.tuple(event, fc.nat(2)).map(([own, next]) => `${own} -> Agent(${next})`);
  const agents = fc.array(fc.array(branch, { minLength: 1, maxLength: 3 }), { minLength: 3, maxLength: 3 });
  const shared = fc.constantFrom('hear, say', 'hear, say.0, say.1, say.2');
  fc.assert(
    fc.property(deductions, knowledge, agents, shared, (rules, known, rows, channels) => {
      const script = `${intruder(rules, known, 40)}
        ${rows.map((branches, at) => `Agent(${at}) = ${branches.join(' [] ')}`).join('\n')}
        With(P) = Agent(0) [| {| ${channels} |} |] P
        assert With(Plain(close(Known))) [FD= With(Intruder)
        assert With(Intruder) [FD= With(Plain(close(Known)))`;
      expect(outcomesOf(read(script)), script).toMatchObject([{ verdict: 'holds' }, { verdict: 'holds' }]);
    }),
    { numRuns: Math.ceil(RUNS.numRuns / 4) },
  );
});
