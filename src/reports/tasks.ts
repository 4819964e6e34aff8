export type Task = never;
