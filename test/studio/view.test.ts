import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, withDiagram, openView } from '../../src/api/index.ts';
import { inLayers } from '../../src/reports/drawing/layers.ts';
import { definitions, flows, lanes, model, on, processOf, sub } from '../bpmn/draw.ts';
import { root } from '../support/command.ts';

const LOAN = readFileSync(`${root}/examples/loan.bpmn`, 'utf8');
const spec = (content) => ({ name: 'loan.security.yaml', content });
const open = (content, name = 'model.bpmn') => openView({ model: { name, content } });

test('after any clicks, the spec file gives exactly the labels that were clicked', async () => {
  const view = await open(LOAN.replace('name="Grant loan"', 'name="Submit"').replace('Check rating', '* lane:Courier'));
  const { tasks, groups } = view.outline;
  const change = fc.record({
    id: fc.constantFrom(...[...tasks, ...groups].map(({ id }) => id)),
    level: fc.constantFrom('high', 'low', 'downgrade', undefined),
  });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 5 }), (changes) => {
      const start = '# mine\nlabels:\n  low: ["*documents", Submit]\n';
      let text = start;
      const wanted = view.readSpec(spec(text)).given;
      for (const { id, level } of changes) {
        text = view.relabel(spec(text), [{ id, level }]);
        for (const task of groups.find((group) => group.id === id)?.tasks ?? [id]) {
          if (level) wanted.set(task, level);
          else wanted.delete(task);
        }
      }
      expect(view.readSpec(spec(text)).given).toEqual(wanted);
      expect(view.readSpec(spec(view.relabel(spec(start), changes))).given).toEqual(wanted);
      expect(text).toMatch(/^# mine\n/);
    }),
  );
});

test('a label that the model file states cannot be clicked away', async () => {
  const view = await open('PLACE a; MARKING a; TRANSITION t HIGH CONSUME a; PRODUCE;', 'net.lola');
  expect(() => view.relabel(spec(''), [{ id: 't', level: 'low' }])).toThrow('The model file itself labels "t" high');
});

test("selectors follow renamed tasks and lanes, and the user's own names stay", async () => {
  const { outline } = await open(LOAN);
  const view = await open(LOAN.replace('name="Courier"', 'name="Post"').replace('name="Submit"', 'name="Apply"'));
  const text = (task, lane) => `labels: { low: [${lane}, typo] }
observers:
  Submit: { sees: { ${task}: Submit } }
opacity:
  - { name: Submit, observer: Submit, task: ${task} }
  - { observer: ${lane}, task: Grant loan }
`;
  expect(view.follow(spec(text('Submit', "'lane: courier'")), outline)).toBe(text('"Apply"', '"lane:Post"'));
});

test.each([
  ['a glob', '"Flag*"', 'name="Flag for fraud"'],
  ['a name that two tasks have', 'Submit', 'name="Submit"'],
  ['a glob of lanes', '"lane:Cour*"', 'name="Courier"'],
])('a new name takes no label away from what %s selected', async (_, selector, renamed) => {
  const content = LOAN.replace('name="Grant loan"', 'name="Submit"');
  const [before, after] = await Promise.all([open(content), open(content.replace(renamed, 'name="Other"'))]);
  const text = spec(`labels: { high: [${selector}] }`);
  expect(after.readSpec(spec(after.follow(text, before.outline))).given).toEqual(before.readSpec(text).given);
});

test('a witness is played frame by frame, and the moves after it are those that are enabled', async () => {
  const request = { model: { name: 'loan.bpmn', content: LOAN }, high: ['Flag for fraud', 'Grant loan'] };
  const [{ firing }] = (await check(request)).findings;
  const { frames, moves } = (await openView(request)).play({ firing });
  expect(frames.slice(-2).map(({ element, tokens }) => [element.id, ...tokens.keys()])).toEqual([
    ['flag', 'flag_to_return'],
    ['return', 'return_to_refused'],
  ]);
  expect(moves.map(({ id }) => id)).toEqual(['refused']);
});

test('a layout keeps nodes apart and in their bands, whatever the graph', () => {
  const size = fc.integer({ min: 10, max: 120 });
  const node = fc.record({ width: size, height: size, band: fc.nat(2) });
  const graph = fc.array(node, { minLength: 1, maxLength: 14 }).chain((nodes) => {
    const end = fc.nat(nodes.length - 1);
    return fc.record({ nodes: fc.constant(nodes), edges: fc.array(fc.tuple(end, end), { maxLength: 25 }) });
  });
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  fc.assert(
    fc.property(graph, ({ nodes, edges }) => {
      const { boxes, bands } = inLayers({ nodes, edges, bandCount: 3, gap: { x: 20, y: 20 } });
      boxes.forEach((box, at) => {
        expect(boxes.filter((other) => overlap(box, other))).toEqual([box]);
        expect(bands.filter((band) => overlap(box, band))).toEqual([bands[nodes[at].band]]);
      });
    }),
  );
});

