import type { Budget } from '../../base/budget.ts';
import { groupBy } from '../../base/collections.ts';
import type { Job } from '../../checks/job.ts';
import type { NetModel } from '../../checks/model.ts';
import type { BpmnModel } from '../../models/bpmn/read.ts';
import { withBoundedNet } from '../../models/net/bounds.ts';
import { elementOf, type Net } from '../../models/net/net.ts';
import { compareConduct, Conduct, once } from '../compare.ts';
import type { Examiner } from '../slip.ts';

/** The steps are the tasks. One that is done in another lane is another step. */
export function examiner<Kind extends NetModel | BpmnModel>({ model: { net: original } }: Job<Kind>): Examiner<Kind> {
  const namesakes = groupBy(original.elements, ({ name }) => name);
  const homes = lanesOf(original);
  const conductOf = (net: Net, budget: Budget, like?: Conduct): Conduct => {
    const lanes = lanesOf(net);
    const nameOf = (transition: number): string | undefined => {
      const { id, name, role } = elementOf(net, transition);
      if (net.transitions[transition].silent || role === 'routing') return undefined;
      const own = namesakes.get(name)?.length === 1 ? name : `${name} (${id})`;
      return lanes.get(id) === homes.get(id) ? own : `${own} in ${lanes.get(id) ?? 'no lane'}`;
    };
    return withBoundedNet(net, budget, { forgetsSinks: true }, (system) => new Conduct(system, nameOf, budget, like));
  };
  const before = once((budget) => conductOf(original, budget));
  return {
    compare: ({ net }, budget) => compareConduct(before(budget), conductOf(net, budget, before(budget)), budget),
  };
}

/** The innermost lane of each element, by id. */
function lanesOf({ participants, elements }: Net): Map<string, string> {
  const lanes = participants.filter(({ kind }) => kind === 'lane').sort((a, b) => a.offset - b.offset);
  return new Map(lanes.flatMap(({ name, members }) => members.map((member) => [elements[member].id, name])));
}
