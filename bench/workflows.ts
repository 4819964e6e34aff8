export type Shape = 'a line' | 'a loop' | 'a loop of choices';
export type Reason = 'everyone keeps to their own data' | 'nobody sees a paper in conflict' | 'the secret stays apart';

/** A safe workflow of 50 blocks and 20 relations, or `scale` times as many, whose blocks copy between relations picked by a fixed generator. */
export function largeWorkflow(shape: Shape, reason: Reason, scale = 1): string {
  const [relations, count] = [20 * scale, 50 * scale];
  let seed = 7;
  const pick = (count: number): number => (seed = (seed * 48_271) % 2_147_483_647) % count;
  const last = relations - 1;
  const isApart = reason === 'the secret stays apart';
  const isByPaper = reason === 'nobody sees a paper in conflict';
  const blocks = Array.from({ length: count - 2 }, (_, index) => {
    const to = index < last - 1 ? index + 2 : 1 + pick(last);
    // The odd relations, the target among them, form a half that the secret in R2 never enters.
    const source = (): number => (isApart ? 2 * pick(relations / 2 - 1) + 2 - (to % 2) : 1 + pick(last));
    const from = index < last - 1 && !isApart ? to - 1 : source();
    const update = `R${to} ${index >= last && pick(5) === 0 ? '-=' : '+='} (x,p)`;
    if (isByPaper) return `forall x:A,y:A,p:P !Conf(x,p) & R${from}(y,p) -> ${update}`;
    const extra = pick(2) === 0 ? '' : ` & !R${source()}(x,p)`;
    return `forall${!isApart && pick(3) === 0 ? 'may' : ''} x:A,p:P R${from}(x,p)${extra} -> ${update}`;
  });
  const read = `forall x:A,p:P !Conf(x,p) & Secret(x,p) -> R${isApart ? 2 : 1} += (x,p)${isApart ? '; Conf(x,p) -> R1 += (x,p)' : ''}`;
  const body = {
    'a line': [read, ...blocks].join('\n'),
    'a loop': `loop {\n${[read, ...blocks].join('\n')}\n}`,
    'a loop of choices': `loop { choose ${[read, ...blocks].map((block) => `{ ${block} }`).join('\nor ')} }`,
  }[shape];
  const released = isApart ? 'False' : isByPaper ? '!Conf(xt,p)' : 'x = xt';
  return `Workflow\nforallmay x:A,p:P True -> Conf += (x,p)\n${body}\nDeclassify\nSecret(x,p): ${released}\nTarget\nR${last}(xt,p)\n`;
}
