// Camunda Forms (form-js), and Camunda 7's embedded HTML forms.

import { MAX_NESTING, type Source } from '../../../base/source.ts';
import { bareWordsIn, QUOTED_TEXT } from '../../expression/build.ts';
import {
  declaredType,
  type DeclaredValues,
  variableAt,
  variablesRead,
  type VariableUse,
} from '../../expression/expression.ts';
import { feelParser } from '../../expression/languages.ts';
import type { DataRead, DataSite, DataWrite } from '../parsed-data.ts';

export interface FormUse {
  readonly id?: string;
  readonly reads: DataRead[];
  readonly writes: DataWrite[];
}

const AGAIN = 'Save the form again in the modeller.';
const TEMPLATE_WORDS = /^(#if|#loop)\s|^(\/if|\/loop|else)$/;

/** The key under which each object of a form is given its own offset. */
const OFFSET = '\0';

export function readForm(source: Source): FormUse {
  const ends = objectEnds(source);
  const root = parseJson(source, ends);
  if (!Array.isArray(valueAt(root, 'components')))
    throw source.errorAt(0, 'form/not-a-form', 'This is not a Camunda form: it has no list of components.', AGAIN);
  const form = { id: textAt(root, 'id'), reads: [], writes: [] };
  addComponents(root, '', form, (component) => {
    const offset = Number(valueAt(component, OFFSET) ?? 0);
    return { file: source.name, offset, end: ends.get(offset) };
  });
  return form;
}

/** By where it starts. */
function objectEnds(source: Source): Map<number, number> {
  const ends = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: token, index } of source.text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[[\]{}]/g)) {
    if (token === ']') open.pop();
    else if (token === '}') ends.set(open.pop() ?? 0, index + 1);
    else if (!token.startsWith('"') && open.push(index) > MAX_NESTING)
      throw source.errorAt(index, 'file/too-deep', `The form nests more than ${MAX_NESTING} deep.`, AGAIN);
  }
  return ends;
}

function parseJson(source: Source, ends: ReadonlyMap<number, number>): unknown {
  const { text } = source;
  try {
    JSON.parse(text);
  } catch (error) {
    // V8 gives a position, or else the ten characters before the fault and those after it.
    const { message } = error as SyntaxError;
    const excerpt = /, \.\.\."(.*)"(?:\.\.\.)? is not/s.exec(message)?.[1];
    const offset =
      /position (\d+)/.exec(message)?.[1] ??
      (excerpt ? text.indexOf(excerpt) + 10 : /\bend\b/.test(message) && text.trimEnd().length);
    throw source.errorAt(Number(offset), 'form/malformed', 'The form is not valid JSON.', AGAIN);
  }
  const marked = text.replace(/\{(?=\s*")/g, (brace, at: number) =>
    ends.has(at) ? `{${JSON.stringify(OFFSET)}:${at},` : brace,
  );
  return JSON.parse(marked);
}

function valueAt(json: unknown, ...path: string[]): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], json);
}

function listAt(json: unknown, key: string): unknown[] {
  const value = valueAt(json, key);
  return Array.isArray(value) ? value : [];
}

