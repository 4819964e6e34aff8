import { counted, listed } from '../../base/words.ts';
import type { Job } from '../../checks/job.ts';
import { type CspModel, readCsp } from '../../models/csp/read.ts';
import type { Definition } from '../../models/csp/syntax/tree.ts';
import { contains, type Mutator, type Slip, textSlip } from '../slip.ts';
import { eventChanges } from './events.ts';
import { examiner } from './examiner.ts';
import { expressionChanges } from './expressions.ts';
import { Outline, type Place } from './outline.ts';
import { isProcess, sidesOf, systemOf } from './parts.ts';
import { processChanges } from './processes.ts';

// prettier-ignore
const operators = [
  'replace-comparison', 'replace-arithmetic', 'replace-logic', 'drop-operand', 'swap-operands', 'negate', 'off-by-one',
  'replace-name', 'replace-condition', 'swap-branches', 'replace-set-function', 'move-range',
  'drop-event', 'repeat-event', 'insert-event', 'replace-event', 'swap-events', 'swap-fields', 'output-to-input',
  'input-to-output', 'drop-restriction',
  'swap-choice', 'drop-branch', 'drop-guard', 'replace-process', 'replace-call', 'swap-arguments', 'interleave',
  'add-channel', 'drop-channel', 'drop-renaming',
];
const NAMES_SHOWN = 8;

export const mutator: Mutator<CspModel> = { operators, slips, examiner, statesProperty: true };

function* slips(job: Job<CspModel>, ofProperty: boolean): Generator<Slip> {
  const { source, request, notes } = job;
  // Read as it is written, so that --set does not change the ids.
  const { script } = readCsp(source, request, {});
  const sides = sidesOf(script, request.assert);
  const used = new Set(sides.flatMap(({ process, against }) => [...process, ...against]));
  const system = systemOf(script, sides);
  const targets = ofProperty ? used : system;
  const spans = sides.flatMap(({ assertion }) => (ofProperty ? assertion : assertion.process));
  const isTarget = ({ node, owner }: Place): boolean =>
    node.end <= source.text.length &&
    (owner
      ? targets.has(owner) && ['function', 'value'].includes(owner.kind)
      : spans.some((span) => contains(span, node)));

  const outline = new Outline(script, source.text);
  for (const place of outline.places.filter(isTarget)) {
    const site = outline.siteOf(place);
    for (const changes of [expressionChanges, eventChanges, processChanges]) {
      for (const change of changes(outline, place, targets)) yield textSlip(source.text, site, change);
    }
  }

  const note = (why: string, isLeft: (own: Definition) => boolean): void => {
    const names = script.definitions
      .filter((own) => isProcess(own.bindings[0]?.type) && isLeft(own))
      .map(({ bindings }) => bindings[0].name);
    const shown =
      names.length > NAMES_SHOWN
        ? [...names.slice(0, NAMES_SHOWN), counted(names.length - NAMES_SHOWN, 'other')]
        : names;
    if (names.length > 0) notes.push(`Not mutated, ${why}: ${listed(shown)}.`);
  };
  note('as part of the property (see --property)', (own) => used.has(own) && !targets.has(own));
  note('since no chosen assertion checks them', (own) => !used.has(own) && own.end <= source.text.length);
  note('since another file defines them', (own) => targets.has(own) && own.end > source.text.length);
}
