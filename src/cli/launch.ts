#!/usr/bin/env node
import { readFileSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

// Compiling the command would be half of a small check, so the build stores V8's compiled code beside it.
// Another version of Node turns that code down, and compiles the text instead.
const filename = `${__dirname}/command.js`;
const cacheFile = `${__dirname}/command.cache`;
const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData: readFileSync(cacheFile) });
if (process.env.HUSHFLOW_RECORD_CACHE) process.on('exit', () => writeFileSync(cacheFile, script.createCachedData()));
script.runInThisContext()(require, __filename, __dirname);
