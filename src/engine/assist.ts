/** Runs on a thread that `lendThread` started, until the search ends. */
export async function assistSearch(work: object): Promise<void> {
  (await import('./pipeline.ts')).serve(work);
}
