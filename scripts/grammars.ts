import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { buildParserFile } from '@lezer/generator';

/** Writes `x.generated.ts` and `x.generated.terms.ts` beside each Lezer grammar `x.grammar`. */
export function generateParsers(folder: string): void {
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (!file.endsWith('.grammar')) continue;
    const fileName = `${folder}/${file}`;
    const { parser, terms } = buildParserFile(readFileSync(fileName, 'utf8'), { fileName, typeScript: true });
    writeFileSync(fileName.replace(/grammar$/, 'generated.ts'), parser);
    writeFileSync(fileName.replace(/grammar$/, 'generated.terms.ts'), terms);
  }
}
