import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { corpusCases, decided, example } from '../workflows/support.ts';
import { textOf, workflows } from '../workflows/twin.ts';

function z3(script) {
  const { stdout, error } = spawnSync('z3', ['-in', '-T:60'], { input: script, encoding: 'utf8' });
  if (error) throw error;
  return stdout.trim().split('\n');
}

const expectAccepted = (certificate) =>
  expect(z3(certificate)).toEqual(certificate.match(/\(check-sat\)/g).map(() => 'unsat'));

test.each(corpusCases().filter(({ verdict }) => verdict === 'safe'))(
  'Z3 accepts the certificate of $file with agents $agents',
  async ({ model, agents }) =>
    expectAccepted((await decided(model.content, { agents, certificate: true })).certificate),
);

test('Z3 accepts the certificates of random workflows', async () => {
  let checked = 0;
  await fc.assert(
    fc.asyncProperty(workflows, async (workflow) => {
      const { certificate } = await decided(textOf(workflow), {
        agents: workflow.agents,
        certificate: true,
        maxStates: 3_000_000,
      });
      if (!certificate) return;
      expectAccepted(certificate);
      checked++;
    }),
    { numRuns: Number(process.env.RUNS ?? 100), seed: Number(process.env.SEED ?? 1), endOnFailure: true },
  );
  expect(checked).toBeGreaterThan(10);
}, 600_000);

test('Z3 accepts names that are words of its own, or not ASCII', async () => {
  const text =
    'forall let:Bool, é:Größe  assert(let,é) -> distinct += (let,é) Declassify assert(let,é): let = xt Target distinct(xt,é)';
  expectAccepted((await decided(text, { certificate: true })).certificate);
});

const withInvariant = (point, body) => (text) =>
  text.replace(new RegExp(`(define-fun \\|invariant at ${point}\\|.*\\n)(?: .*\\n)+`), `$1  ${body})\n`);

test.each([
  ['one point claims nothing', withInvariant(3, 'true')],
  ['one point claims too much', withInvariant(5, 'false')],
  ['the start claims too much', withInvariant(0, 'false')],
  ['the repair is missing from its block', (text) => text.replace(/\(\|\$Conflict'?\| \|\?y\| \|\?q\|\)/g, 'false')],
])('Z3 rejects a certificate in which %s', async (_, damage) => {
  const { certificate } = await decided(example('conference-mended'), { certificate: true });
  expect(z3(damage(certificate))).toContain('sat');
});
