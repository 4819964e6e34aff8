import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** One line of the benchmark. A row without a limit only informs. */
export interface Row {
  what: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
  detail?: string;
}

export const cli = fileURLToPath(new URL('../dist/hushflow.cjs', import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), 'hushflow-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

const GNU_TIME = '/usr/bin/time';
// Loading extra certificates would triple the start of every Node process.
const { NODE_EXTRA_CA_CERTS: _, NODE_OPTIONS: __, ...env } = process.env;

/** Writes a file into the benchmark's folder, and gives its path. */
export function inputFile(name: string, content: string | Uint8Array): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** A whole process, the run of median CPU time. Times are in seconds; `megabytes` needs GNU time. */
export function timeProcess(command: string[], { runs = 1, cwd = folder } = {}) {
  const memoryFile = join(folder, 'memory');
  const wrapper = existsSync(GNU_TIME) ? [GNU_TIME, '-q', '-f', '%M', '-o', memoryFile] : [];
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@" >"$0"';
  const outputFile = join(folder, 'output');
  const results = Array.from({ length: runs }, () => {
    const [program, ...args] = [...wrapper, 'bash', '-c', script, outputFile, ...command];
    const { status, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
    const [wall, user, system] = stderr.trim().split(/\s/).slice(-3).map(Number);
    const megabytes = wrapper.length > 0 ? Number(readFileSync(memoryFile, 'utf8')) / 1024 : NaN;
    return { cpu: user + system, wall, megabytes, status };
  });
  return { ...results.toSorted((a, b) => a.cpu - b.cpu)[runs >> 1], stdout: readFileSync(outputFile, 'utf8') };
}

/** A time means nothing if the input was refused, so that is an error. */
export function timeCommand(args: string[], options: { runs?: number; cwd?: string; mayRefuse?: boolean } = {}) {
  const result = timeProcess([process.execPath, cli, ...args], options);
  if (![0, 1, 3, options.mayRefuse && 2].includes(result.status ?? -1))
    throw new Error(`hushflow ${args[0]} failed:\n${result.stdout.slice(0, 2000)}`);
  return result;
}

/** The target for every small job: at most three times an empty Node process. */
export function againstEmptyNode(what: string, args: string[]): Row {
  const empty = timeProcess([process.execPath, inputFile('empty.js', '')], { runs: 21 }).cpu;
  const own = timeCommand(args, { runs: 21 }).cpu;
  const detail = `${Math.round(own * 1000)} ms against ${Math.round(empty * 1000)} ms`;
  return { what, value: own / empty, unit: '× empty Node', atMost: 3, detail };
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Of an even count, the upper of the middle two. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
