import { LimitReached, type Limits } from '../base/budget.ts';
import { type Diagnostic, InputError } from '../base/diagnostic.ts';
import type { FileAccess } from '../base/files.ts';
import type { AbsentMember } from '../base/notes.ts';
import type { Report } from '../run/report.ts';

interface Absence {
  readonly member: AbsentMember;
  /** The models that are known to lack it. */
  readonly models: Set<string>;
}

/** A party of a shared spec file may have members that one model lacks. One that all lack is mistyped, and hides what it sees. */
export class AbsentMembers {
  /** By spec file, and by selector. */
  readonly #absences = new Map<string, Map<string, Absence>>();

  add({ file, absentMembers = [] }: Report): void {
    for (const member of absentMembers) {
      const spec = member.diagnostic.file!;
      const own = this.#absences.get(spec) ?? new Map<string, Absence>();
      const absence = own.get(member.selector) ?? { member, models: new Set() };
      absence.models.add(file);
      this.#absences.set(spec, own.set(member.selector, absence));
    }
  }

  /** For the first member that no model has. `sharersOf` gives the models that a spec file is for. */
  async error(
    settings: FileAccess & Limits,
    sharersOf: (spec: string) => readonly string[],
  ): Promise<Diagnostic | undefined> {
    for (const [spec, open] of this.#absences) {
      for (const model of sharersOf(spec)) {
        const asked = [...open].flatMap(([selector, { models }]) => (models.has(model) ? [] : selector));
        if (asked.length > 0) for (const found of await presentIn(model, asked, settings)) open.delete(found);
      }
      for (const { member } of open.values()) {
        const { message, ...rest } = member.diagnostic;
        return { ...rest, message: `${message} No model has it, so ${member.party} was checked without what it sees.` };
      }
    }
    return undefined;
  }
}

async function presentIn(
  model: string,
  selectors: readonly string[],
  settings: FileAccess & Limits,
): Promise<string[]> {
  const { membersPresent } = await import('../run/members.ts');
  try {
    const content = settings.readFile?.(model);
    return content ? await membersPresent({ ...settings, model: { name: model, content } }, selectors) : [];
  } catch (error) {
    if (error instanceof InputError || error instanceof LimitReached) return [];
    throw error;
  }
}
