import type { Assumption } from '../../../base/finding.ts';
import { quoted } from '../../../base/words.ts';
import type { Participant } from '../../../models/process/element.ts';
import type { Behaviour } from '../../behaviour/behaviour.ts';
import type { Party } from '../../parties.ts';
import type { StatePredicate } from './predicate.ts';

/** One thing that an observer sees of a move. */
export interface Sign {
  readonly kind: 'element' | 'label' | 'message' | 'value';
  /** Signs with the same text cannot be told apart. */
  readonly text: string;
  /** The id of the element or message, the label, or `data:` and the name of the variable. */
  readonly id: string;
  /** What must be hidden to lose this sign, if that is not the sign itself: the task that starts, or sends a message. */
  readonly carrier?: Sign;
  /** Of a value: the task or message that hands it over. It is lost with that too, unless a later step would show it instead. */
  readonly shownBy?: Sign;
  /** Of a message: the observer is at the receiving end. */
  readonly isReceived?: boolean;
  /** Of a task: the observer is its job worker. */
  readonly isWorked?: boolean;
}

/** The signs of the moves that it names. A move with no sign is silent. */
export type ObservationMap = ReadonlyMap<number, readonly Sign[]>;

export interface Observer {
  readonly name: string;
  readonly sight: ObservationMap;
  /** In the state where a step starts, the first rule that applies and names a move comes before `sight`. */
  readonly rules: readonly { readonly when: StatePredicate; readonly sight: ObservationMap }[];
  /** The places whose token counts show. */
  readonly places: readonly number[];
  /** Whether, once it has seen a step, it notices that nothing more will come. */
  readonly noticesSilence?: boolean;
  /** The lanes, pools and others that it is, if it sees just what one party does. */
  readonly participants?: readonly Participant[];
  /** The first of them, unless the spec file gives the party its name. */
  readonly participant?: Participant;
  /** By element, the only variables that its job worker fetches. */
  readonly fetches?: ReadonlyMap<number, readonly number[]>;
  /** Turns a run into one of the model's own net, and gives the values with which it happens. */
  readonly retell?: (run: readonly number[]) => { firing: number[]; values?: string[] };
}

export const BLIND: Observer = { name: '', sight: new Map(), rules: [], places: [] };

/** The name of an observer to whom the user gave none. */
export const UNNAMED = 'the observer';

/** Cases end, so an observer of cases notices silence unless the user says otherwise. A system may just go on. */
export function withSilence(observer: Observer, isAboutCases: boolean): Observer {
  return { ...observer, noticesSilence: observer.noticesSilence ?? isAboutCases };
}

export function partyObserver(behaviour: Behaviour, { name, participants, isStated }: Party): Observer {
  const participant = isStated ? undefined : participants[0];
  return { name, sight: sightOf(behaviour, [], participants), rules: [], places: [], participants, participant };
}

/** Each element shows under its own name, as do the participants' tasks and each message that they send or receive. */
export function sightOf(
  behaviour: Behaviour,
  elements: Iterable<number>,
  participants: readonly Participant[] = [],
): ObservationMap {
  const worked = new Set(participants.flatMap(({ kind, members }) => (kind === 'worker' ? members : [])));
  const signOf = (element: number): Sign => {
    const { id, name } = behaviour.elements[element];
    return { kind: 'element', text: name, id, isWorked: worked.has(element) };
  };
  const seen = new Set([...elements, ...tasksOf(behaviour, participants)]);
  const sight = new Map<number, Sign[]>();
  behaviour.moves.forEach((move, at) => {
    const signs = seen.has(move.element) ? signsOfMove(move, signOf(move.element)) : [];
    if (signs.length > 0) sight.set(at, signs);
  });
  const own = new Set(participants.map((participant) => behaviour.participants.indexOf(participant)));
  for (const { id, name, sentBy, receivedBy, senders, receivers } of behaviour.messages) {
    // A pool that is drawn empty has no move of its own: it sees the move at the other end.
    const sent = senders.some((sender) => own.has(sender)) ? (sentBy.length > 0 ? sentBy : receivedBy) : [];
    const received = new Set(
      receivers.some((one) => own.has(one)) ? (receivedBy.length > 0 ? receivedBy : sentBy) : [],
    );
    for (const move of new Set([...sent, ...received])) {
      const { element } = behaviour.moves[move];
      const sign: Sign = { kind: 'message', text: `message ${quoted(name)}`, id, isReceived: received.has(move) };
      sight.set(move, [...(sight.get(move) ?? []), seen.has(element) ? { ...sign, carrier: signOf(element) } : sign]);
    }
  }
  return sight;
}

