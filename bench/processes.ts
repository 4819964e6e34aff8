import { definitions, flows, lanes, processOf } from '../test/bpmn/draw.ts';

/** A sound process of stages, each a task and then a choice or a fork of two. One task of the first stage is a secret that lane Outside cannot tell. */
export function stagedProcess(stages: number): { bpmn: string; spec: string } {
  const all = Array.from({ length: stages }, (_, stage) => {
    const gateway = stage % 2 === 0 ? 'xor' : 'and';
    const [split, join] = [`${gateway}Split${stage}`, `${gateway}Join${stage}`];
    const next = stage + 1 < stages ? `Public${stage + 1}` : 'end';
    return `Public${stage} > ${split} > Left${stage} > ${join} > ${next}; ${split} > Right${stage} > ${join}`;
  });
  const named = (prefix: string): string[] => all.map((_, stage) => prefix + stage);
  const members = { Outside: named('Public'), Inside: [...named('Left'), ...named('Right')] };
  return {
    bpmn: definitions(processOf(lanes(members) + flows(`start > Public0; ${all.join('; ')}`))),
    spec: `observers:
  Outside: { sees: ['lane:Outside'] }
opacity:
  - { observer: Outside, task: Left0 }
soundness: true
`,
  };
}
