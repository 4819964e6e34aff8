import type { Detail, Finding } from '../../base/finding.ts';
import { quoted } from '../../base/words.ts';
import type { AssumedValue } from '../../models/data/variables.ts';
import type { Net } from '../../models/net/net.ts';
import type { ProcessModel } from '../../models/process/model.ts';

const MAX_ASSUMED = 3;

/** What one reading gave. */
interface ReadingFindings {
  readonly model: ProcessModel;
  readonly findings: readonly Finding[];
}

/** The wanted findings of all readings, each once, and with what it assumes. */
export function findingsAcross(
  readings: readonly ReadingFindings[],
  isWanted: (finding: Finding) => boolean,
): Finding[] {
  const keyOf = ({ rule, title }: Finding): string => `${rule} ${title}`;
  const keys = readings.map(({ findings }) => new Set(findings.filter(isWanted).map(keyOf)));
  const exact = readings.map(({ model }) => model).filter(({ values }) => !values!.isBlend);
  return readings.flatMap(({ model, findings }, at) =>
    findings
      .filter((finding) => isWanted(finding) && keys.findIndex((own) => own.has(keyOf(finding))) === at)
      .map((finding) => {
        const without = exact.filter((_, other) => !keys[other].has(keyOf(finding)));
        return finding.firing || finding.verdict === 'violated' ? withAssumed(finding, model, exact, without) : finding;
      }),
  );
}

/** What sets a reading apart from the nearest of those `without` some result. */
export function assumedIn({ values }: ProcessModel, without: readonly ProcessModel[]): AssumedValue[] {
  const exact = values!.isBlend ? [] : without.filter((other) => !other.values!.isBlend);
  const differences = exact.map((other) =>
    values!.assumed.filter(({ isFresh }, at) => isFresh !== other.values!.assumed[at].isFresh),
  );
  return differences.sort((a, b) => a.length - b.length)[0]?.slice(0, MAX_ASSUMED) ?? [];
}

/** With no reading to set it apart from, a finding assumes the values on its run that all readings keep. */
function withAssumed(
  finding: Finding,
  reading: ProcessModel,
  all: readonly ProcessModel[],
  without: readonly ProcessModel[],
): Finding {
  const { net, values } = reading;
  const passed = new Set(finding.firing?.map((step) => net.transitions[step]?.element));
  const isAlwaysKept = (at: number): boolean => all.length > 0 && all.every((own) => !own.values!.assumed[at].isFresh);
  const kept = values!.assumed.filter(({ element }, at) => isAlwaysKept(at) && passed.has(element));
  const more = (without.length > 0 ? assumedIn(reading, without) : kept.slice(0, MAX_ASSUMED)).flatMap(
    (own): Detail[] => {
      const { text, line } = assumptionText(own, net.elements);
      return [
        { label: 'this assumes', text },
        { label: 'if not, state', text: line },
      ];
    },
  );
  const before = finding.details.findIndex(({ role }) => role === 'mend');
  return { ...finding, details: finding.details.toSpliced(before < 0 ? finding.details.length : before, 0, ...more) };
}

/** In words, and the line of the spec file that would say otherwise. */
export function assumptionText(
  { name, isCondition, isFresh, element, earlier, task }: AssumedValue,
  elements: Net['elements'],
): { text: string; line: string } {
  const [from, to] = [earlier, element].map((own) => quoted(elements[own].name));
  const stretch = earlier === element ? `from one visit of ${to} to the next` : `from ${from} to ${to}`;
  const writers = isFresh ? '' : task === undefined ? 'TASK' : yamlText(elements[task].name);
  return {
    text: `${quoted(name)} ${isFresh ? 'can change' : 'keeps its value'} ${stretch}`,
    line: `data: { ${isCondition ? 'VARIABLE' : yamlText(name)}: { writtenBy: [${writers}] } }`,
  };
}

function yamlText(text: string): string {
  const isPlain = /^\p{L}[\p{L}\p{N}_. ]*$/u.test(text) && !/^(true|false|null)$/i.test(text);
  return isPlain ? text : JSON.stringify(text);
}
