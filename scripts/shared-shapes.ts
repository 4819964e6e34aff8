import type { Plugin } from 'rolldown';
import { parseSync, Visitor } from 'rolldown/utils';
import { edited, inserting, type TextEdit } from '../src/base/text-edit.ts';

/**
 * In Node 20, each object that `{ ...first, more }` makes has a hidden class of its own. It takes fifteen times as long to
 * make, and no inline cache serves the code that reads it. `{ ...null, ...first, more }` means the same, and is spared that.
 */
export function withSharedShapes(code: string): string {
  const edits: TextEdit[] = [];
  new Visitor({
    ObjectExpression({ properties: [first, second] }) {
      if (second && first.type === 'SpreadElement') edits.push(inserting(first.start, '...null,'));
    },
  }).visit(parseSync('chunk.js', code).program);
  return edited(code, edits);
}

/** Runs after the minifier, which would undo it. */
export const sharedShapes: Plugin = {
  name: 'shared shapes',
  generateBundle(_, files) {
    for (const file of Object.values(files)) if (file.type === 'chunk') file.code = withSharedShapes(file.code);
  },
};
