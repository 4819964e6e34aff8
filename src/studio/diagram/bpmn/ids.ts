import type { Ids } from '../surface.ts';

// bpmn-js drops an element whose id starts with a digit or holds a letter outside ASCII, so it gets a stand-in.

const ACCEPTED = /^([a-z][\w.-]*:)?[a-z_][\w.-]*$/i;
const STAND_IN = /_hushflow_((?:[\da-f]{4})+)_/g;

export const BPMN_IDS: Ids = {
  drawn: (id) => {
    if (ACCEPTED.test(id)) return id;
    return `_hushflow_${id.replace(/[^]/g, (unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))}_`;
  },
  own: (id) => id.replace(STAND_IN, (_, hex: string) => fromHex(hex)),
};

/** Errs towards yes. */
export function needsStandIns(text: string): boolean {
  return text.match(/(?<=\sid\s*=\s*["'])[^"']*/g)?.some((id) => !ACCEPTED.test(id)) ?? false;
}

/** Puts stand-ins wherever such an id is stated or referred to. */
export function withStandIns(xml: Document): Document {
  const elements = [...xml.querySelectorAll('*')];
  const refused = new Set(
    elements.map((element) => element.getAttribute('id') ?? '').filter((id) => id && !ACCEPTED.test(id)),
  );
  if (refused.size === 0) return xml;
  const replaced = (text: string): string => {
    const id = refused.has(text) ? text : text.trim().replace(/^[\w.-]+:/, '');
    return refused.has(id) ? text.replace(id, BPMN_IDS.drawn(id)) : text;
  };
  for (const element of elements) {
    for (const attribute of element.attributes) {
      if (/^(id|default|.*Ref|.*Element|labelStyle)$/.test(attribute.name)) attribute.value = replaced(attribute.value);
    }
    const isReference = /^(incoming|outgoing|source|target|.*Refs?)$/.test(element.localName);
    if (isReference && element.childElementCount === 0) element.textContent = replaced(element.textContent);
  }
  return xml;
}

/** The reverse, on printed XML. */
export function withOwnIds(text: string): string {
  return text.replace(STAND_IN, (_, hex: string) =>
    fromHex(hex).replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`),
  );
}

function fromHex(hex: string): string {
  return hex.replace(/.{4}/g, (unit) => String.fromCharCode(parseInt(unit, 16)));
}
