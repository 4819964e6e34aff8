import { quoted } from '../../base/words.ts';
import type { Participant } from '../../models/element.ts';
import type { Condition } from './condition.ts';
import type { Subject } from './subject.ts';

/** One thing that an observer sees of a move. */
export interface Sign {
  readonly kind: 'element' | 'label' | 'message';
  /** Signs with the same text cannot be told apart. */
  readonly text: string;
  /** The id of the element or message, or the label. */
  readonly id: string;
  /** What must be hidden to lose this sign, if that is not the sign itself: the task that sends a message. */
  readonly carrier?: Sign;
}

/** The signs of the moves that it names. A move with no sign is silent. */
export type Sight = ReadonlyMap<number, readonly Sign[]>;

export interface Observer {
  readonly name: string;
  readonly sight: Sight;
  /** In the state where a step starts, the first rule that applies and names a move comes before `sight`. */
  readonly rules: readonly { readonly when: Condition; readonly sight: Sight }[];
  /** The places whose token counts show. */
  readonly places: readonly number[];
  /** The lane or pool that it is, if it sees just that. */
  readonly participant?: Participant;
}

/** The name of an observer to whom the user gave none. */
export const UNNAMED = 'the observer';

/** An observer's name at the start of a sentence. The user's own names stay as they are. */
export function leading(name: string): string {
  return name === UNNAMED ? 'The observer' : name;
}

export function participantObserver(subject: Subject, participant: Participant): Observer {
  return { name: participant.name, sight: sightOf(subject, [], [participant]), rules: [], places: [], participant };
}

/** Each element shows under its own name, as do the participants' tasks and each message that they send or receive. */
export function sightOf(
  subject: Subject,
  elements: Iterable<number>,
  participants: readonly Participant[] = [],
): Sight {
  const signOf = (element: number): Sign => {
    const { id, name } = subject.elements[element];
    return { kind: 'element', text: name, id };
  };
  const tasks = participants.flatMap(({ members }) =>
    members.filter((member) => subject.elements[member].role === 'task'),
  );
  const seen = new Set([...elements, ...tasks]);
  const sight = new Map<number, Sign[]>();
  subject.moves.forEach(
    ({ element, silent }, move) => !silent && seen.has(element) && sight.set(move, [signOf(element)]),
  );
  const own = new Set(participants.map((participant) => subject.participants.indexOf(participant)));
  for (const { id, name, sentBy, receivedBy, senders, receivers } of subject.messages) {
    // A pool that is drawn empty has no move of its own: it sees the move at the other end.
    const moves = new Set([
      ...(senders.some((sender) => own.has(sender)) ? (sentBy.length > 0 ? sentBy : receivedBy) : []),
      ...(receivers.some((receiver) => own.has(receiver)) ? (receivedBy.length > 0 ? receivedBy : sentBy) : []),
    ]);
    for (const move of moves) {
      const { element } = subject.moves[move];
      const sign: Sign = { kind: 'message', text: `message ${quoted(name)}`, id };
      sight.set(move, [...(sight.get(move) ?? []), seen.has(element) ? { ...sign, carrier: signOf(element) } : sign]);
    }
  }
  return sight;
}

export function signsOf(observer: Observer, rules: readonly number[], step: readonly number[]): Sign[] {
  return step.flatMap((move) => {
    const rule = rules.find((index) => observer.rules[index].sight.has(move));
    return (rule === undefined ? observer : observer.rules[rule]).sight.get(move) ?? [];
  });
}

export function sightsOf(observer: Observer): Sight[] {
  return [observer.sight, ...observer.rules.map(({ sight }) => sight)];
}

/** The moves of which the observer sees something, in some state. */
export function visibleMoves(observer: Observer): number[] {
  return sightsOf(observer).flatMap((sight) => [...sight].flatMap(([move, signs]) => (signs.length > 0 ? [move] : [])));
}

export function visibleElements(subject: Subject, observer: Observer): number[] {
  return [...new Set(visibleMoves(observer).map((move) => subject.moves[move].element))].toSorted((a, b) => a - b);
}

/** The tasks that it sees under their own names. */
export function ownTasks(subject: Subject, { sight, participant }: Observer): readonly number[] {
  const named = [...sight].filter(([, signs]) => signs.some(({ kind }) => kind === 'element'));
  return participant?.members ?? named.map(([move]) => subject.moves[move].element);
}

/** Why what this observer deduces about these elements and places is not exact, if it is not. */
export function doubtOf(
  subject: Subject,
  observer: Observer,
  secrets: readonly Pick<Condition, 'elements' | 'places'>[],
): string | undefined {
  const looks = [{ elements: visibleElements(subject, observer), places: observer.places }, ...secrets];
  for (const { when } of observer.rules) looks.push(when);
  return subject.doubtAbout(
    looks.flatMap(({ elements }) => elements),
    looks.flatMap(({ places }) => places),
  );
}
