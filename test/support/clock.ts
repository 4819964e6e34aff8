import { onTestFinished, vi } from 'vitest';

/** For this test, each look at the clock takes a millisecond. A `timeout` then counts the ticks of a budget, on any machine. */
export function countTimeInTicks(): void {
  let now = 0;
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => now++);
  onTestFinished(() => clock.mockRestore());
}
