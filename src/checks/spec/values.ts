import * as v from 'valibot';

/** Text, even where YAML takes it for a number or a truth value: a task may be called 42. */
export const text = v.pipe(v.union([v.string(), v.number(), v.boolean()], 'a text'), v.transform(String));

/** A list of selectors, or a single one. */
export const selectors = v.pipe(
  v.nullable(v.union([v.array(text), text], 'a list of names')),
  v.transform((value): string[] => (value === null ? [] : [value].flat())),
);

export function described<Schema extends v.GenericSchema>(description: string, schema: Schema): Schema {
  return v.pipe(schema, v.description(description)) as unknown as Schema;
}
