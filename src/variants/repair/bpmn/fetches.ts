import type { Job } from '../../../analyses/job.ts';
import { groupBy } from '../../../base/collections.ts';
import { nameOf } from '../../../models/bpmn/diagram.ts';
import type { BpmnModel } from '../../../models/bpmn/read.ts';
import { folded } from '../../../models/process/element.ts';
import { requireVariables, Selectors } from '../../../spec/selectors.ts';
import type { Looks } from '../looks.ts';
import type { FetchLimit } from '../notation.ts';
import type { ProcessEdit } from '../types.ts';
import { workersOf } from './data.ts';

/**
 * Job workers get every variable in scope, and a form that was not found may show any. What they really take is a matter
 * of code or of another file, which only the spec file can tell.
 */
export class Fetching {
  /** By step, as selectors: its job workers, or else the step itself. */
  readonly fetchers = new Map<string, string[]>();
  readonly #job: Job<BpmnModel>;

  constructor(job: Job<BpmnModel>) {
    const { nodes, variables } = job.model.diagram;
    const unread = new Set(variables?.gaps.flatMap(({ kind, owner }) => (kind === 'missing form' ? owner : [])));
    for (const node of nodes) {
      const workers = node.data?.getsAll ? workersOf(node) : [];
      if (workers.length > 0) this.fetchers.set(node.id, workers);
      else if (unread.has(node.id)) this.fetchers.set(node.id, [node.id]);
    }
    this.#job = job;
  }

  /** The variables that are fetched for the step by default. */
  fetchedFor(step: string): string[] {
    const { net, values } = this.#job.model;
    const element = this.fetchers.has(step) ? net.elements.findIndex(({ id }) => id === step) : -1;
    const visible = values && element >= 0 ? values.inScope(element).map((at) => values.variables[at]) : [];
    return visible.flatMap(({ kind, name }) => (kind === 'variable' ? name : []));
  }

  /** `unmapped` gives the local variables that a step no longer has. */
  limits(edits: readonly ProcessEdit[], looks: Looks, unmapped: (step: string) => readonly string[]): FetchLimit[] {
    const wishes = edits.flatMap((edit) =>
      edit.kind === 'withhold'
        ? (this.fetchers.get(edit.step) ?? []).flatMap((fetcher) =>
            this.#observersFor(edit.step, fetcher, looks).map((observer) => ({ ...edit, fetcher, observer })),
          )
        : [],
    );
    return [...groupBy(wishes, ({ observer }) => observer)].map(([observer, own]) => {
      const withheld = [...new Set(own.map(({ variable }) => variable))];
      // One list holds for all that an observer of the spec file sees.
      const others = [...this.#stepsSeenBy(observer)].flatMap((step) => this.fetchers.get(step) ?? []);
      const fetchers = [...new Set([...own.map(({ fetcher }) => fetcher), ...others])];
      const steps = [...this.fetchers].flatMap(([step, its]) =>
        its.some((one) => fetchers.includes(one)) ? step : [],
      );
      const stated = this.#job.spec.data.observers?.[observer]?.fetches;
      const lost = steps.map(unmapped);
      const offered = steps.flatMap((step, at) => this.fetchedFor(step).filter((name) => !lost[at].includes(name)));
      const gone = [...withheld, ...lost.flat().filter((name) => !offered.includes(name))];
      const fetched = stated ? [stated].flat().flatMap((selector) => this.#spelledOut(selector, gone)) : offered;
      return {
        observer,
        steps,
        fetchers,
        withheld,
        kept: [...new Set(fetched)].filter((name) => !gone.includes(name)),
      };
    });
  }

  /** A glob, or the name of a whole, gives way to the names that it stands for if one of those is withheld. */
  #spelledOut(selector: string, withheld: readonly string[]): string[] {
    const { model, spec } = this.#job;
    const { variables } = model.values!;
    const names = requireVariables(variables, selector, spec.blame(['observers'])).map((one) => variables[one].name);
    return names.some((name) => withheld.includes(name)) ? names : [selector];
  }

  /** Those of the spec file that are the fetcher, or that the step leaks to; or else a new one. */
  #observersFor(step: string, fetcher: string, looks: Looks): string[] {
    const names = Object.keys(this.#job.spec.data.observers ?? {});
    const known = names.filter(
      (name) =>
        this.#selectorsOf(name).some((selector) => folded(selector) === folded(fetcher)) ||
        (looks.observersOf(step).has(name) && this.#stepsSeenBy(name).has(step)),
    );
    if (known.length > 0) return known;
    const node = this.#job.model.diagram.nodes.find(({ id }) => id === fetcher);
    let name = node ? `form of ${nameOf(node)}` : fetcher.slice('worker:'.length);
    while (names.includes(name)) name += '_';
    return [name];
  }

  /** One who sees steps under labels is handed nothing by them. */
  #selectorsOf(observer: string): string[] {
    return [this.#job.spec.data.observers?.[observer]?.sees].flat().filter((sees) => typeof sees === 'string');
  }

  #stepsSeenBy(observer: string): Set<string> {
    const { model, spec } = this.#job;
    const [index, blame] = [new Selectors(model.net, model.values?.variables), spec.blame(['observers', observer])];
    const seen = this.#selectorsOf(observer).flatMap(
      (selector) =>
        index.participants(selector, blame)?.flatMap(({ members }) => members) ?? index.elements(selector, blame),
    );
    return new Set(seen.map((element) => model.net.elements[element].id));
  }
}
