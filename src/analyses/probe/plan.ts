import type { Budget } from '../../base/budget.ts';
import { InputError } from '../../base/diagnostic.ts';
import { flagWords } from '../../base/flags.ts';
import { Source } from '../../base/source.ts';
import type { ProcessBehaviour } from '../../models/csp/machine/behaviour.ts';
import type { Catalogue } from '../../models/csp/machine/catalogue.ts';
import { type CspModel, readExpression } from '../../models/csp/read.ts';
import type { Expression } from '../../models/csp/syntax/tree.ts';
import { PROC, pruned } from '../../models/csp/types/type.ts';
import type { Process } from '../../models/csp/values/process.ts';
import type { Job } from '../job.ts';
import { processOf, textOf, withSemantics } from '../refinement/assertion.ts';
import { chosenAssertions } from '../refinement/plan.ts';

/** One process of a script, to walk, count, draw or ask about its secrets. */
export interface ChosenProcess {
  readonly name: string;
  readonly node: Expression;
  /** Call it within `withSemantics`. */
  evaluate(this: void): Process;
  use<Result>(budget: Budget, work: (process: ProcessBehaviour, catalogue: Catalogue) => Result): Result;
}

function chosen(model: CspModel, node: Expression, evaluate: () => Process): ChosenProcess {
  return {
    name: textOf(model, node),
    node,
    evaluate,
    use: (budget, work) =>
      withSemantics(model, { place: node }, budget, (semantics) =>
        work(semantics.behaviourOf(evaluate()), semantics.catalogue),
      ),
  };
}

export function writtenProcess(model: CspModel, text: string, origin: string): ChosenProcess {
  const asked = readExpression(model, new Source({ name: origin, content: text }), PROC);
  return chosen(model, asked, () => model.program.evaluate(asked));
}

/** That of `--process`, of the spec file or of the first assertion that is asked for, or else the only one that nothing uses. */
export function chosenProcess(job: Job<CspModel>): ChosenProcess {
  const { model, request, spec } = job;
  if (request.process !== undefined) return writtenProcess(model, request.process, '--process');
  if (spec.data.process !== undefined && !request.assert?.length)
    return writtenProcess(model, spec.data.process, '"process" in the spec file');
  const assertion = chosenAssertions(job).find(({ property }) => property !== 'condition');
  const tops = assertion || request.assert?.length ? [] : topProcesses(model);
  if (!assertion && tops.length !== 1) {
    const remedy = flagWords('Name one with --process.', 'Name one under "process" in the spec file.');
    throw new InputError({ code: 'check/nothing-to-check', message: 'No assertion names a process.', remedy });
  }
  const process = assertion
    ? chosen(model, assertion.process, () => processOf(model, assertion, assertion.process))
    : writtenProcess(model, tops[0], '--process');
  const others = assertion
    ? '--assert N picks that of another assertion, and --process any'
    : '--process picks another';
  const note = `The process is ${process.name}.${flagWords(` ${others}.`)}`;
  if (!job.notes.includes(note)) job.notes.push(note);
  return process;
}

function topProcesses({ script }: CspModel): string[] {
  const used = new Set(
    script.definitions.flatMap((own) => [...own.uses].filter(({ definition }) => definition !== own)),
  );
  return [...script.scope.bindings.values()]
    .filter((binding) => binding.definition && pruned(binding.type!).form === 'Proc' && !used.has(binding))
    .map(({ name }) => name);
}
