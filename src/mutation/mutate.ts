export type Mutant = never;
