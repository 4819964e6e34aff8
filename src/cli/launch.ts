#!/usr/bin/env node
import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { Script } from 'node:vm';
import { VERSION } from './version.ts';
import { isMainThread } from './worker-threads.ts';

// Compiling the command would be half of a small check, so V8's compiled code is kept, for each kind of model. The build
// records it for its own Node, and the first run does for any other. It lies beside the command, and so is as trustworthy.
const KINDS = ['.bpmn', '.pnml', '.lola', '.tpn', '.fsm', '.gen', '.spec', '.csp'];
const { HUSHFLOW_RECORD_CACHE: recording, NODE_OPTIONS } = process.env;
const endings = recording === 'folder' ? [] : process.argv.slice(2).map(extname);
const kind = endings.find((ending) => KINDS.includes(ending)) ?? '';
const folder = `${__dirname}/cache/${VERSION}-node-${process.version}-${process.arch}`;
const cacheFile = `${folder}/code${kind}`;
const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
const filename = `${__dirname}/command.js`;
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

// Code that was compiled under flags fits no other run.
const hasFlags = process.execArgv.length > 0 || NODE_OPTIONS;
const isWanted = !cachedData || script.cachedDataRejected;
if (recording || (isWanted && isMainThread && !hasFlags)) process.on('exit', record);
script.runInThisContext()(require, __filename, __dirname);

function record(status: number): void {
  // Help and bad input have compiled too little to be worth keeping.
  if (status === 2 || process.argv.some((word) => /^(-h|--help|help|-V|--version)$/.test(word))) return;
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
    writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData(), { flush: true });
    renameSync(`${cacheFile}.${process.pid}`, cacheFile);
  } catch {
    // An installation that is read-only compiles each time.
  }
}
