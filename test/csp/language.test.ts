import { describe, expect, test } from 'vitest';
import { outcomes, printed, verdicts } from './support.ts';

const DATA = `
datatype Shape = Dot | Line.{0..2} | Box.{0..1}.Bool
datatype Tree = Leaf | Node.Tree.Tree
subtype Thin = Dot | Line.{0, 1}
nametype Pair = {0, 1}.Bool
channel go
channel draw : Shape.Bool
channel big : Int.Seq(Int)
from(n) = <n> ^ from(n + 1)
take(0, _) = <>
take(n, <x>^rest) = <x> ^ take(n - 1, rest)
first(x, _) = x
add(x)(y) = x + y
size(Leaf) = 1
size(Node.l.r) = size(l) + size(r)
ends(<x>^_^<y>) = (x, y)
append(0, s) = s
append(n, s) = append(n - 1, s ^ <n>)
ones = <1> ^ ones
fibs = <0, 1> ^ zip(fibs, tail(fibs))
zip(<x>^s, <y>^t) = <x + y> ^ zip(s, t)
sum(0, total) = total
sum(n, total) = sum(n - 1, total + n)
`;

describe('an expression has the value that FDR gives it', () => {
  test.each([
    ['(-7) / 2', '-4'],
    ['(-7) % 2', '1'],
    ['7 % -2', '-1'],
    ['Line.(0 - 1) % 3', 'Line.2'],
    ['#<1, 2> ^ <3>', '3'],
    ['<x | x <- <1..5>, x > 3>', '<4, 5>'],
    ['<-1, 2>==<-1>^<2>', 'true'],
    ['{- a {- nested -} comment -} 1', '1'],
    ['take(3, from(5))', '<5, 6, 7>'],
    ['head(<x | x <- <1..>, x % 7 == 0>)', '7'],
    ['first(1, head(<>))', '1'],
    ['let unused = 1 / 0 within 2', '2'],
    ['let (a, b) = (1, head(<>)) within a + 1', '2'],
    ['add(1)(2) + (\\ x, y @ x * y)(3, 4)', '15'],
    ['size(Node.Leaf.Node.Leaf.Leaf)', '3'],
    ['ends(<1, 2, 3>)', '(1, 3)'],
    ['{(all, n) | all@@(Line.n) <- Thin}', '{(Line.0, 0), (Line.1, 1)}'],
    ['Pair', '{0.false, 0.true, 1.false, 1.true}'],
    ['{| draw.Box.1.true |}', '{draw.Box.1.true.false, draw.Box.1.true.true}'],
    ['extensions(Box.0)', '{false, true}'],
    ['member(big.5.<1, 2>, diff(Events, {| draw |}))', 'true'],
    ['member(Node.Leaf.Leaf, Tree) and {1..} <= {0..} and diff({1..}, {1}) == {2..}', 'true'],
    ['Set({1, 2})', '{{}, {1}, {1, 2}, {2}}'],
    ['card({(x % 20, {x % 3, 5}) | x <- {0..999}})', '60'],
    ['mapUpdate((| 2 => "b" |), 1, "a")', '(| 1 => "a", 2 => "b" |)'],
    ['((| 2 => 0 |) < (| 1 => 5, 2 => 1 |), (| 1 => 0 |) <= (| 2 => 0 |))', '(true, false)'],
    ['((<1>, 9) < (<2>, 0), (1, {0, 1}) <= (1, {0}))', '(true, false)'],
    ['show(Line.1) ^ "!"', '"Line.1!"'],
    ['#append(30000, <1..3>)', '30003'],
    ['take(3, ones) ^ take(8, fibs)', '<1, 1, 1, 0, 1, 1, 2, 3, 5, 8, 13>'],
    ['sum(200000, 0)', '20000100000'],
  ])('%s', (expression, value) => {
    expect(printed(expression, DATA)).toBe(value);
  });
});

test('of many clauses that start with constants, the first that matches counts', () => {
  const clauses = [
    ...[3, -1, 5, 7].flatMap((key) => [`f(${key}, 0) = ${key}`, `f(${key}, 1) = 100`]),
    'f(3, _) = 33',
    'f(_, 2) = 2',
    'f(5, _) = 55',
    ...[0, 1, 2].flatMap((key) => [`g(Line.${key}) = ${key}`, `g(Box.${key % 2}.true) = ${10 + key}`, 'g(Dot) = 9']),
    'g(_) = -1',
  ];
  const calls = '<f(-1, 0), f(7, 1), f(3, 2), f(5, 2), f(5, 3), f(4, 2)> ^ <g(s) | s <- seq(Shape)>';
  expect(printed(calls, DATA + clauses.join('\n'))).toBe('<-1, 100, 33, 2, 55, 2, 9, 0, 1, 2, -1, 10, -1, 11>');
});

