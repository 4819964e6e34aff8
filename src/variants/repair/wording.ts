import { listed, quoted } from '../../base/words.ts';
import type { EditSpace } from './edit-space.ts';
import type { FetchLimit } from './notation.ts';
import { placeText } from './places.ts';
import type { ModelRepair, ProcessEdit, WithholdEdit } from './types.ts';

/** The edits as a repair, each with what it asks for in the user's own names. */
export function wordedRepair(space: EditSpace, edits: readonly ProcessEdit[]): ModelRepair {
  const { outline, looks, notation } = space;
  const names = looks.renamedBy(edits);
  const nameOf = (id: string): string => quoted(outline.nodes.get(id)!.name);
  const messagesOf = (step: string): string =>
    listed(looks.messagesOf(step).map(({ id, name }) => quoted(names.get(id) ?? name)));
  const limits = notation.fetchLimits(edits, looks);
  const limitText = ({ fetchers, withheld, kept }: FetchLimit): string => {
    const who = fetchers.map((one) =>
      outline.nodes.has(one)
        ? `the form of ${nameOf(one)}, which was not found,`
        : `job worker ${one.slice('worker:'.length)}`,
    );
    const less = kept.length > 0 ? `only ${listed(kept.map(quoted))}` : 'no variable';
    return `let ${listed(who)} fetch ${less}, and so not ${listed(withheld.map(quoted), 'or')}`;
  };
  const limitsOf = ({ step, variable }: WithholdEdit): FetchLimit[] =>
    limits.filter(({ steps, withheld }) => steps.includes(step) && withheld.includes(variable));
  // One limit serves many edits. Those that also cut a mapping tell of it only if no other does.
  const told = new Set(
    edits.flatMap((edit) =>
      edit.kind === 'withhold' && !notation.isMapped(edit.step, edit.variable) ? limitsOf(edit) : [],
    ),
  );
  const withheldText = ({ step, variable, staysEditable }: WithholdEdit): string => {
    if (staysEditable) return `let the field for ${quoted(variable)} start empty in ${nameOf(step)}`;
    const entry = notation.entryOf(step, variable) ? ', which then no longer fills it in' : '';
    const others = notation.lostWith(step, variable).map(quoted);
    const more = others.length > 0 ? `, nor ${listed(others, 'or')} in the same mapping` : '';
    return `do not hand ${quoted(variable)} to ${nameOf(step)}${entry}${more}`;
  };
  const textOf = (edit: ProcessEdit): string => {
    switch (edit.kind) {
      case 'cover': {
        const step = quoted(names.get(edit.step) ?? outline.nodes.get(edit.step)!.name);
        const what = looks.isNamed(edit.step) ? step : `the message ${messagesOf(edit.step)}`;
        if (edit.standsIn)
          return `send a cover message ${placeText(outline, edit.flow)}, to a cover that stands in for ${nameOf(edit.step)} where that waits in vain`;
        const isFar = outline.processOf(edit.step) !== outline.processOf(outline.flows.get(edit.flow)!.target);
        const manner = [
          edit.repeats && 'run any number of times',
          edit.brokenOff &&
            `be broken off ${edit.brokenOff === 'again' && !edit.repeats ? 'and started again ' : ''}now and then`,
        ];
        const often = manner.some(Boolean) ? `, to ${listed(manner.filter((own) => own !== undefined))},` : '';
        return `add a cover that looks like ${what}${often}${isFar ? ', set off by a message' : ''} ${placeText(outline, edit.flow)}`;
      }
      case 'disguise': {
        const [step] = edit.steps;
        const renamed = edit.steps.filter((own) => names.has(own));
        const ofBoth = `the messages of ${listed(edit.steps.map(nameOf))}`;
        const messages = `name ${ofBoth} alike: ${messagesOf(step)}`;
        if (renamed.length === 0 && looks.messagesOf(step).length > 0) return messages;
        const name = quoted(names.get(step) ?? outline.nodes.get(step)!.name);
        const more = edit.steps.some((own) => looks.messagesOf(own).some(({ id }) => names.has(id)));
        const naming =
          renamed.length === 1
            ? `rename ${nameOf(renamed[0])} to ${name}`
            : `give ${listed(edit.steps.map(nameOf))} the one name ${name}`;
        return more ? `${naming}, and ${messages}` : naming;
      }
      case 'reorder':
        if (outline.flows.get(edit.flow)!.target === edit.steps[0])
          return `let ${listed(edit.steps.map(nameOf))} run only ${placeText(outline, edit.flow)}, and on no other way there`;
        return `move ${listed(edit.steps.map(nameOf))} so that ${edit.steps.length > 1 ? 'they come' : 'it comes'} ${placeText(outline, edit.flow)}`;
      case 'withhold': {
        const own = limitsOf(edit);
        if (!notation.isMapped(edit.step, edit.variable)) return [...new Set(own.map(limitText))].join('; ');
        const untold = own.filter((limit) => !told.has(limit));
        for (const limit of untold) told.add(limit);
        return [withheldText(edit), ...new Set(untold.map(limitText))].join('; ');
      }
      case 'release': {
        const { name, source } = outline.messages.find(({ id }) => id === edit.message)!;
        const what = name === edit.message ? `the message of ${nameOf(source)}` : `the message ${quoted(name)}`;
        return `also send ${what} ${placeText(outline, edit.flow)}, so that ${nameOf(edit.step)} does not wait for it in vain`;
      }
      case 'reassign': {
        const people = notation.peopleFor(edit.step, edit.lane).map((party) => party.replace(':', ' '));
        const more = people.length > 0 ? `, and assign it to ${listed(people)}` : '';
        return `give ${nameOf(edit.step)} to lane ${notation.lanesFor(edit.step).get(edit.lane)}${more}`;
      }
    }
  };
  return {
    cost: space.costOf(edits),
    edits: edits.map((edit) => ({ ...edit, text: textOf(edit) })),
    ...(limits.length > 0 && { changesSpec: true }),
  };
}
