import { execFileSync, spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { inputFile, timeProcess } from './measure.ts';

export const hasSpin = spawnSync('spin', ['-V']).status === 0;

/** Times Spin's verifier on a model, leaving out its compilation. The hash table gets one or two slots for each state. */
export function timeSpin(name: string, promela: string, states: number) {
  const cwd = dirname(inputFile(`spin-${name}/model.pml`, promela));
  // Without -o2, Spin leaves out the places that nothing reads, and so counts fewer states.
  execFileSync('spin', ['-o2', '-a', 'model.pml'], { cwd });
  execFileSync('cc', ['-O2', '-DSAFETY', '-DNOREDUCE', '-DBFS', '-w', '-o', 'pan', 'pan.c'], { cwd });
  const result = timeProcess(['./pan', '-E', `-w${Math.ceil(Math.log2(states))}`], { cwd });
  return { ...result, states: Number(/([\d.e+]+) states, stored/.exec(result.stdout)?.[1]) };
}
