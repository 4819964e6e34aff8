import { execSync } from 'node:child_process';
import { chmodSync, copyFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { build, type BuildOptions, type Plugin } from 'rolldown';
import manifest from '../package.json' with { type: 'json' };
import { specSchema } from '../src/spec/schema.ts';
import { licenceNotices } from './licences.ts';
import { oneScript } from './one-script.ts';
import { recordTypicalRuns } from './quick-start.ts';
import { sharedShapes } from './shared-shapes.ts';
import { buildStudio } from './studio.ts';

// Start-up is most of a small check, so light libraries are bundled. Those under `dependencies` load only when needed.
// valibot is installed only because the declarations name its types.
const installed = Object.keys(manifest.dependencies).filter((name) => name !== 'valibot');
const external = installed.map((name) => new RegExp(`^${name}($|/)`));
const common = {
  external,
  checks: { ineffectiveDynamicImport: false },
  transform: { target: 'es2023', define: { HUSHFLOW_VERSION: JSON.stringify(manifest.version) } },
} satisfies BuildOptions;

/** Commander loads it for subcommands that are programs of their own, of which there are none. */
const withoutChildProcess: Plugin = {
  name: 'without child_process',
  resolveId: (name, importer) => (name === 'node:child_process' && importer?.includes('commander') ? '\0empty' : null),
  load: (id) => (id === '\0empty' ? '' : null),
};

/**
 * Node takes a third of a millisecond for each file that it imports, and a check would import ninety. So each of these
 * makes one chunk with all that it needs and that no earlier one has, which leaves no circle among the chunks.
 */
const LIBRARY_PARTS = {
  core: ['src/api/library.ts'],
  nets: ['src/analyses/noninterference/plan.ts', 'src/analyses/soundness/plan.ts'],
  opacity: ['src/analyses/opacity/plan.ts'],
  bpmn: ['src/models/bpmn/read.ts'],
};

// `realpathSync` fails the build if a file has been renamed.
const groups = Object.entries(LIBRARY_PARTS).map(([name, files]) => {
  const paths = files.map((file) => realpathSync(file));
  return { name, test: (id: string) => paths.includes(resolve(id)) };
});

rmSync('dist', { recursive: true, force: true });
const bundles = await build([
  {
    ...common,
    input: { index: 'src/api/library.ts', 'deep-thread': 'src/api/tasks/deep-thread-main.ts' },
    plugins: [sharedShapes],
    output: {
      dir: 'dist',
      chunkFileNames: 'chunks/[name]-[hash].js',
      codeSplitting: { groups },
      // Node prints an error under the name of its class.
      minify: { mangle: { keepNames: { class: true, function: false } } },
    },
  },
  { ...common, input: 'src/cli/launch.ts', platform: 'node', output: { file: 'dist/hushflow.cjs', format: 'cjs' } },
  {
    ...common,
    input: 'src/cli/main.ts',
    platform: 'node',
    write: false,
    // The build of yaml for Node looks at the environment for each token.
    resolve: { mainFields: ['module', 'main'], alias: { yaml: resolve('node_modules/yaml/browser/index.js') } },
    transform: { ...common.transform, define: { ...common.transform.define, 'import.meta.url': '__filename' } },
    plugins: [withoutChildProcess, sharedShapes],
    output: {
      comments: false,
      polyfillRequire: false,
      // Node's own buffers and streams read a table twice as fast as the browser's stand-ins.
      paths: { 'csv-parse/browser/esm': 'csv-parse' },
      minify: true,
    },
  },
]);
const [library, launcher, command] = bundles.map(({ output }) => output.filter((file) => file.type === 'chunk'));
// The launcher reads it as Latin-1, which is fastest. The minifier's own escaping leaves out tagged templates.
const escaped = (letter: string) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync('dist/command.js', oneScript(command).replace(/[\u0080-\uFFFF]/g, escaped));
chmodSync('dist/hushflow.cjs', 0o755);
// The command tells by the launcher's name which of the two it is.
copyFileSync('dist/hushflow.cjs', 'dist/hushflow-refines.cjs');
recordTypicalRuns();
const bundled = [...library, ...launcher, ...command].flatMap(({ moduleIds }) => moduleIds);
writeFileSync('dist/THIRD-PARTY.txt', licenceNotices([...bundled, ...(await buildStudio())]));
writeFileSync(
  'dist/spec.schema.json',
  JSON.stringify(toJsonSchema(specSchema, { typeMode: 'input', errorMode: 'ignore' }), null, 2),
);
execSync('tsc --declaration --emitDeclarationOnly --noCheck --stripInternal', { stdio: 'inherit' });
