export type ModelView = never;
