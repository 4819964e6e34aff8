/** Who there is, and who may do what. Tasks are named by id. */
export interface Staff {
  readonly people: readonly string[];
  /** The people in each role. */
  readonly roles: ReadonlyMap<string, readonly string[]>;
  /** The people who may perform each task. Anyone may perform one that is not here. */
  readonly allowed: ReadonlyMap<string, readonly string[]>;
  /** In one case, at most so many people share these tasks. */
  readonly limits: readonly { readonly tasks: readonly string[]; readonly people: number }[];
  /** In one case, these tasks stay within one of the teams. */
  readonly teams: readonly { readonly tasks: readonly string[]; readonly oneOf: readonly (readonly string[])[] }[];
}

/** So many people, who may all do anything. With no roles stated, a role restricts nobody. */
export function anyStaff(count: number): Staff {
  const people = Array.from({ length: count }, (_, index) => `person ${index + 1}`);
  return { people, roles: new Map(), allowed: new Map(), limits: [], teams: [] };
}
