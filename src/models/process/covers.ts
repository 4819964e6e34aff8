// A repair adds covers: steps that are made to look like another. A cover needs an id of its own, so that id names the step.

const COVER = /^Cover_\d+_of_/;

/** The id of the step that it covers, if it is a cover. */
export function coveredBy(id: string): string | undefined {
  return COVER.test(id) ? id.replace(COVER, '') : undefined;
}
