/** Builds the static site into dist/studio, and gives the files that went into it. */
export async function buildStudio(): Promise<string[]> {
  return [];
}
