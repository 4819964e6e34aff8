import { readdirSync, readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';

/** The licence of each package that one of the bundled files comes from. */
export function licenceNotices(bundledFiles: string[]): string {
  const paths = bundledFiles.map((file) => relative('.', file).replaceAll(sep, '/'));
  const folders = new Set(paths.flatMap((path) => /^[^:]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders]
    .toSorted()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
      const texts = readdirSync(folder)
        .filter((file) => /^(licen[cs]e|notice)/i.test(file))
        .map((file) => readFileSync(`${folder}/${file}`, 'utf8'));
      return [`== ${name} ${version} (${license})`, ...texts].join('\n\n');
    })
    .join('\n\n');
}
