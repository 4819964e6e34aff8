import type { Detail } from '../../base/finding.ts';
import { counted, listed } from '../../base/words.ts';
import { type Behaviour, TAU } from '../../models/csp/machine/behaviour.ts';
import type { Catalogue } from '../../models/csp/machine/catalogue.ts';
import { Network } from '../../models/csp/machine/network.ts';
import type { Acceptance } from '../../models/csp/machine/normal-form.ts';
import { Prioritised } from '../../models/csp/machine/priority.ts';
import type { Flaw, Violation } from './evidence.ts';

export interface Step {
  /** `τ` for an internal choice or the like. */
  event: string;
  hidden: boolean;
}

/** A violation in the script's own names. The fields beyond `trace` are those of its kind of flaw. */
export interface Counterexample {
  kind: Flaw['kind'];
  /** The visible events before the flaw. */
  trace: string[];
  /** The same with its silent steps. */
  steps: Step[];
  /** False if the system was too large to make sure that no shorter run shows a flaw. */
  shortest?: boolean;
  event?: string;
  accepts?: string[];
  /** The specification offers all of one of these. */
  required?: string[][];
  loop?: string[];
  /** In refusal testing: before each event of the trace and after the last, what was on offer, if that could be seen. */
  offers?: (string[] | null)[];
  /** On request: the events of each component that took part, under its own names for them. */
  components?: { name: string; events: string[] }[];
}

const EVENTS_SHOWN = 12;
const SETS_SHOWN = 4;

export function nameViolation(
  violation: Violation,
  process: Behaviour,
  catalogue: Catalogue,
  isVerbose: boolean,
): Counterexample {
  const { flaw, offers } = violation;
  const name = (event: number): string => catalogue.eventName(event);
  const names = (events: Acceptance): string[] => catalogue.sorted(events).map(name);
  const all = flaw.kind === 'divergence' ? [...violation.labels, ...flaw.lasso.lead] : violation.labels;
  const events = all.map((label) => process.eventOf(label));
  if (flaw.kind === 'trace' || flaw.kind === 'refusal-trace') events.pop();
  return {
    kind: flaw.kind,
    trace: events.filter((event) => event > TAU).map(name),
    steps: events.map((event) => ({ event: name(event), hidden: event <= TAU })),
    event: 'event' in flaw ? name(flaw.event) : undefined,
    accepts: 'accepts' in flaw ? names(flaw.accepts) : undefined,
    required: 'required' in flaw ? catalogue.sortedSets(flaw.required).map((events) => events.map(name)) : undefined,
    loop: 'lasso' in flaw ? flaw.lasso.loop.map((label) => name(process.eventOf(label))) : undefined,
    offers:
      offers && [...events, 1].flatMap((event, at) => (event > TAU ? [offers[at] ? names(offers[at]) : null] : [])),
    components: isVerbose ? sharesOf(process, all, catalogue) : undefined,
  };
}

function sharesOf(process: Behaviour, labels: readonly number[], catalogue: Catalogue): Counterexample['components'] {
  if (process instanceof Prioritised) return sharesOf(process.inner, labels, catalogue);
  if (!(process instanceof Network)) return undefined;
  const { tables } = process;
  const shares = tables.leaves.map(({ name }, index) => ({
    name: name ?? `component ${index + 1}`,
    events: [] as string[],
  }));
  for (const port of labels.flatMap((rule) => tables.portsOf(rule))) {
    if (tables.portEvent[port] !== TAU)
      shares[tables.portLeaf[port]].events.push(catalogue.eventName(tables.portEvent[port]));
  }
  return shares.filter(({ events }) => events.length > 0);
}

function setText(events: readonly string[]): string {
  const rest = events.length > EVENTS_SHOWN ? [`and ${counted(events.length - EVENTS_SHOWN, 'other')}`] : [];
  return `{${[...events.slice(0, EVENTS_SHOWN), ...rest].join(', ')}}`;
}

function offering(events: readonly string[]): string {
  return events.length === 0 ? 'it offers nothing' : `it offers only ${setText(events)}`;
}

export function describeCounterexample(found: Counterexample, isVerbose: boolean): Detail[] {
  const { trace, steps, offers, components } = found;
  const seen = offers && trace.map((event, at) => (offers[at] ? `${event} (offering ${setText(offers[at])})` : event));
  const details: Detail[] = [{ label: 'after', steps: seen ?? trace }, ...flawDetails(found)];
  if (found.shortest === false)
    details.push({ label: 'note', text: 'the system is large, and a shorter run may exist' });

  const run = steps.filter(({ event }) => event !== 'τ').map(({ event, hidden }) => (hidden ? `(${event})` : event));
  const hidden = run.length - trace.length;
  if (hidden > 0 && isVerbose) details.push({ label: 'with hidden events', steps: run });
  else if (hidden > 0) details.push({ label: 'left out', text: `${counted(hidden, 'hidden event')} (add --verbose)` });
  const rows = components?.map(({ name, events }) => [name, events.join(' → ')]) ?? [];
  return rows.length > 0 ? [...details, { label: 'who did what', header: ['component', 'its events'], rows }] : details;
}

function flawDetails({ kind, event, accepts = [], required = [], loop = [], offers }: Counterexample): Detail[] {
  const then = (text: string): Detail => ({ label: 'then', text });
  const but = (text: string): Detail => ({ label: 'but', text });
  switch (kind) {
    case 'trace':
      return [then(`it can do ${event}, which the specification forbids`)];
    case 'refusal-trace': {
      const last = offers?.at(-1);
      return [
        then(`${last ? `${offering(last)}, and ` : 'it '}does ${event}`),
        but('the specification cannot, having refused as much on the way'),
      ];
    }
    case 'refusal': {
      const missing = required.map((events) => setText(events.filter((own) => !accepts.includes(own))));
      const options = missing.length > SETS_SHOWN ? [...missing.slice(0, SETS_SHOWN), 'one of further sets'] : missing;
      const demand = options.length === 0 ? 'never comes to rest there' : `also offers ${listed(options, 'or')}`;
      return [then(offering(accepts)), but(`the specification ${demand}`)];
    }
    case 'revival':
      return [
        then(`${offering(accepts)}, and does ${event}`),
        but(`the specification offers more whenever it offers ${event}`),
      ];
    case 'nondeterminism':
      return [then(`it may do ${event}, and it may refuse it`)];
    case 'trace-refused':
      return [then(`it may refuse ${event}: ${offering(accepts)}`)];
    case 'trace-missing':
      return [then(`it cannot do ${event}`)];
    case 'deadlock':
      return [then('it deadlocks: no event is possible')];
    case 'divergence':
      return [then('it can diverge: go on for ever with hidden steps'), { label: 'the loop', steps: loop }];
  }
}
