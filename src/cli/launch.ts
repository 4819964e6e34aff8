#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { readCode, recordCode } from './code-cache.ts';
import { VERSION } from './version.ts';
import { isMainThread } from './worker-threads.ts';

// Compiling the command would be half of a small check, so V8's compiled code is kept, for each kind of model. The build
// records it for its own Node, and the first run does for any other. It lies beside the command, and so is as trustworthy.
const KINDS = ['.bpmn', '.epml', '.bpel', '.pnml', '.lola', '.tpn', '.fsm', '.gen', '.spec', '.csp'];
/** All of the recorded code is unpacked, used or not. So on BPMN, which needs the most, these commands have their own. */
const OWN_CODE = ['explore', 'exposure'];

try {
  launch();
} catch (error) {
  if (!isMainThread) throw error;
  // Node's own status for a crash is 1, which here means "violated".
  process.exitCode = 2;
  process.stderr
    .on('error', () => {})
    .write(`Hushflow cannot start: ${String(error)}. Install it again. [internal/fault]\n`);
}

function launch(): void {
  delayOptimising();
  const { HUSHFLOW_RECORD_CACHE: recording, NODE_OPTIONS } = process.env;
  const endings = recording === 'folder' ? [] : process.argv.slice(2).map(extname);
  const kind = endings.find((ending) => KINDS.includes(ending)) ?? '';
  const command = kind === '.bpmn' && OWN_CODE.includes(process.argv[2]) ? `.${process.argv[2]}` : '';
  const cacheFile = `${__dirname}/cache/${VERSION}-node-${process.version}-${process.arch}/code${command}${kind}`;
  const filename = `${__dirname}/command.js`;
  const source = readFileSync(filename);
  const cachedData = readCode(cacheFile, source);
  const script = new Script(source.toString('latin1'), { filename, cachedData });
  script.runInThisContext()(require, __filename, __dirname);

  // Code that was compiled under flags fits no other run.
  const hasFlags = process.execArgv.length > 0 || NODE_OPTIONS;
  const isWanted = !cachedData || script.cachedDataRejected;
  if (!recording && !(isWanted && isMainThread && !hasFlags)) return;
  process.on('exit', (status) => {
    // Help and bad input have compiled too little to be worth keeping.
    if (status === 2 || process.argv.some((word) => /^(-h|--help|help|-V|--version)$/.test(word))) return;
    recordCode(cacheFile, source, script);
  });
}

/**
 * V8 11.3, in Node 20, spends a third or more of a middling run optimising code that is barely warm, and a tenth of a small
 * one on baseline code for what runs a few times. Recorded code fits only the flags that it was recorded under, so this comes first.
 */
function delayOptimising(): void {
  if (!isMainThread || !process.versions.v8.startsWith('11.3.')) return;
  setFlagsFromString('--interrupt-budget=2000000 --interrupt-budget-factor-for-feedback-allocation=64');
}
