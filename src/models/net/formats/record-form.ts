/** What a number in a record counts. */
type IndexedTable = 'place' | 'move' | 'element';

/** The layout of a value. A key that ends in `?` may be absent, and a pattern stands for text that matches it. */
export type RecordForm =
  | IndexedTable
  | 'count'
  | 'flag'
  | RegExp
  | readonly [RecordForm]
  | { readonly [key: string]: RecordForm };

const TEXT = /^/;
const NAMED = { id: TEXT, name: TEXT };
const ARCS: RecordForm = [{ place: 'place', weight: 'count' }];

/** All that a net and its translation from BPMN hold, but for offsets. */
export const CONTENT: RecordForm = {
  net: {
    places: [{ ...NAMED, tokens: 'count', 'holds?': /^value$/ }],
    transitions: [
      {
        element: 'element',
        silent: 'flag',
        'starts?': 'flag',
        'fails?': 'flag',
        'finiteWhile?': 'place',
        'fairness?': /^(weak|strong)$/,
        inputs: ARCS,
        outputs: ARCS,
        inhibitors: ARCS,
        resets: ['place'],
        'broadcast?': { senses: ['place'], listeners: [{ element: 'element', needs: ['place'], changes: ['place'] }] },
      },
    ],
    elements: [
      {
        ...NAMED,
        role: /^(task|routing)$/,
        'hasContent?': 'flag',
        'file?': TEXT,
        aliases: [TEXT],
        'level?': /^(high|low|downgrade)$/,
      },
    ],
    participants: [{ ...NAMED, kind: /^(lane|pool|group|user|worker)$/, members: ['element'] }],
    messages: [{ ...NAMED, sentBy: ['move'], receivedBy: ['move'], senders: ['count'], receivers: ['count'] }],
    approximations: [
      {
        direction: /^(adds|drops|both)$/,
        elements: ['element'],
        'addedMoves?': ['move'],
        'droppedAfter?': ['move'],
        'replayedMoves?': ['move'],
        'spreadsByData?': 'flag',
        affectsCompletion: 'flag',
        'enablesNoTask?': 'flag',
        'dependsOnlyOnTokens?': 'flag',
        'looseFlow?': TEXT,
        reason: TEXT,
        remedy: TEXT,
      },
    ],
    'finalMarkings?': [ARCS],
  },
  'shape?': {
    working: ['place'],
    flows: ['place'],
    endPlaces: ['place'],
    endEvents: [{ element: 'element', reachedBy: ['move'], renewedBy: ['move'] }],
    expected: ['element'],
    unconnected: ['element'],
  },
  'types?': [TEXT],
  'data?': [{ ...NAMED, kind: /^(object|store)$/, readers: ['element'], writers: ['element'] }],
  'assumptions?': [{ kind: TEXT, 'element?': TEXT, 'name?': TEXT, 'process?': TEXT }],
};

/** For an index, those that stand for it now: none, one or several. Undefined if there never was such an index. */
export type Renumbering = (table: IndexedTable, index: number) => readonly number[] | undefined;

export class MisfitError extends Error {}

/**
 * A copy with just what the form lists, renumbered. What refers to something that is gone drops out of its list. Throws
 * `MisfitError` if the value is not of the form.
 */
export function copyAs<T>(form: RecordForm, value: unknown, renumber: Renumbering = (_, index) => [index]): T {
  return copies(form, value, renumber)[0] as T;
}

function copies(form: RecordForm, value: unknown, renumber: Renumbering): readonly unknown[] {
  if (form === 'flag') return typeof value === 'boolean' ? [value] : misfit();
  if (form instanceof RegExp) return typeof value === 'string' && form.test(value) ? [value] : misfit();
  if (typeof form === 'string') {
    if (typeof value !== 'number' || !Number.isInteger(value) || value < 0) return misfit();
    return form === 'count' ? [value] : (renumber(form, value) ?? misfit());
  }
  if (Array.isArray(form))
    return Array.isArray(value) ? [value.flatMap((item) => copies(form[0], item, renumber))] : misfit();
  if (typeof value !== 'object' || value === null) return misfit();
  const copy: Record<string, unknown> = {};
  for (const [field, inner] of Object.entries(form)) {
    const key = field.endsWith('?') ? field.slice(0, -1) : field;
    const own = (value as Record<string, unknown>)[key];
    if (own === undefined && key !== field) continue;
    [copy[key]] = copies(inner, own, renumber);
    if (copy[key] === undefined) return [];
  }
  return [copy];
}

function misfit(): never {
  throw new MisfitError();
}
