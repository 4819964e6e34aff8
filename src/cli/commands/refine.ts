import type { Command } from 'commander';
export function addRefine(_program: Command): void {}
