import type { TextEdit } from '../../../base/text-edit.ts';
import type { FlowNode } from '../../../models/bpmn/diagram.ts';
import type { DataRead, DataSite, DataWrite } from '../../../models/bpmn/parsed-data.ts';
import type { XmlText } from '../../../models/xml/text.ts';
import type { WithholdEdit } from '../types.ts';
import { sourcesOf } from './access.ts';
import type { MappingWriter, NewMappings } from './mappings.ts';

/** What edits do to the data of one node. */
export interface Withholding extends NewMappings {
  readonly cuts: readonly TextEdit[];
}

/** As selectors: `worker:TYPE`. */
export function workersOf({ data }: FlowNode): string[] {
  return data?.parties.filter((party) => party.startsWith('worker:')) ?? [];
}

/** Keeps variables from the steps of a file, and the results of covers from the process. */
export class DataEditor {
  readonly mappings: MappingWriter;
  readonly #xml: XmlText;

  constructor(xml: XmlText, mappings: MappingWriter) {
    this.#xml = xml;
    this.mappings = mappings;
  }

  /** The variables that an edit of the file itself can keep from the node. */
  handedTo(node: FlowNode): string[] {
    const shown = formReads(node).map(({ variable }) => variable.name);
    const blankable = shown.filter((variable) => this.#canBlank(node, variable));
    return [...new Set([...handovers(node).map(({ variable }) => variable), ...blankable])];
  }

  /** Whether its field can start empty, and still be filled in. */
  canStayEditable(node: FlowNode, variable: string): boolean {
    const entries = entriesOf(node);
    const [own, isOpen] = this.mappings.mapsAllOrNothing
      ? [entries, node.data?.getsAll]
      : [entries.filter((entry) => entry.variable.name === variable), false];
    return (
      fillsIn(node, variable) &&
      this.#canBlank(node, variable) &&
      !isOpen &&
      own.every((entry) => !entry.isOptional && entry.variable.path.length === 0)
    );
  }

  withholding(node: FlowNode, edits: readonly WithholdEdit[]): Withholding {
    const withheld = [...new Set(edits.map(({ variable }) => variable))];
    const kept = withheld.filter((name) => edits.some((edit) => edit.variable === name && edit.staysEditable));
    const cut = handovers(node).filter(
      ({ variable, isField }) => withheld.includes(variable) && !(isField && kept.includes(variable)),
    );
    const isStillShown = (name: string): boolean =>
      formReads(node).some(({ variable, site }) => variable.name === name && !cut.some((own) => own.site === site));
    const entered = [...new Set(entriesOf(node).map(({ variable }) => variable.name))];
    return {
      cuts: cut.map(({ site }) => this.#cutting(site)),
      blank: withheld.filter((name) => isStillShown(name) && this.#canBlank(node, name)),
      returned:
        kept.length > 0 && this.mappings.mapsAllOrNothing
          ? entered.filter((name) => kept.includes(name) || !withheld.includes(name))
          : kept,
    };
  }

  /** What even a cover of the node would write, through the form or code that it shares. */
  coverWrites(node: FlowNode): string[] {
    return this.mappings.canMap(node) ? [] : sharedWrites(node);
  }

  /** A cover is handed what its step is. It has no output mapping for the `spared` variables, and local ones of their names. */
  sparing(node: FlowNode, spared: (variable: string) => boolean, { cuts, blank }: Withholding): Withholding {
    const { writes = [], inputs = [] } = node.data ?? {};
    const results = writes.filter((write) => isResult(write) && !write.isLocal && spared(write.variable.name));
    const isLocal = (name: string): boolean =>
      blank.includes(name) || inputs.some((input) => input.isLocal && input.variable.name === name);
    const own = this.mappings.canMap(node) ? sharedWrites(node).filter((name) => spared(name) && !isLocal(name)) : [];
    const isShown = (name: string): boolean =>
      node.data?.getsAll === true ||
      formReads(node).some(
        ({ variable, site }) => variable.name === name && !cuts.some(({ end }) => isOwn(site) && end === site.end),
      );
    return {
      cuts: [...cuts, ...results.map(({ site }) => this.#cutting(site))],
      blank: [...blank, ...own.filter((name) => !isShown(name))],
      copied: own.filter(isShown),
    };
  }

  /** Nothing but the form may need its value, and no mapping may give the form another variable under its name. */
  #canBlank(node: FlowNode, name: string): boolean {
    const { inputs, reads, writes } = node.data!;
    const isEntered = writes.some(({ how, variable }) => how === 'form field' && variable.name === name);
    return (
      this.mappings.canMap(node) &&
      !inputs.some((input) => input.variable.name === name && !sourcesOf(input).includes(name)) &&
      !reads.some(({ how, variable }) => how === 'expression' && variable.name === name) &&
      (isEntered || !writes.some((write) => sourcesOf(write).includes(name)))
    );
  }

  #cutting({ offset, end }: DataSite): TextEdit {
    return { start: offset - this.#xml.indentAt(offset).length, end: end!, text: '' };
  }
}

/** Whether what is entered for it in the node's form goes to the process. */
export function fillsIn(node: FlowNode, variable: string): boolean {
  return entriesOf(node).some((entry) => entry.variable.name === variable);
}

function entriesOf({ data }: FlowNode): DataWrite[] {
  const isMapped = (name: string): boolean => data!.inputs.some(({ variable }) => variable.name === name);
  return (data?.writes ?? []).filter(
    ({ how, isLocal, variable }) => how === 'form field' && !isLocal && !isMapped(variable.name),
  );
}

function formReads({ data }: FlowNode): DataRead[] {
  return data?.reads.filter(({ how }) => how === 'form field' || how === 'form text') ?? [];
}

/** Whether it can be cut out of the file itself. */
function isOwn({ file, end }: DataSite): boolean {
  return file === undefined && end !== undefined;
}

/** The form fields, mappings and associations that hand a variable to a node, and can be cut out. */
function handovers({ data }: FlowNode): { variable: string; site: DataSite; isField?: boolean }[] {
  const mapped = [...(data?.inputs ?? []), ...(data?.call?.inputs ?? [])];
  return [
    ...mapped.flatMap((input) => sourcesOf(input).map((variable) => ({ variable, site: input.site }))),
    ...(data?.reads ?? []).map(({ variable, site, how }) => ({
      variable: variable.name,
      site,
      isField: how === 'form field',
    })),
  ].filter(({ site }) => isOwn(site));
}

/** An output mapping, which a cover can leave out. */
function isResult({ how, site }: DataWrite): boolean {
  return (how === 'output mapping' || how === 'result') && isOwn(site);
}

/** What its form or code writes. Some of that is local only while the node has an output mapping, which its cover may lack. */
function sharedWrites({ data }: FlowNode): string[] {
  const kept = (data?.writes ?? []).filter(
    (write) => write.how !== 'association' && (write.isLocal || !isResult(write)),
  );
  return [...new Set(kept.map(({ variable }) => variable.name))];
}
