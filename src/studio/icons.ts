/** Outlines on a square of 24. */
export const ICONS = {
  high: 'M6 11h12v9H6zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11',
  low: 'M2.5 12s3.5-6.5 9.5-6.5 9.5 6.5 9.5 6.5-3.5 6.5-9.5 6.5S2.5 12 2.5 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5',
  downgrade: 'M12 4v11M7 10.5l5 5 5-5M5 20h14',
  edit: 'M4 20l1-4.5L16 4.5 19.5 8 8.5 19zM13.5 7l3.5 3.5',
  tokens: 'M12 3.5a8.5 8.5 0 1 0 0 17 8.5 8.5 0 0 0 0-17M10 8.5v7l5.5-3.5z',
  holds: 'M5 12.5l4.5 4.5L19 7.5',
  violated: 'M6.5 6.5l11 11M17.5 6.5l-11 11',
  unknown: 'M8.5 9a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.2-1.5 2.3M12 18.5v.2',
  info: 'M12 11v7M12 6.5v.2',
  alert: 'M12 5.5v8M12 18v.2',
  play: 'M8 5.5v13l10.5-6.5z',
  pause: 'M8.5 6v12M15.5 6v12',
  back: 'M14.5 6l-6 6 6 6',
  forward: 'M9.5 6l6 6-6 6',
  restart: 'M6.5 6v12M18 6l-7 6 7 6z',
  undo: 'M9 5L4.5 9.5 9 14M5 9.5h9.5a5 5 0 0 1 0 10H11',
  redo: 'M15 5l4.5 4.5L15 14M19 9.5H9.5a5 5 0 0 0 0 10H13',
  plus: 'M12 5.5v13M5.5 12h13',
  minus: 'M5.5 12h13',
  fit: 'M4.5 9V4.5H9M15 4.5h4.5V9M19.5 15v4.5H15M9 19.5H4.5V15',
  open: 'M3.5 6h6l2 2.5h9V19h-17z',
  bpmn: 'M5 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M7.5 12h4M11.5 7.5h10v9h-10z',
  net: 'M7 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M7 12v.1M11 12h5.5M16.5 6h4v12h-4z',
  text: 'M8 7.5L3.5 12 8 16.5M16 7.5l4.5 4.5-4.5 4.5M13.5 5.5l-3 13',
} as const;

export type IconName = keyof typeof ICONS;
