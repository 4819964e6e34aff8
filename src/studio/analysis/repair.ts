import {
  distinctEdits,
  idInCopy,
  InputError,
  type InputFile,
  type ModelRepair,
  openView,
  type ProcessEdit,
  readText,
  repair,
  type Request,
} from '../../api/index.ts';
import { shownFinding, type ShownFinding } from './findings.ts';
import { orThrow, workerRequest } from './request.ts';
import type { DraftSnapshot } from './snapshot.ts';

export interface ShownRepair extends ModelRepair {
  /** What its edits ask for, each thing once. */
  sentences: string[];
}

export interface OfferedRepairs {
  repairs: ShownRepair[];
  /** If there are none: what was tried, and what stood in the way. */
  findings: ShownFinding[];
}

/** A model with one repair made. */
export interface RepairPreview {
  repair: ShownRepair;
  /** Its place in the list, from 1. */
  pick: number;
  snapshot: DraftSnapshot;
  /** By id, what the repair has done to each step. */
  changes: Map<string, ProcessEdit['kind']>;
}

export async function seekRepairs(snapshot: DraftSnapshot): Promise<OfferedRepairs> {
  const { repairs, findings } = await orThrow(repair(workerRequest(snapshot)));
  // That there is no repair is no further fault of the model.
  const told = findings.map((own): ShownFinding => ({
    ...shownFinding(own),
    verdict: own.verdict === 'violated' ? 'info' : own.verdict,
  }));
  const shown = repairs.map((own) => ({ ...own, sentences: distinctEdits(own).map(({ text }) => text) }));
  return { repairs: shown, findings: repairs.length > 0 ? [] : told };
}

/** The edits of a process are checked once more, with no search. */
export async function previewRepair(
  snapshot: DraftSnapshot,
  chosen: ShownRepair,
  pick: number,
): Promise<RepairPreview> {
  const request = workerRequest(snapshot);
  const edits = chosen.edits.flatMap((edit) => ('states' in edit ? [] : edit));
  const { repaired, repairedSpec } = await orThrow(
    repair({ ...request, ...(edits.length > 0 ? { edits } : { pick }) }),
  );
  if (!repaired) {
    const message = 'With its drawing, the edited model did not pass the checks.';
    throw new InputError({ code: 'studio/failed', message, remedy: 'Choose another repair.' });
  }
  const isCopy = repaired.name === `${request.model.name}.bpmn`;
  const changes: RepairPreview['changes'] = new Map(
    edits.flatMap((edit) =>
      (edit.kind === 'cover' ? [] : 'steps' in edit ? edit.steps : [edit.step]).map((id) => [
        isCopy ? idInCopy(id) : id,
        edit.kind,
      ]),
    ),
  );
  if (edits.some(({ kind }) => kind === 'cover'))
    for (const id of await addedTasks(request, repaired)) changes.set(id, 'cover');
  const model = { name: repaired.name, content: readText(repaired) };
  const spec = repairedSpec ? { ...snapshot.spec, content: readText(repairedSpec) } : snapshot.spec;
  return { repair: chosen, pick, snapshot: { ...snapshot, model, spec }, changes };
}

async function addedTasks(request: Request, repaired: InputFile): Promise<string[]> {
  const tasksOf = async (model: InputFile): Promise<string[]> =>
    (await openView({ ...request, model, spec: undefined })).outline.tasks.map(({ id }) => id);
  const old = new Set((await tasksOf(request.model)).flatMap((id) => [id, idInCopy(id)]));
  return (await tasksOf(repaired)).filter((id) => !old.has(id));
}