test('ten thousand processes in sequence run in order', () => {
  const script = `channel c : {1..10000}
    Count(n) = c.n -> Count(n % 10000 + 1)
    P = (; i : <1..10000> @ c.i -> SKIP) ; P`;
  expect(areEquivalent(script, 'P', 'Count(1)')).toEqual(['holds', 'holds']);
});

test('a large set has the order of a small one', () => {
  const members = 'x <- {(-20)..20}, s <- Shape';
  const big = printed(
    `<p | p <- seq({(s, <x>, {x % 2}) | ${members}}), member(p, Few)>`,
    `${DATA}Few = {(s, <x>, {x % 2}) | x <- { -1, 0, 7}, s <- Shape}`,
  );
  expect(big).toBe(printed('seq({(s, <x>, {x % 2}) | x <- { -1, 0, 7}, s <- Shape})', DATA));
});

/** Both ways round in the failures-divergences model. */
const areEquivalent = (declarations, p, q) => verdicts(`${declarations}\nassert ${p} [FD= ${q}\nassert ${q} [FD= ${p}`);

describe('two ways to write one process are equivalent', () => {
  const declarations = `
    datatype T = X.{0, 1} | Y
    channel a, b, tock, full, empty
    channel c, d : {0, 1}
    channel e : T.T
    transparent chase, prioritisepo, loop, deter, trace_watchdog, normal
    Copy = c?x -> d!x -> Copy
    Timed(\\ _ @ 0) {
      Late = WAIT(1) ; a -> STOP
      Both = (SKIP ||| WAIT(1)) ; b -> STOP
    }`;
  test.each([
    ['e?X.x?y -> c!x -> STOP', '[] x : {0, 1}, y : T @ e.X.x.y -> c.x -> STOP'],
    ['e?both -> e!both -> STOP', '[] x : T, y : T @ e.x.y -> e.x.y -> STOP'],
    ['e$x:{Y, X.0}?y -> STOP', '(e.Y?_ -> STOP) |~| (e.X.0?_ -> STOP)'],
    ['a -> STOP \\ {a} ||| b -> STOP', 'b -> STOP'],
    ['(a -> b -> STOP) |\\ {b}', 'b -> STOP'],
    ['if true then STOP else a -> STOP [] b -> STOP', 'STOP'],
    ['; x : <0, 1> @ c.x -> SKIP', 'c.0 -> c.1 -> SKIP'],
    ['||| x : {} @ x', 'SKIP'],
    ['|| x : {0, 1} @ [{c.x, a}] c.x -> a -> STOP', '(c.0 -> SKIP ||| c.1 -> SKIP) ; a -> STOP'],
    ['[d <-> c] _ : <0, 1> @ Copy', 'BUFFER(2, {(c.x, d.x) | x <- {0, 1}})'],
    ['(c?x -> STOP)[[c <- d]]', 'd?x -> STOP'],
    ['loop(a -> SKIP)', 'RUN({a})'],
    ['let P = (a -> b -> P) \\ {b} within P', 'RUN({a})'],
    ['chase((a -> b -> STOP [] c.0 -> STOP) \\ {a})', 'b -> STOP'],
    ['chase((normal(a -> d.0 -> STOP) [] b -> STOP) \\ {a, b})', 'd.0 -> STOP'],
    ['chase(normal(a -> STOP |~| a -> b -> STOP))', 'a -> STOP'],
    ['prioritisepo(a -> STOP [] b -> STOP, {a, b}, {(a, b)}, {a})', 'a -> STOP'],
    ['deter(a -> STOP |~| (a -> STOP [] b -> STOP))', 'a -> STOP'],
    ['trace_watchdog(STOP, {a}, b)', 'a -> b -> STOP'],
    ['SIGNAL_BUFFER(1, full, empty, {(a, b)})', 'let E = empty -> E [] a -> F\n F = full -> F [] b -> E within E'],
    ['Late', 'tock -> (let W = tock -> W [] a -> RUN({tock}) within W)'],
    ['Both', 'tock -> (let W = tock -> W [] b -> RUN({tock}) within W)'],
  ])('%s', (p, q) => {
    expect(areEquivalent(declarations, `(${p})`, `(${q})`)).toEqual(['holds', 'holds']);
  });
});

