import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { toJsonSchema } from '@valibot/to-json-schema';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { specSchema } from '../src/checks/spec/schema.ts';
import { requireBuiltins } from './builtins.ts';
import { generateParsers } from './grammars.ts';
import { licenceNotices } from './licences.ts';

rmSync('dist', { recursive: true, force: true });
generateParsers('src');

// Start-up is most of a small check, so light libraries are bundled, in chunks that load on demand.
const { metafile } = await build({
  entryPoints: { index: 'src/index.ts', cli: 'src/cli/main.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  minifySyntax: true,
  format: 'esm',
  platform: 'browser',
  plugins: [requireBuiltins],
  target: 'es2023',
  external: Object.keys(manifest.dependencies),
  define: { HUSHFLOW_VERSION: JSON.stringify(manifest.version) },
  metafile: true,
});
chmodSync('dist/cli.js', 0o755);
writeFileSync('dist/THIRD-PARTY.txt', licenceNotices(Object.keys(metafile.inputs)));
writeFileSync(
  'dist/spec.schema.json',
  JSON.stringify(toJsonSchema(specSchema, { typeMode: 'input', errorMode: 'ignore' }), null, 2),
);
execFileSync('tsc', ['--declaration', '--emitDeclarationOnly', '--noCheck'], { stdio: 'inherit', shell: true });
