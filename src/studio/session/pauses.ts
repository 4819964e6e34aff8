export function after(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Until the frame after `event` is on screen, or the time is up: a hidden page paints no frames. */
export function untilPainted(event: Promise<void>, milliseconds: number): Promise<void> {
  const painted = event.then(() => new Promise(requestAnimationFrame)).then(() => after(0));
  return Promise.race([painted, after(milliseconds)]);
}
