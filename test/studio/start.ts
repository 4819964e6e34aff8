import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const cli = fileURLToPath(new URL('../../dist/hushflow.cjs', import.meta.url));

/** Starts the built command on a free port. */
export async function startStudio(...args) {
  const server = spawn(process.execPath, [cli, 'studio', ...args, '--port', '0', '--no-open']);
  const [output] = await Promise.race([once(server.stdout, 'data'), once(server.stderr, 'data')]);
  const [address] = /http:\S+/.exec(output) ?? [];
  if (!address) throw new Error(String(output));
  return { address, stop: () => void server.kill() };
}
