import type { Diagnostic } from './diagnostic.ts';
import { quoted } from './words.ts';

/** A `print` statement of a CSPm script. */
export interface Print {
  readonly kind: 'print';
  readonly expression: string;
  readonly value: string;
  /** Why it has no value. */
  readonly error?: Diagnostic;
}

/** A member of a party, in a spec file that other models may share, that this model does not have. */
export interface AbsentMember {
  readonly kind: 'absent-member';
  readonly party: string;
  readonly selector: string;
  /** The error that it is if no other model has it either. */
  readonly diagnostic: Diagnostic;
}

/** What else the user should know: a sentence that is only for people, or data that programs need too. */
export type Note = string | Print | AbsentMember;

export function noteText(note: Note): string {
  if (typeof note === 'string') return note;
  if (note.kind === 'absent-member')
    return `${quoted(note.selector)}, of the party ${note.party}, matches nothing in this model.`;
  const { expression, value, error } = note;
  return error ? `print ${expression} fails: ${error.message.split('\n').join(' ')}` : `print ${expression} ⇒ ${value}`;
}

export interface ReportedNotes {
  /** What else the user should know of this run. */
  notes: string[];
  /** What a CSPm script prints. Each is among the notes too. */
  prints?: Print[];
  /** Each is among the notes too. */
  absentMembers?: AbsentMember[];
}

/** A sentence is told once, though a check that was begun twice leaves it twice. */
export function reportedNotes(all: readonly Note[]): ReportedNotes {
  const notes = [...new Set(all)];
  const typed = notes.filter((note) => typeof note !== 'string');
  const prints = typed.filter((note) => note.kind === 'print');
  const absentMembers = typed.filter((note) => note.kind === 'absent-member');
  return {
    notes: notes.map(noteText),
    ...(prints.length > 0 && { prints }),
    ...(absentMembers.length > 0 && { absentMembers }),
  };
}
