/** The type found, the type needed and what to do, with types as `showType` spells them. The first that fits counts. */
const REMEDIES: readonly (readonly [found: RegExp, needed: RegExp, remedy: string])[] = [
  [/^Event$/, /^Proc$/, 'An event needs an arrow and a process after it, as in "a -> STOP".'],
  [/^Proc$/, /^Event$/, 'Only an event stands before "->". To run one process after another, write "P ; Q".'],
  [/^\{?(.* => )?Event\}?$/, /^\{Event\}$/, 'Write {| c, d |} for all events of the channels c and d.'],
  [/^\(.*\) -> /, /^[^(]/, 'Give it its arguments, in round brackets.'],
  [/^[^(]/, /^\(.*\) -> /, 'It takes no arguments: leave out the round brackets.'],
  [/^[^{<(].* => Event$/, /^Event$/, 'A field is missing. Add "!value" to give it, or "?x" to accept any.'],
  [/^Event\./, /^Event$/, 'There are more fields here than the channel declares.'],
  [/^<.*>$/, /^\{.*\}$/, 'set(s) makes a set of a sequence.'],
  [/^\{.*\}$/, /^<.*>$/, 'seq(S) makes a sequence of a set.'],
];

export const FILL_THE_FIELDS = 'Give each field of the channel or constructor one value of its type.';

export function remedyFor(found: string, needed: string): string {
  const known = REMEDIES.find(([is, needs]) => is.test(found) && needs.test(needed));
  if (known) return known[2];
  return /\.|=>/.test(found + needed)
    ? `${FILL_THE_FIELDS} A dot binds more loosely than "==" or "+".`
    : 'Change it, or the place where it is used.';
}
