import { isPair, isScalar, isSeq, type Pair, type Scalar, visit, type YAMLMap } from 'yaml';
import { Source } from '../../base/source.ts';
import { quoted } from '../../base/words.ts';
import { folded } from '../../models/process/element.ts';
import { type Pruned, withKeys, withoutPartAt, withSelectors } from '../../spec/edit-parts.ts';
import { parseYaml } from '../../spec/yaml.ts';
import { followFormula } from './follow-formula.ts';
import type { Naming } from './naming.ts';

/** A text in a spec file that names parts of the model. */
interface Mention {
  node: Scalar;
  text: string;
  /** What may stand in its place: several selectors, or one, or a formula. A predicate is a formula or one bare name. */
  form: 'item' | 'list' | 'one' | 'formula' | 'predicate';
  /** Whether a place's name counts there, before that of a task. */
  namesPlaces: boolean;
  section: string;
  /** Set if it is a key that selects tasks. Each further selector then gets a copy of the pair. */
  keyOf?: { pair: Pair; map: YAMLMap };
}

/** Keys of the spec file whose values select tasks. */
const SELECTING_KEYS = new Set(['sees', 'task', 'tasks', 'writtenBy', 'readBy', 'fixed']);
const SELECTING_SECTIONS = new Set(['labels', 'parties', 'automatic']);
const PREDICATE_KEYS = new Set(['secret', 'nonsecret', 'when', 'initial', 'final']);

/** Makes each selector in a spec name what it named in an earlier version of the model. What named only deleted parts goes. */
export function followNames(
  text: string,
  earlier: Naming,
  now: Naming,
  ofPlaces: (selector: string) => string[] | undefined,
): Pruned {
  const successors = (selector: string): string[] => successorsOf(selector, earlier, now);
  const dropped: string[] = [];
  for (const { node, text: old, form, namesPlaces, section, keyOf } of mentionsIn(text).toReversed()) {
    let selectors = namesPlaces && form !== 'formula' ? ofPlaces(old) : undefined;
    if (!selectors && (form === 'formula' || form === 'predicate')) {
      const logic = section === 'goals' ? undefined : form === 'predicate' ? 'state' : 'branching';
      const { formula, lost } = followFormula(old, { ofTasks: successors, ofPlaces }, logic);
      selectors = [formula];
      dropped.unshift(...lost.map((name) => `${quoted(name)} in ${formula}`));
    }
    selectors ??= successors(old);
    if (form === 'one' && !keyOf) dropped.unshift(...selectors.slice(1).map((name) => `${quoted(name)} in ${section}`));
    if (keyOf && selectors.length > 1) text = withKeys(text, keyOf.map, keyOf.pair, selectors);
    else if (selectors.length > 0 && (selectors.length > 1 || selectors[0] !== old))
      text = withSelectors(text, node, form === 'one' ? selectors.slice(0, 1) : selectors, form === 'item');
  }
  for (;;) {
    const gone = mentionsIn(text).find(
      (own) => !own.namesPlaces && own.section !== 'labels' && successors(own.text).length === 0,
    );
    const pruned = gone && withoutPartAt(text, gone.node.range![0]);
    if (!pruned) return { text, dropped };
    text = pruned.text;
    dropped.push(...pruned.dropped);
  }
}

/** The selector itself if it still does, else others for what it named and is still there. */
function successorsOf(selector: string, earlier: Naming, now: Naming): string[] {
  const [before, after] = [earlier.named(selector), now.named(selector)];
  if (before.length === 0) return [selector];
  const isParty = earlier.isParty(selector);
  const selectorIn = (naming: Naming, id: string): string | undefined => {
    const element = isParty ? undefined : naming.elementWith(id);
    const party = isParty ? naming.model.participants.find((own) => own.id === id) : undefined;
    return party
      ? naming.partySelectorFor(party)
      : element === undefined
        ? undefined
        : naming.wholeSelectorFor(element);
  };
  const [was, is] = [new Set(before), new Set(after)];
  const hasNamesake = !/[*?]/.test(selector) && after.some((id) => !was.has(id) && selectorIn(earlier, id));
  // A party's old name may still fit its id, but would mislead.
  const isOutdated = (id: string): boolean => {
    const [old, next] = [earlier, now].map((naming) => selectorIn(naming, id));
    return isParty && old !== next && folded(old ?? '') === folded(selector).replace(/ ?: ?/, ':');
  };
  const stays = after.length > 0 && !hasNamesake && !before.some(isOutdated);
  const lost = before.filter((id) => !stays || !is.has(id)).flatMap((id) => selectorIn(now, id) ?? []);
  return stays ? [selector, ...lost] : lost;
}

function mentionsIn(text: string): Mention[] {
  const mentions: Mention[] = [];
  visit(parseYaml(new Source({ name: '', content: text })), {
    Scalar: (role, node, path) => {
      const keys = path.flatMap((pair) => (isPair(pair) && isScalar(pair.key) ? [String(pair.key.value)] : []));
      const own = String(node.value);
      const placeForm = placeFormAt(keys, role === 'key');
      const form = node.value === null ? undefined : (placeForm ?? formAt(keys, role === 'key', own));
      const isItem = (form === 'list' || form === 'predicate') && isSeq(path.at(-1));
      const namesPlaces = placeForm !== undefined || form === 'formula';
      const keyOf =
        role === 'key' && !namesPlaces ? { pair: path.at(-1) as Pair, map: path.at(-2) as YAMLMap } : undefined;
      if (form && node.range)
        mentions.push({ node, text: own, form: isItem ? 'item' : form, namesPlaces, section: keys[0], keyOf });
    },
  });
  return mentions;
}

function placeFormAt(keys: readonly string[], isKey: boolean): Mention['form'] | undefined {
  const [section, own = ''] = [keys[0], keys.at(-1)];
  if (section === 'initial') return isKey && keys.length > 1 && own !== 'product' ? 'one' : undefined;
  if (isKey || keys.includes('sees') || (section !== 'opacity' && section !== 'observers')) return undefined;
  return own === 'places' ? 'list' : PREDICATE_KEYS.has(own) ? 'predicate' : undefined;
}

/** `keys` lead to the text, and end with the text itself if it is a key. All else is a name of the user's own choosing. */
function formAt(keys: readonly string[], isKey: boolean, text: string): Mention['form'] | undefined {
  const [section, outer, own = ''] = [keys[0], keys.at(-2), keys.at(-1)];
  const isMapOfTasks = outer === 'sees' || (section === 'staff' && outer === 'tasks');
  if (isKey || isMapOfTasks) return isKey && isMapOfTasks ? 'one' : undefined;
  if (own === 'observer') return /^\s*\w+\s*:/.test(text) ? 'one' : undefined;
  if (['temporal', 'formula', 'goals', 'goal', 'scope', 'waive'].includes(own) && /^(temporal|goals)$/.test(section))
    return 'formula';
  return SELECTING_SECTIONS.has(section) || outer === 'kinds' || SELECTING_KEYS.has(own) ? 'list' : undefined;
}
