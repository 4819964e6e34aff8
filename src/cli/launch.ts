#!/usr/bin/env node
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { Script } from 'node:vm';

// Compiling the command would be half of a small check, so the build stores V8's compiled code for each kind of model.
// Another version of Node turns that code down, and compiles the text instead.
const cacheFor = (ending: string): string => `${__dirname}/cache/code${ending}`;
const cacheFile = cacheFor(
  process.argv
    .slice(2)
    .map(extname)
    .find((ending) => ending && existsSync(cacheFor(ending))) ?? '',
);
const filename = `${__dirname}/command.js`;
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: readFileSync(cacheFile) });
if (process.env.HUSHFLOW_RECORD_CACHE) process.on('exit', () => writeFileSync(cacheFile, script.createCachedData()));
script.runInThisContext()(require, __filename, __dirname);
