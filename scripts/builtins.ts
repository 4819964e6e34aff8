import type { Plugin } from 'esbuild';

/**
 * Gives the bundle Node's own modules through `process.getBuiltinModule`. An ES module has no `require` for the bundled
 * CommonJS packages, and `import` of a built-in runs all its lazy getters, which costs several milliseconds.
 */
export const requireBuiltins: Plugin = {
  name: 'builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};
