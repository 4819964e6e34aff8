import { isWorkflowNet } from '../../analyses/soundness/workflow-net.ts';
import { groupBy } from '../../base/collections.ts';
import type { Model } from '../../checks/model.ts';

/** The parts of a model that can be labelled. Only nets and BPMN models have any. */
export interface Outline {
  kind: Model['kind'];
  tasks: { id: string; name: string }[];
  groups: { kind: 'lane' | 'pool' | 'sub-process'; id: string; name: string; tasks: string[]; messages: string[] }[];
  /** Whether it has cases that should complete, and so can be sound. */
  hasCases: boolean;
}

export function outlineOf(model: Model): Outline {
  if (model.kind !== 'net' && model.kind !== 'bpmn')
    return { kind: model.kind, tasks: [], groups: [], hasCases: false };
  const { elements, participants, messages } = model.net;
  const tasks = elements.filter(({ role }) => role === 'task');
  const within = groupBy(
    tasks.flatMap(({ id, aliases }) => aliases.map((alias) => ({ id, alias }))),
    ({ alias }) => alias,
  );
  const subProcesses = elements.filter(({ id, role }) => role === 'routing' && within.has(id));
  return {
    kind: model.kind,
    tasks: tasks.map(({ id, name }) => ({ id, name })),
    groups: [
      ...participants.map(({ kind, id, name, members }, at) => ({
        kind,
        id,
        name,
        tasks: members.filter((member) => elements[member].role === 'task').map((member) => elements[member].id),
        messages: messages
          .filter(({ senders, receivers }) => senders.includes(at) || receivers.includes(at))
          .map((own) => own.id),
      })),
      ...subProcesses.map(({ id, name }) => ({
        kind: 'sub-process' as const,
        id,
        name,
        tasks: within.get(id)!.map((task) => task.id),
        messages: [],
      })),
    ],
    hasCases: model.kind === 'bpmn' || isWorkflowNet(model.net),
  };
}
