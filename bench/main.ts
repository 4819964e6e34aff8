import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import type { Row } from './measure.ts';

// Each file in suites/ exports a generator of rows. Arguments pick suites by name.
const wanted = process.argv.slice(2);
const suites = readdirSync(new URL('suites', import.meta.url))
  .map((file) => file.replace(/\.ts$/, ''))
  .filter((name) => wanted.length === 0 || wanted.includes(name));

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
for (const name of suites) {
  console.log(`\n${name}`);
  const rows: AsyncIterable<Row> = (await import(`./suites/${name}.ts`)).default();
  for await (const { what, value, unit, atMost, atLeast, detail = '' } of rows) {
    const target = atMost === undefined ? atLeast && `≥ ${atLeast}` : `≤ ${atMost}`;
    const isMet = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
    if (target && !isMet) process.exitCode = 1;
    const mark = target ? (isMet ? '✓' : '✗') : ' ';
    const figure = `${Number(value.toPrecision(3))} ${unit}`;
    console.log(
      `  ${mark} ${what.padEnd(62)} ${figure.padEnd(20)} ${String(target ?? '').padEnd(8)} ${detail}`.trimEnd(),
    );
  }
}
