import { isUnparsed, looseReadsOf, opaqueOf } from '../../expression/build.ts';
import { constantOf, type DataExpression, variableAt, variablesRead } from '../../expression/expression.ts';
import { parseTemplate } from '../../expression/juel.ts';
import { feelParser, languageNamed } from '../../expression/languages.ts';
import { readScript } from '../../expression/script.ts';
import { childNamed, childrenNamed, type XmlElement } from '../../xml/read.ts';
import type { Unread } from '../diagram.ts';
import { flag, localAttribute } from '../syntax/attributes.ts';
import type { LinkedFiles } from './linked.ts';
import type {
  CallData,
  DataChannel,
  DataGap,
  DataRead,
  DataSite,
  DataWrite,
  FlowTest,
  NodeData,
} from '../parsed-data.ts';

/** What the nodes of one file share while they are read. */
export interface DataContext {
  readonly linked: LinkedFiles;
  readonly gaps: DataGap[];
  readonly unread: Unread[];
  /** Whether the file uses the name as a variable. Scripts cannot be read without knowing. */
  isVariable(name: string): boolean;
  /** Whether something other than a task's code sets it. */
  isWritten(name: string): boolean;
  namesStarting(prefix: string): string[];
}

export const siteOf = ({ offset, end }: XmlElement): DataSite => ({ offset, end });
/** For what one attribute says. */
export const siteIn = ({ offset }: XmlElement): DataSite => ({ offset });

export function extensionsNamed(element: XmlElement | undefined, name: string): XmlElement[] {
  return childrenNamed(childNamed(element, 'extensionElements'), name);
}