function textAt(json: unknown, key: string): string | undefined {
  const value = valueAt(json, key);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** In a dynamic list, `prefix` is undefined: its fields are parts of the list's items. */
function addComponents(
  parent: unknown,
  prefix: string | undefined,
  form: FormUse,
  siteOf: (component: unknown) => DataSite,
): void {
  for (const component of listAt(parent, 'components')) {
    const site = siteOf(component);
    const type = textAt(component, 'type');
    const isList = type === 'dynamiclist';
    const path = textAt(component, 'path');
    const key = isList ? path : textAt(component, 'key');
    if (key && type !== 'button' && prefix !== undefined) {
      const variable = variableAt(prefix + key);
      const locks = [valueAt(component, 'readonly'), valueAt(component, 'disabled')];
      const isEditable = !locks.includes(true);
      // A field that is hidden or locked is not submitted.
      const isOptional = Boolean(valueAt(component, 'conditional', 'hide') || locks.some(Boolean));
      form.reads.push({ variable, how: isEditable ? 'form field' : 'form text', site });
      const declared = valuesOf(component, type);
      if (isEditable)
        form.writes.push({ variable, declared, how: 'form field', site, ...(isOptional && { isOptional }) });
    }
    for (const variable of shownBy(component)) form.reads.push({ variable, how: 'form text', site });
    addComponents(
      component,
      isList || prefix === undefined ? undefined : prefix + (path ? `${path}.` : ''),
      form,
      siteOf,
    );
  }
}

function valuesOf(component: unknown, type: string | undefined): DeclaredValues | undefined {
  if (type === 'checkbox') return { type: 'boolean' };
  if (type === 'textfield' || type === 'textarea') return { type: 'string' };
  if (type === 'number') {
    const [minimum, maximum] = ['min', 'max'].map((bound) =>
      Number.parseFloat(String(valueAt(component, 'validate', bound))),
    );
    return {
      type: valueAt(component, 'decimalDigits') === 0 ? 'integer' : 'number',
      ...(Number.isFinite(minimum) && { minimum }),
      ...(Number.isFinite(maximum) && { maximum }),
    };
  }
  const values = listAt(component, 'values').flatMap((option) => textAt(option, 'value') ?? []);
  return (type === 'select' || type === 'radio') && values.length > 0 ? { type: 'string', values } : undefined;
}

/** The variables in a component's expressions and templates, and the one that holds its options. */
function shownBy(component: unknown): VariableUse[] {
  const texts: string[] = [];
  for (const open = [component]; open.length > 0;) {
    const value = open.pop();
    if (typeof value === 'string') texts.push(value);
    else for (const [key, inner] of Object.entries(value ?? {})) if (key !== 'components') open.push(inner);
  }
  const codes = texts.flatMap((text) =>
    text.startsWith('=')
      ? [text.slice(1)]
      : Array.from(text.matchAll(/\{\{=?((?:[^{}]|\{[^{}]*\})*)\}\}/g), (match) =>
          match[1].trim().replace(TEMPLATE_WORDS, ''),
        ),
  );
  const options = textAt(component, 'valuesKey');
  const expressions = codes.filter(Boolean).map((code) => feelParser().parseFeel(code));
  const uses = variablesRead(...expressions, ...(options ? [variableAt(options)] : []));
  return uses.filter(({ name }) => !/^(this|parent|_this_|_parent_)$/.test(name));
}

/** Its fields, and the variables that its script fetches or creates. */
export function readHtmlForm({ name: file, text }: Source): FormUse {
  const form: FormUse = { reads: [], writes: [] };
  for (const { 0: tag, index } of text.matchAll(/<[a-z](?:=\s*"[^"]*"|=\s*'[^']*'|=(?!\s*["'])|[^<>=])*>/gi)) {
    const attribute = (key: string): string | undefined =>
      new RegExp(`\\s${key}\\s*=\\s*(?:["']([^"']*)|([^\\s>]+))`).exec(tag)?.slice(1).find(Boolean);
    const site: DataSite = { file, offset: index };
    const choices = attribute('cam-choices');
    if (choices) form.reads.push({ variable: variableAt(choices), how: 'form text', site });
    const name = attribute('cam-variable-name') ?? attribute('cam-file-download');
    if (!name) continue;
    const isEditable = !bareWordsIn(tag.replace(QUOTED_TEXT, '').replaceAll('-', '_')).some((word) =>
      /^(readonly|disabled|cam_file_download)$/.test(word),
    );
    const variable = variableAt(name);
    form.reads.push({ variable, how: isEditable ? 'form field' : 'form text', site });
    const declared = { type: declaredType(attribute('cam-variable-type')) };
    if (isEditable) form.writes.push({ variable, declared, how: 'form field', site });
  }
  for (const match of text.matchAll(/(?:fetchVariable\(|createVariable\(\s*\{\s*name\s*:)\s*["']([^"']+)/g)) {
    const use = { variable: variableAt(match[1]), site: { file, offset: match.index } };
    if (match[0].startsWith('fetch')) form.reads.push({ ...use, how: 'form text' });
    else form.writes.push({ ...use, how: 'form field', isOptional: true });
  }
  return form;
}
