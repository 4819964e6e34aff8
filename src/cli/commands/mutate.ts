import type { Command } from 'commander';
export function addMutate(_program: Command): void {}