/** What shows of a move whose element has this sign. An activity that can be interrupted also shows when it starts. */
export function signsOfMove({ silent, starts }: Behaviour['moves'][number], sign: Sign): Sign[] {
  if (starts) return [startOf(sign)];
  return silent ? [] : [sign];
}

export function startOf(sign: Sign): Sign {
  return { ...sign, text: `${sign.text} starts`, carrier: sign };
}

export function signsOf(observer: Observer, rules: readonly number[], step: readonly number[]): Sign[] {
  return step.flatMap((move) => {
    const rule = rules.find((index) => observer.rules[index].sight.has(move));
    return (rule === undefined ? observer : observer.rules[rule]).sight.get(move) ?? [];
  });
}

export function sightsOf(observer: Observer): ObservationMap[] {
  return [observer.sight, ...observer.rules.map(({ sight }) => sight)];
}

/** The moves of which the observer sees something, in some state. */
export function visibleMoves(observer: Observer): number[] {
  return sightsOf(observer).flatMap((sight) => [...sight].flatMap(([move, signs]) => (signs.length > 0 ? [move] : [])));
}

export function visibleElements(behaviour: Behaviour, observer: Observer): number[] {
  return [...new Set(visibleMoves(observer).map((move) => behaviour.moves[move].element))].toSorted((a, b) => a - b);
}

/** The tasks that it sees under their own names. */
export function ownTasks(behaviour: Behaviour, { sight, participant, participants }: Observer): readonly number[] {
  if (participant) return participants!.flatMap(({ members }) => members);
  const named = [...sight].filter(([, signs]) => signs.some(({ kind }) => kind === 'element'));
  return named.map(([move]) => behaviour.moves[move].element);
}

function tasksOf({ elements }: Behaviour, participants: readonly Participant[] = []): number[] {
  return participants.flatMap(({ members }) => members.filter((member) => elements[member].role === 'task'));
}

export function seesOnlyMoves({ rules, places }: Observer): boolean {
  return rules.length + places.length === 0;
}

/** The elements that bear on what this observer sees, and on these conditions. */
export function watchedBy(
  behaviour: Behaviour,
  observer: Observer,
  conditions: readonly Pick<StatePredicate, 'elements' | 'places'>[] = [],
): number[] {
  // A task of its own that the model never shows may still occur in a dropped run.
  const own = tasksOf(behaviour, observer.participants);
  const looks = [
    { elements: [...own, ...visibleElements(behaviour, observer)], places: observer.places },
    ...observer.rules.map(({ when }) => when),
    ...conditions,
  ];
  return [...looks.flatMap(({ elements }) => elements), ...behaviour.elementsAt(looks.flatMap(({ places }) => places))];
}

/** The same observer without some of its signs. */
export function blindTo(observer: Observer, isHidden: (sign: Sign) => boolean): Observer {
  const stays = (sign: Sign): boolean => !isHidden(sign) && !(sign.shownBy && isHidden(sign.shownBy));
  const weaker = (sight: ObservationMap): ObservationMap =>
    new Map([...sight].map(([move, signs]) => [move, signs.filter(stays)]));
  const rules = observer.rules.map(({ when, sight }) => ({ when, sight: weaker(sight) }));
  return { ...observer, sight: weaker(observer.sight), rules, participant: undefined };
}

/** The same observer, ignoring these elements and all that looks like them. */
export function blindToElements(behaviour: Behaviour, observer: Observer, elements: ReadonlySet<number>): Observer {
  const signs = [...observer.sight].flatMap(([move, own]) => (elements.has(behaviour.moves[move].element) ? own : []));
  const texts = new Set(signs.map(({ text }) => text));
  return blindTo(observer, ({ text }) => texts.has(text));
}

/** What an answer takes for granted of the observer. A run of a process is one case among many. */
export function observerAssumptions(isAboutCases: boolean): readonly Assumption[] {
  const always: Assumption[] = [{ kind: 'observer-knows-model' }, { kind: 'observer-ignores-time' }];
  return isAboutCases ? [...always, { kind: 'observer-tells-cases-apart' }] : always;
}
