/** What the renderers need before any style sheet applies. */
export const LOOK = {
  ink: '#1f2637',
  line: '#566078',
  font: "-apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif",
} as const;
