/** V8 does not optimise a very long function, so generated code is cut into pieces of about this many letters. */
export const PIECE_LENGTH = 16_000;

/** One function that calls each piece with its arguments. A call site for each keeps the calls monomorphic. */
export function inSequence<Piece extends (...values: never[]) => void>(pieces: readonly Piece[]): Piece {
  if (pieces.length === 1) return pieces[0];
  const names = pieces.map((_, index) => `piece${index}`);
  const values = Array.from({ length: pieces[0]?.length ?? 0 }, (_, index) => `value${index}`).join();
  const calls = names.map((name) => `${name}(${values});`).join('');
  // oxlint-disable-next-line typescript/no-implied-eval
  return new Function(...names, `return (${values}) => { ${calls} }`)(...pieces) as Piece;
}
