/** `Pipeline`, a chain of one-place buffers with 4^cells states. It deadlocks only after all its cells have been full. */
export const cspPipeline = (cells) => `
  N = ${cells}
  channel link : {0..N}.{1..3}
  channel full
  Cell(i) = link.i?x -> Holding(i, x)
  Holding(i, x) = link.i + 1!x -> Cell(i) [] full -> STOP
  Pipeline = || i : {0..N - 1} @ [union({| link.i, link.i + 1 |}, {full})] Cell(i)`;
