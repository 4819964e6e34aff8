import { closure, groupBy } from '../../base/collections.ts';
import type { Script } from './names/script.ts';
import type { Definition } from './syntax/tree.ts';

/**
 * Pairs each definition of a variant with its twin in the base script, unless it or anything that it uses has changed.
 * Undefined if the two differ in their names, clocks or declarations of data, since then they share no value.
 */
export function unchangedDefinitions(variant: Script, base: Script): Map<Definition, Definition> | undefined {
  const outline = ({ definitions, timings }: Script): string =>
    [timings.length, ...definitions.map(({ kind, bindings }) => kind + bindings.map(({ name }) => name).join())].join(
      ' ',
    );
  if (outline(variant) !== outline(base)) return undefined;
  const twins = new Map(variant.definitions.map((own, index) => [own, base.definitions[index]]));
  const edited = variant.definitions.filter((own) => textOf(own, variant) !== textOf(twins.get(own)!, base));
  const uses = variant.definitions.flatMap((user) => Array.from(user.uses, (used) => ({ user, used })));
  const usesOf = groupBy(uses, ({ used }) => used.definition);
  for (const own of closure(edited, (used) => usesOf.get(used)?.map(({ user }) => user) ?? [])) {
    if (own.kind === 'constructor' || own.kind === 'datatype') return undefined;
    twins.delete(own);
  }
  return twins;
}

/** A body may come from `--set`, and a pattern from the parameters of a module. */
function textOf(definition: Definition, { sources }: Script): string {
  const { kind } = definition;
  const body = kind === 'value' ? definition.body : kind === 'function' ? definition.clauses[0].body : undefined;
  const parts = kind === 'value' ? [definition, definition.pattern, definition.body] : [definition];
  const names = Array.from(definition.uses, ({ name }) => name);
  return [Boolean(body?.scope!.timing), ...parts.map((part) => sources.text(part)), ...names].join('\n');
}