/** Splits at the commas outside expressions. */
export function listedNames(list: string): string[] {
  return list.match(/(?:[$#]\{[^}]*\}?|[^,])+/g) ?? [];
}

/** A script in another file is not read, and may look at any variable. */
export function scriptElsewhere(element: XmlElement): DataExpression | undefined {
  const resource = element.attributes.resource ?? localAttribute(element, 'resource');
  return resource ? { ...opaqueOf(`the script ${resource}`, [], true), mayRead: 'all' } : undefined;
}

/** The data of one node, as it is gathered. */
export class DataDraft {
  readonly parties = new Set<string>();
  readonly inputs: DataWrite[] = [];
  readonly reads: DataRead[] = [];
  readonly writes: DataWrite[] = [];
  readonly payload: DataWrite[] = [];
  readonly onFlows: (DataWrite & { readonly flow: string })[] = [];
  /** The names that it makes local to its path, which outlasts it. */
  readonly pathLocals = new Set<string>();
  /** Whether the engine gives it an execution of its own. Otherwise it runs on that of its path. */
  hasOwnExecution = false;
  rounds: FlowTest | undefined;
  getsAll = false;
  signalsAll = false;
  mayWriteMore = false;
  call: CallData | undefined;
  readonly element: XmlElement;
  readonly context: DataContext;
  readonly #owner: string;

  constructor(owner: string, element: XmlElement, context: DataContext) {
    this.#owner = owner;
    this.element = element;
    this.context = context;
  }

  /** Whether someone performs it, and so is handed its local variables. */
  get isPerformed(): boolean {
    return /(^t|T)ask$|^(intermediateThrow|end)Event$/.test(this.element.name);
  }

  gap(gap: Omit<DataGap, 'owner'>): void {
    this.context.gaps.push({ ...gap, owner: this.#owner });
  }

  /** It writes variables that are not known, which makes all that may read them an approximation. */
  cannotFollow(what: string, { offset }: DataSite, keepsFlow = false): void {
    this.context.unread.push({ owner: this.#owner, offset, what, keepsFlow });
  }

  /** Whether a variable that is set locally on its execution ends with it. */
  keepsLocal(name: string): boolean {
    if (!this.hasOwnExecution) this.pathLocals.add(variableAt(name).name);
    return this.hasOwnExecution;
  }

  checked(expression: DataExpression, text: string, site: DataSite): DataExpression {
    if (isUnparsed(expression)) this.gap({ kind: 'unparsed', text: text.trim(), site });
    return expression;
  }

  juel(text: string, site: DataSite): DataExpression {
    return this.checked(parseTemplate(text), text, site);
  }

  /** Camunda 8 takes text with no `=` before it as it stands. */
  feel(text: string, site: DataSite): DataExpression {
    const code = /^\s*=(.*)$/s.exec(text)?.[1];
    return code === undefined ? constantOf(text) : this.checked(this.context.linked.feel(code), text, site);
  }

  read(expression: DataExpression, how: DataChannel, site: DataSite): void {
    for (const variable of variablesRead(expression)) this.reads.push({ variable, how, site });
    if (how !== 'script' && looseReadsOf([expression]).mayRead === 'all')
      this.write(
        `what ${this.#owner.replaceAll('.', '_')} is shown`,
        { value: expression, isLocal: true, how, site },
        this.inputs,
      );
  }

  write(name: string | undefined, write: Omit<DataWrite, 'variable'>, list = this.writes): void {
    if (name?.trim()) list.push({ variable: variableAt(name.trim()), ...write });
  }

  /** Adds the script's writes to the list, and gives its result. */
  script(
    script: XmlElement,
    format: string | undefined,
    how: DataChannel,
    list = this.writes,
    isVariable = this.context.isVariable,
  ): DataExpression {
    const site = siteIn(script);
    const code = script.text.trim();
    if (code === '') {
      this.mayWriteMore = true;
      return scriptElsewhere(script) ?? opaqueOf(`the script of ${this.#owner}`, [], true);
    }
    if (languageNamed(format) === 'feel') return this.checked(feelParser().parseFeel(code), code, site);
    const storesAll = how === 'script' && flag(localAttribute(this.element, 'autoStoreVariables'), false);
    const { value, writes, mayWriteMore } = readScript(code, isVariable, { storesAll, format });
    this.mayWriteMore ||= mayWriteMore;
    if (mayWriteMore) this.cannotFollow('a script that works out the names of the variables that it sets', site);
    const named = writes.flatMap((write) => [
      write,
      ...(write.name.endsWith('*') ? this.context.namesStarting(write.name.slice(0, -1)) : []).map((name) => ({
        ...write,
        name,
      })),
    ]);
    for (const { name, to, ...write } of named) {
      const isLocal = to === 'execution' ? this.keepsLocal(name) : to !== 'case';
      // What it puts in a message goes with that, as an input parameter does.
      if (to === 'message' && how === 'script') this.write(name, { ...write, isLocal, how: to, site }, this.inputs);
      else this.write(name, { ...write, isLocal, how, site }, list);
    }
    return languageNamed(format) === 'juel' ? this.juel(code, site) : value;
  }

  /** An expression stands for whoever it names, so it is one party under its own text. */
  addParties(kind: 'group' | 'user' | 'worker', list: string | undefined): void {
    const names = kind === 'worker' ? [list ?? ''] : listedNames(list ?? '');
    for (const name of names) if (name.trim()) this.parties.add(`${kind}:${name.trim().replace(/\s+/g, ' ')}`);
  }

  /** Undefined if there is nothing to tell. */
  build(): NodeData | undefined {
    const { inputs, reads, writes, rounds, payload, onFlows, getsAll, signalsAll, call, mayWriteMore } = this;
    if (
      this.parties.size + inputs.length + reads.length + writes.length + payload.length + onFlows.length === 0 &&
      !call &&
      !signalsAll &&
      !rounds &&
      !mayWriteMore
    )
      return undefined;
    return {
      parties: [...this.parties],
      inputs,
      reads,
      writes,
      ...(getsAll && { getsAll }),
      ...(signalsAll && { signalsAll }),
      ...(call && { call }),
      ...(rounds && { rounds }),
      ...(payload.length > 0 && { payload }),
      ...(onFlows.length > 0 && { onFlows }),
      ...(mayWriteMore && { mayWriteMore }),
    };
  }
}