test('a failure watchdog deadlocks with just the processes that refuse too much', () => {
  const watched = (process) =>
    `assert ${process} [| {a, b} |] failure_watchdog(Spec, {a, b}, bang) :[deadlock free [F]]`;
  const script = `channel a, b, bang\nexternal failure_watchdog\nSpec = a -> Spec [] b -> Spec\n${watched('Spec')}\n${watched('RUN({a})')}`;
  expect(verdicts(script)).toEqual(['holds', 'violated']);
});

test('each instance of a module has channels and constants of its own', () => {
  const script = `
    module Counter(limit)
      Count(n) = n < limit & up -> Count(n + 1)
    exports
      channel up
      Start = Count(0)
    endmodule
    instance One = Counter(1)
    instance Two = Counter(2)
    assert Two::Start :[has trace]: <Two::up, Two::up>
    assert One::Start :[has trace [T]]: <One::up, One::up>
    assert not Two::Start [T= One::Start`;
  expect(verdicts(script)).toEqual(['holds', 'violated', 'holds']);
});

test('beyond the traces model, a process has a trace only if it cannot refuse it', () => {
  const claims = ['T', 'F', 'FD'].map((model) => `:[has trace [${model}]]: <a>`);
  const script = (process) => `channel a\n${claims.map((claim) => `assert ${process} ${claim}`).join('\n')}`;
  expect(verdicts(script('a -> STOP |~| STOP'))).toEqual(['holds', 'violated', 'violated']);
  expect(verdicts(script('a -> STOP |~| DIV'))).toEqual(['holds', 'holds', 'violated']);
});

test('tau priority holds back an event while a hidden step can happen', () => {
  const claim = 'assert b -> STOP [T= (a -> b -> STOP [] tock -> STOP) \\ {a}';
  expect(verdicts(`channel a, b, tock\n${claim}\n${claim} :[tau priority]: {tock}`)).toEqual(['violated', 'holds']);
});

test('a component that only its partner keeps finite, and within its types, is no obstacle', () => {
  const script = `
    channel up, down
    channel level : {0..2}
    Count(n) = up -> Count(n + 1) [] down -> Count(n - 1) [] level!n -> Count(n)
    Limit = up -> up -> down -> down -> Limit
    assert Count(0) [| {up, down} |] Limit :[deadlock free]`;
  expect(outcomes(script)).toMatchObject([{ verdict: 'holds', states: 4 }]);
});

test('a process that spawns copies of itself is checked as far as the answer needs', () => {
  const [{ counterexample }] = outcomes(
    'channel a, b\nP = a -> (P ||| b -> STOP)\nS = a -> (S [] b -> S)\nassert S [T= P',
  );
  expect(counterexample).toMatchObject({ trace: ['a', 'a', 'b'], event: 'b' });
});

test('a continuation keeps the variables that it needs only through a let', () => {
  const script =
    'channel c : {0..2}\nP(x) = let y = x + 1 within c.0 -> c.0 -> c.y -> STOP\nassert P(1) :[has trace]: <c.0, c.0, c.2>';
  expect(verdicts(script)).toEqual(['holds']);
});

test('a state is known by the variables that it still needs', () => {
  const [{ states }] = outcomes('channel c : {0..99}\nchannel a\nP = c?x -> a -> P\nassert P :[deadlock free]');
  expect(states).toBe(2);
});

test('compression makes a system small that is far too large without it', () => {
  const script = (compress) => `
    transparent ${compress}
    channel pass : {0..30}
    Cell(i) = pass.i -> pass.i + 1 -> Cell(i)
    Chain(0) = Cell(0)
    Chain(n) = ${compress}((Chain(n - 1) [| {pass.n} |] Cell(n)) \\ {pass.n})
    assert Chain(29) :[deadlock free]`;
  for (const compress of ['normal', 'diamond', 'wbisim', 'dbisim']) {
    expect(outcomes(script(compress))).toMatchObject([{ verdict: 'holds', states: 31 }]);
  }
});

test('a large system is reduced without being asked, and its deadlock is still a nearest one', () => {
  const script = `
    N = 18
    channel up, down : {0..N-1}.{0..N-1}
    Phil(i) = up.i.i -> up.i.(i + 1) % N -> down.i.i -> down.i.(i + 1) % N -> Phil(i)
    Fork(f) = up?i!f -> down.i.f -> Fork(f)
    assert (||| i : {0..N-1} @ Phil(i)) [| Events |] (||| f : {0..N-1} @ Fork(f)) :[deadlock free]`;
  const [{ counterexample, states }] = outcomes(script);
  expect(counterexample.trace).toHaveLength(18);
  expect(states).toBeLessThan(20_000);
});
