import type { DataChoice, DataStatement, Unfollowed } from '../../data/script.ts';
import { expressionText, opaqueOf } from '../../expression/build.ts';
import { constantOf, type DataExpression, variablesRead } from '../../expression/expression.ts';
import type { FlowChoice } from '../meaning/builder.ts';
import type { SideTable } from '../meaning/side-table.ts';
import type { FlowTest } from '../parsed-data.ts';
import { isLoopCounter } from '../syntax/loops.ts';
import { cached, type TreeFlow, type TreeNode } from '../tree/tree.ts';
import type { VariableScopes } from './scopes.ts';

/** What a step requires of the conditions on flows, loops and events. */
export class Requirements {
  readonly choices: DataChoice[] = [];
  readonly #table: SideTable;
  readonly #scopes: VariableScopes;
  readonly #choiceAt = cached((_: TreeNode) => new Map<string, number>());

  constructor(table: SideTable, scopes: VariableScopes) {
    this.#table = table;
    this.#scopes = scopes;
  }

  taking({ node, among, taken, mayTakeNone }: FlowChoice): DataStatement[] {
    const { part, scope } = node;
    const isExclusive = part.kind === 'exclusive';
    const isQuestion = among.some((flow) => testOf(flow)?.language === 'answer');
    const isDefault = (flow: TreeFlow): boolean => flow.part.id === part.defaultFlow;
    const flows = among.filter((flow) => (isQuestion ? isExclusive : !isDefault(flow)));
    if (!flows.some(testOf)) return [];
    // An engine takes a flow with no condition when it comes to it.
    const isSure = ({ condition }: TreeFlow): boolean =>
      condition === undefined && !isQuestion && scope.file.diagram.engine !== 'none';
    const testFor = (flow: TreeFlow): DataExpression | undefined =>
      testOf(flow)?.expression ?? (isSure(flow) ? constantOf(true) : undefined);
    const tested = flows.filter(testFor);
    const rejects = !mayTakeNone && (isExclusive ? among : flows).every((flow) => tested.includes(flow));
    const tests = tested.map((flow) => testFor(flow)!);
    const key = `${rejects} ${tested.map((flow) => flow.part.id).join()}`;
    const choice = this.#choice(node, key, { tests, ifNone: rejects ? 'rejects' : 'goes on', isQuestion });
    const holds = taken.map((flow) => tested.indexOf(flow)).filter((at) => at >= 0);
    const isRuledOut = (flow: TreeFlow): boolean => {
      if (!isExclusive) return !taken.includes(flow);
      if (isQuestion) return holds.length === 0;
      return isDefault(taken[0]) || among.indexOf(flow) < among.indexOf(taken[0]);
    };
    const fails = [...tested.keys()].filter((at) => isRuledOut(tested[at]));
    return [{ kind: 'require', choice, holds, fails }];
  }

  looping(node: TreeNode, goesOn: boolean): DataStatement[] {
    const loop = node.part.kind === 'activity' ? node.part.loop : undefined;
    if (loop?.kind !== 'standard' || !loop.test) return [];
    const { expression } = loop.test;
    if (variablesRead(expression).some(({ name }) => isLoopCounter(name)))
      return this.unfollowed(node, 'completion', [loop.test]);
    const choice = this.#choice(node, 'loop', { tests: [expression], ifNone: 'goes on' });
    return [{ kind: 'require', choice, holds: goesOn ? [0] : [], fails: goesOn ? [] : [0] }];
  }

  /** The net lets these go either way. The statement says which variables they look at. */
  unfollowed(node: TreeNode, unfollowed: Unfollowed, given: readonly (FlowTest | undefined)[]): DataStatement[] {
    const tests = given.flatMap((test) => {
      const reads = test ? variablesRead(test.expression).filter(({ name }) => !isLoopCounter(name)) : [];
      return reads.length > 0 ? [opaqueOf(`${unfollowed}: ${expressionText(test!.expression)}`, reads, true)] : [];
    });
    if (tests.length === 0) return [];
    const choice = this.#choice(node, unfollowed, { tests, ifNone: 'goes on', unfollowed });
    return [{ kind: 'require', choice, holds: [], fails: [] }];
  }

  #choice(
    node: TreeNode,
    key: string,
    choice: Pick<DataChoice, 'tests' | 'ifNone' | 'isQuestion' | 'unfollowed'>,
  ): number {
    const known = this.#choiceAt(node);
    const where = { element: this.#table.elementOf(node), scope: this.#scopes.inside(node.scope), offset: node.offset };
    if (!known.has(key)) known.set(key, this.choices.push({ ...choice, ...where }) - 1);
    return known.get(key)!;
  }
}

function testOf({ part }: TreeFlow): FlowTest | undefined {
  return part.test;
}
