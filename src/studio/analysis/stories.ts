import type { Belief, CheckResult, Evidence, Finding, Mutant, Run } from '../../index.ts';

/** A finding with all that its replay needs. */
export interface Story extends Finding {
  run?: Run;
  /** For a slip: what it takes out of the model, and what it puts in. */
  change?: { original: string; replacement: string };
  watcher?: { name: string; sees: readonly string[]; beliefs: readonly Belief[]; task?: string };
}

/** A mutant of the model, with what became of it. */
export interface Slip extends Pick<Mutant, 'line' | 'site' | 'outcome'> {
  /** The element or flow that it changes. */
  element?: string;
  story: Story;
}

export function storyOf(finding: Finding): Story {
  return { ...finding, run: finding.firing && { firing: finding.firing } };
}

/** The finding's first detail tells the change, which the card shows by itself. */
export function slipOf(
  { line, site, outcome, elements, operator, original, replacement }: Mutant,
  finding: Finding,
): Slip {
  const story: Story = {
    ...finding,
    verdict: outcome === 'killed' ? 'violated' : outcome === 'survived' ? 'holds' : 'unknown',
    title: operator[0].toUpperCase() + operator.slice(1).replaceAll('-', ' '),
    details: finding.details.slice(1),
    change: { original, replacement },
  };
  return { line, site, outcome, element: elements.at(0), story };
}

/** Each leak of an opacity check has one violated finding, in the same order. */
export function storiesOf(findings: readonly Finding[], results: readonly CheckResult[]): Story[] {
  const watched = results.flatMap((result) => {
    if (result.kind !== 'opacity' || result.verdict !== 'violated') return [];
    const { observer = '', sees = [], leaks = [] } = result as typeof result & { observer?: string; sees?: string[] };
    return leaks.map((leak) => ({
      run: runOf(leak),
      watcher: { name: observer, sees, beliefs: leak.beliefs, task: 'task' in leak ? leak.task : undefined },
    }));
  });
  return findings.map((finding) =>
    finding.rule.startsWith('opacity/') && finding.verdict === 'violated'
      ? { ...finding, ...watched.shift() }
      : storyOf(finding),
  );
}

export function runOf({ firing, initial, witness }: Evidence): Run {
  return firing ? { firing } : { initial, witness };
}
