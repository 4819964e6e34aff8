import { Script } from 'node:vm';
import type { OutputChunk } from 'rolldown';
import { parseSync } from 'rolldown/utils';
import { edited, replacing } from '../src/base/text-edit.ts';

/**
 * Joins the chunks of a split bundle into the one function that the launcher runs. Each chunk is a function of its own, so
 * a run neither declares nor deserialises the code that it does not load, as it would in a flat bundle. No import leads in
 * a circle and no export is assigned again, so imports are constants. The bundler's own CommonJS calls a getter for each use.
 */
export function oneScript(chunks: readonly OutputChunk[]): string {
  const numbers = new Map(chunks.map(({ fileName }, at) => [`./${fileName}`, at]));
  const loading = (name: string): string => (numbers.has(name) ? `__load(${numbers.get(name)})` : `require("${name}")`);
  const script = `(function (require, __filename, __dirname) {"use strict";
const __loaded = [], __load = (chunk) => (__loaded[chunk] ??= __chunks[chunk]()), __chunks = [
${chunks.map((chunk) => asFunction(chunk, loading)).join(',\n')}];
__load(${chunks.findIndex(({ isEntry }) => isEntry)})})`;
  // A form of import or export that is not provided for fails here.
  void new Script(script);
  return script;
}

function asFunction({ fileName, code }: OutputChunk, loading: (name: string) => string): string {
  const { program, module } = parseSync(fileName, code);
  const imports = module.staticImports.map((statement) => {
    const names = statement.entries.map(({ importName, localName }) => `${importName.name ?? ''}:${localName.value}`);
    return replacing(statement, `const{${names.join()}}=${loading(statement.moduleRequest.value)};`);
  });
  const lazyImports = module.dynamicImports.map((call) => {
    const name = code.slice(call.moduleRequest.start + 1, call.moduleRequest.end - 1);
    return replacing(call, `Promise.resolve().then(()=>${loading(name)})`);
  });
  const lists = program.body.filter((statement) => statement.type === 'ExportNamedDeclaration');
  const exported = lists
    .flatMap(({ specifiers }) => specifiers)
    .map((own) => [own.exported, own.local].map(({ start, end }) => code.slice(start, end)).join(':'));
  const body = edited(code, [...imports, ...lazyImports, ...lists.map((list) => replacing(list, ''))]);
  return `function(){${body}\nreturn{${exported.join()}}}`;
}
