import type { TextEdit } from '../../../base/text-edit.ts';
import type { FlowNode } from '../../../models/bpmn/diagram.ts';
import type { DataRead, DataSite, DataWrite } from '../../../models/bpmn/parsed-data.ts';
import type { XmlText } from '../../../models/xml/text.ts';
import type { WithholdEdit } from '../types.ts';
import { type NeedTest, sourcesOf } from './access.ts';
import type { MappingWriter, NewMappings } from './mappings.ts';

/** What edits do to the data of one node. */
export interface Withholding extends NewMappings {
  readonly cuts: readonly TextEdit[];
}

interface Handover {
  readonly variable: string;
  readonly site: DataSite;
  /** The variable that a mapping sets from it. */
  readonly target?: string;
  readonly isField?: boolean;
}

/** As selectors: `worker:TYPE`. */
export function workersOf({ data }: FlowNode): string[] {
  return data?.parties.filter((party) => party.startsWith('worker:')) ?? [];
}

/** Keeps variables from the steps of a file, and the results of covers from the process. */
export class DataEditor {
  readonly mappings: MappingWriter;
  readonly #xml: XmlText;
  readonly #isNeeded: NeedTest;

  constructor(xml: XmlText, mappings: MappingWriter, isNeeded: NeedTest) {
    this.#xml = xml;
    this.#isNeeded = isNeeded;
    this.mappings = mappings;
  }

  /** The variables that an edit of the file itself can keep from the node. */
  handedTo(node: FlowNode): string[] {
    const shown = formReads(node).map(({ variable }) => variable.name);
    const blankable = shown.filter((variable) => this.#canBlank(node, variable));
    return [...new Set([...this.#handovers(node).map(({ variable }) => variable), ...blankable])];
  }

  /** The other variables that the node loses with this one, as one mapping hands them over together. */
  lostWith(node: FlowNode, variable: string): string[] {
    const all = this.#handovers(node);
    const isCut = ({ site }: Handover): boolean =>
      all.some((own) => own.variable === variable && own.site.offset === site.offset);
    const kept = new Set([variable, ...all.flatMap((own) => (isCut(own) ? [] : [own.variable, own.target]))]);
    const made = new Set(all.map((own) => own.variable !== own.target && own.target));
    return [...new Set(all.filter(isCut).map((own) => own.variable))].filter((one) => !kept.has(one) && !made.has(one));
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
    const cut = this.#handovers(node).filter(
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

  /**
   * A cover is handed what its step is, but has no output mapping, and local variables for its results. Even one that the
   * file never reads may matter to a job worker, or to whoever started the case.
   */
  sparing(node: FlowNode, { cuts, blank }: Withholding): Withholding {
    const { writes = [], inputs = [] } = node.data ?? {};
    const results = writes.filter((write) => isResult(write) && !write.isLocal);
    const isLocal = (name: string): boolean =>
      blank.includes(name) || inputs.some((input) => input.isLocal && input.variable.name === name);
    const own = this.mappings.canMap(node) ? sharedWrites(node).filter((name) => !isLocal(name)) : [];
    const isShown = (name: string): boolean =>
      node.data?.getsAll === true ||
      formReads(node).some(
        ({ variable, site }) => variable.name === name && !cuts.some(({ end }) => isOwn(site) && end === site.end),
      );
    const uncollecting = ({ site }: DataWrite): TextEdit[] =>
      isOwn(site)
        ? [this.#cutting(site)]
        : ['outputCollection', 'outputElement'].map((name) => this.#xml.setAttribute(site.offset, name));
    return {
      cuts: [
        ...cuts,
        ...results.map(({ site }) => this.#cutting(site)),
        ...writes.filter(isCollected).flatMap(uncollecting),
      ],
      blank: [...blank, ...own.filter((name) => !isShown(name))],
      copied: own.filter(isShown),
    };
  }

  /** Those that the process itself can do without. */
  #handovers(node: FlowNode): Handover[] {
    const all = handovers(node);
    const needed = all.filter(({ target }) => target !== undefined && this.#isNeeded(node, target));
    return all.filter(({ site }) => !needed.some((own) => own.site.offset === site.offset));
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
function handovers({ data }: FlowNode): Handover[] {
  const mapped = [...(data?.inputs ?? []), ...(data?.call?.inputs ?? [])];
  return [
    ...mapped.flatMap((input) =>
      sourcesOf(input).map((variable) => ({ variable, site: input.site, target: input.variable.name })),
    ),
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

/** The list of the results of a multi-instance task. */
function isCollected({ how }: DataWrite): boolean {
  return how === 'loop';
}

/** What its form or code writes. Some of that is local only while the node has an output mapping, which its cover may lack. */
function sharedWrites({ data }: FlowNode): string[] {
  const kept = (data?.writes ?? []).filter(
    (write) => write.how !== 'association' && !isCollected(write) && (write.isLocal || !isResult(write)),
  );
  return [...new Set(kept.map(({ variable }) => variable.name))];
}
