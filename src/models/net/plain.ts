import type { Budget } from '../../base/budget.ts';
import { unbuilt } from '../../base/unbuilt.ts';
import type { Net } from './net.ts';
/** The same behaviour without inhibitors and resets. */
export function plainNet(net: Net, budget: Budget): Net {
  return net.transitions.some(({ inhibitors, resets }) => inhibitors.length + resets.length > 0)
    ? unbuilt('this conversion', budget)
    : net;
}
