import { escapeXml } from '../../xml.ts';
import { type Arc, elementOf, type Net } from '../net.ts';
import { KEYWORDS, LEVEL_WORDS } from './lola.ts';

// Both writers take a net without inhibitors and resets. Labels are written only where the model file itself had them.

export function writePnml(net: Net): string {
  const ids = uniqueIds(net, (id) => id);
  const text = (tag: string, value: string | number): string =>
    `<${tag}><text>${escapeXml(String(value))}</text></${tag}>`;
  const places = net.places.map(
    ({ name, tokens }, place) =>
      `<place id="${escapeXml(ids.places[place])}">${text('name', name)}${tokens > 0 ? text('initialMarking', tokens) : ''}</place>`,
  );
  const transitions = net.transitions.map(({ silent }, step) => {
    const { name, role, level } = elementOf(net, step);
    const invisible =
      silent || role === 'routing' ? '<toolspecific tool="ProM" version="6.4" activity="$invisible$"/>' : '';
    const label = level ? `<toolspecific tool="Hushflow" version="1" level="${level}"/>` : '';
    return `<transition id="${escapeXml(ids.transitions[step])}">${text('name', name)}${invisible}${label}</transition>`;
  });
  const arc = (source: string, target: string, weight: number): string => {
    const inscription = weight > 1 ? text('inscription', weight) : '';
    return `<arc id="${ids.fresh('arc')}" source="${escapeXml(source)}" target="${escapeXml(target)}">${inscription}</arc>`;
  };
  const arcs = net.transitions.flatMap(({ inputs, outputs }, step) => [
    ...inputs.map(({ place, weight }) => arc(ids.places[place], ids.transitions[step], weight)),
    ...outputs.map(({ place, weight }) => arc(ids.transitions[step], ids.places[place], weight)),
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>
<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">
  <net id="${ids.fresh('net')}" type="http://www.pnml.org/version-2009/grammar/ptnet">
    <page id="${ids.fresh('page')}">
      ${[...places, ...transitions, ...arcs].join('\n      ')}
    </page>
  </net>
</pnml>
`;
}

export function writeLola(net: Net): string {
  const ids = uniqueIds(net, (id) => (KEYWORDS.has(id) ? `${id}_` : id.replace(/[\s,;:(){}]+|\/\*/g, '_')));
  const list = (arcs: readonly Arc[]): string =>
    arcs.map(({ place, weight }) => `${ids.places[place]}:${weight}`).join(', ');
  const marked = net.places.flatMap(({ tokens }, place) => (tokens > 0 ? [{ place, weight: tokens }] : []));
  const wordFor = new Map(Array.from(LEVEL_WORDS, ([word, level]) => [level, ` ${word}`]));
  const transitions = net.transitions.map(({ inputs, outputs }, step) => {
    const { level } = elementOf(net, step);
    return `TRANSITION ${ids.transitions[step]}${level ? wordFor.get(level) : ''}\n  CONSUME ${list(inputs)};\n  PRODUCE ${list(outputs)};\n`;
  });
  return [`PLACE\n  ${ids.places.join(', ')};\n`, `MARKING\n  ${list(marked)};\n`, ...transitions].join('\n');
}

/** An id stays as it is where it can, and a task's occurrence has the first claim to it. */
function uniqueIds(
  net: Net,
  legal: (id: string) => string,
): { places: string[]; transitions: string[]; fresh(id: string): string } {
  const own = new Set([...net.places, ...net.elements].map(({ id }) => legal(id)));
  const taken = new Set<string>();
  const copies = new Map<string, number>();
  const fresh = (base: string): string => {
    let copy = copies.get(base) ?? 1;
    while (own.has(`${base}.${copy}`) || taken.has(`${base}.${copy}`)) copy++;
    copies.set(base, copy + 1);
    taken.add(`${base}.${copy}`);
    return `${base}.${copy}`;
  };
  const claim = (id: string): string => {
    const name = legal(id);
    if (name === '' || taken.has(name)) return fresh(name);
    taken.add(name);
    return name;
  };
  const transitions = net.transitions.map(({ silent }, step) =>
    silent ? fresh(legal(elementOf(net, step).id)) : claim(elementOf(net, step).id),
  );
  return { transitions, places: net.places.map(({ id }) => claim(id)), fresh };
}