test('the flows of a BPMN layout join their ends at right angles, and cross no task', async () => {
  const task = fc.nat(7).map((number) => `T${number}`);
  const links = fc.array(fc.tuple(fc.oneof(task, task, fc.constant('late')), task), { minLength: 1, maxLength: 14 });
  await fc.assert(
    fc.asyncProperty(links, fc.uniqueArray(task), async (pairs, lower) => {
      const text = ['T0', ...pairs.map((pair) => pair.join(' > '))].join(';');
      const content = definitions(processOf(lanes({ up: [], down: lower }) + flows(text, { late: on('T0', 'timer') })));
      const drawn = await withDiagram({ name: 'bare.bpmn', content });
      const numbers = (line) => line.match(/(?<==")-?[\d.]+(?=")/g).map(Number);
      const boxes = new Map(Array.from(drawn.matchAll(/Element="(T\d|late)".*/g), ([line, id]) => [id, numbers(line)]));
      const touches = (id, [x1, y1, x2 = x1, y2 = y1], inset) => {
        const [x, y, width, height] = boxes.get(id);
        const meets = (a, b, from, size) => Math.max(a, b) >= from + inset && Math.min(a, b) <= from + size - inset;
        return meets(x1, x2, x, width) && meets(y1, y2, y, height);
      };
      const edges = [...drawn.matchAll(/Element="(\w+)-(\w+)-.*/g)];
      expect(edges).toHaveLength(pairs.length);
      for (const [line, from, to] of edges) {
        const points = numbers(line);
        expect([touches(from, points.slice(0, 2), 0), touches(to, points.slice(-2), 0)]).toEqual([true, true]);
        for (let at = 0; at + 2 < points.length; at += 2) {
          const stretch = points.slice(at, at + 4);
          expect(stretch[0] === stretch[2] || stretch[1] === stretch[3]).toBe(true);
          expect([...boxes.keys()].filter((id) => touches(id, stretch, 1))).toEqual([]);
        }
      }
    }),
  );
});

test('a diagram is added only to a BPMN file that has none, and draws every node and flow', async () => {
  expect(await withDiagram({ name: 'loan.bpmn', content: LOAN })).toBe(LOAN);
  const content = model('start > S > xor > end; xor > S; late > end', { S: sub('A > B'), late: on('S', 'timer') });
  const drawn = await withDiagram({ name: 'bare.bpmn', content });
  const idsIn = (text, attribute) => text.match(new RegExp(`(?<= ${attribute}=")[^"]+`, 'g')).toSorted();
  expect(idsIn(drawn, 'bpmnElement')).toEqual(idsIn(content, 'id'));
  expect(drawn).not.toMatch(/NaN|Infinity/);
});

test('a net is drawn where its file says, with its pages below each other', async () => {
  const at = (x) => `<graphics><position x="${x}" y="5"/></graphics>`;
  const view = await open(
    `<pnml><net id="n">
      <page id="one"><place id="a">${at(0)}<capacity><text>2</text></capacity></place><transition id="t">${at(45)}</transition>
        <arc id="x" source="a" target="t"/></page>
      <page id="two"><place id="b">${at(0)}</place></page>
    </net></pnml>`,
    'net.pnml',
  );
  expect(view.drawNet().nodes.map(({ id, x, y }) => [id, x, y])).toEqual([
    ['a', 0, 10],
    ['b', 0, 170],
    ['t', 90, 10],
  ]);
});

test.each([
  ['{ "* documents": post }', '{ "* documents": post, "Fetch papers": post }'],
  ['\n      "* documents": post # both', '\n      "* documents": post\n      "Fetch papers": post # both'],
])('an observer still sees a task that a rename takes out of the key in %j', async (before, after) => {
  const { outline } = await open(LOAN);
  const view = await open(LOAN.replace('name="Collect documents"', 'name="Fetch papers"'));
  const text = (sees) => `observers:\n  courier:\n    sees: ${sees}\n`;
  expect(view.follow(spec(text(before)), outline)).toBe(text(after));
});
