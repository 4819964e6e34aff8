export type Direction = 'adds' | 'drops' | 'both';

/**
 * A part of the user's file whose runs the model does not give exactly. Elements and moves are given by index; a move
 * is a transition of a net, or an event of an automaton.
 */
export interface Approximation {
  /** Whether the model has runs that the file has not, lacks some that it has, or both. */
  readonly direction: Direction;
  /** Where the construct stands in the source text. */
  readonly offset: number;
  /** The elements that it touches, however far off. With these hidden, the model and the file have the same runs. */
  readonly elements: readonly number[];
  /** Each added run has one of these moves. Without the list, any run with one of `elements` may be added. */
  readonly addedMoves?: readonly number[];
  /** A run of the model is no added one if it has the same sequence of these moves as a run of the file. */
  readonly replayedMoves?: readonly number[];
  /** Others read what its elements write. The same sequence of `replayedMoves` may then leave them other values. */
  readonly spreadsByData?: true;
  /** Each dropped run starts as a run of the model that has one of these moves. Without the list, it may start anyhow. */
  readonly droppedAfter?: readonly number[];
  /**
   * Whether the difference could keep a case from completing, let one complete, or put two tokens on a flow. If not,
   * the runs of the model and of the file also end alike.
   */
  readonly affectsCompletion: boolean;
  /** Each task that can run in the model can run in the file too, as far as this goes. */
  readonly enablesNoTask?: boolean;
  /** What the file does here depends only on the tokens that the model's moves look at: on no other data or event. */
  readonly dependsOnlyOnTokens?: true;
  /** The id of the flow, if it is one with a loose end. That is also a fault of soundness. */
  readonly looseFlow?: string;
  /** A sentence that names the construct. */
  readonly reason: string;
  /** A sentence on what to state to settle it. */
  readonly remedy: string;
}
