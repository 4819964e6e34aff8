/** Runs on a thread that `lendThread` started, until the search ends. */
export async function assistSearch(work: object): Promise<void> {
  const [{ help }, { rebuildNetSystem }] = await Promise.all([
    import('../engine/team.ts'),
    import('../models/net/system.ts'),
  ]);
  help(work, rebuildNetSystem);
}
