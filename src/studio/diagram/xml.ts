export function parseXml(text: string): Document {
  const parsed = new DOMParser().parseFromString(text.trimStart(), 'application/xml');
  const error = parsed.querySelector('parsererror');
  if (error)
    throw new Error(
      `The file is not well-formed XML. Mend it under Source: ${(error.querySelector('div') ?? error).textContent}`,
    );
  return parsed;
}

const PROLOGUE = /^(?:\s+|<\?[^]*?\?>|<!--[^]*?-->|<!DOCTYPE[^>[]*(?:\[[^]*?\]\s*)?>)*/;
/** A tag, or something that may hold the look of one. */
const MARKUP = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<\?[^]*?\?>|<[^!?][^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>/g;

/** The root element. */
export function printXml({ documentElement }: Document): string {
  return new XMLSerializer().serializeToString(documentElement);
}

/**
 * Gives printed XML the look of the file that it came from: what stood before and after the root, and each tag that has not
 * changed as it was spelt there. So a version control system shows only the edits.
 */
export function restyler(text: string): (printed: string) => string {
  const xml = parseXml(text);
  const [prologue] = PROLOGUE.exec(text)!;
  const closing = text.lastIndexOf(`</${xml.documentElement.tagName}`);
  const epilogue = closing < 0 ? '\n' : text.slice(text.indexOf('>', closing) + 1);
  const tagsOf = (own: string): string[] => own.match(MARKUP)!.filter((tag) => !/^<[/!?]/.test(tag));
  const spelt = tagsOf(text.slice(prologue.length));
  const spellings = new Map<string, string[]>();
  tagsOf(printXml(xml)).forEach((tag, at) => {
    const isSplit = tag.endsWith('/>') && !spelt[at].endsWith('/>');
    const spelling = isSplit ? `${spelt[at]}</${nameOf(spelt[at])}>` : spelt[at];
    (spellings.get(tag) ?? spellings.set(tag, []).get(tag)!).push(spelling);
  });
  return (printed) => {
    const uses = new Map<string, number>();
    // Where two prefixes stand for one namespace, the browser may print another than the file has.
    const open: string[] = [];
    const respelt = (tag: string): string => {
      if (/^<[!?]/.test(tag)) return tag;
      if (tag.startsWith('</')) return `</${open.pop()}>`;
      const used = uses.get(tag) ?? 0;
      uses.set(tag, used + 1);
      const spelling = spellings.get(tag)?.[used] ?? tag;
      if (!tag.endsWith('/>')) open.push(nameOf(spelling));
      return spelling;
    };
    return prologue + printed.replace(MARKUP, respelt) + epilogue;
  };
}

function nameOf(startTag: string): string {
  return /[^<\s/>]+/.exec(startTag)![0];
}

/** Puts it on a line of its own, indented like its siblings. With no `previous`, it becomes the first child. */
export function insertAfter(parent: Element, previous: Element | null | undefined, element: Element): void {
  const sibling = previous ?? parent.firstElementChild;
  const outer = indentOf(parent);
  if (previous) previous.after(indentOf(previous), element);
  else if (sibling) sibling.before(element, indentOf(sibling));
  else parent.append(outer && `${outer}  `, element, outer);
  // What follows an element that was the only child on its line is the end tag's own line break.
  if (!sibling && element.previousSibling?.previousSibling?.nodeValue?.trim() === '')
    element.previousSibling.previousSibling.remove();
}

/** Takes its line with it. */
export function removeElement(element: Element): void {
  if (indentOf(element)) element.previousSibling!.remove();
  element.remove();
}

function indentOf({ previousSibling: before }: Element): string {
  const gap = before?.nodeType === Node.TEXT_NODE ? before.nodeValue! : '';
  return gap.trim() === '' ? (/\n[ \t]*$/.exec(gap)?.[0] ?? '') : '';
}
