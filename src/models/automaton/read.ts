export type { AutomatonModel } from './automaton.ts';
export { readFsm } from './fsm.ts';
export { readGen } from './gen.ts';
