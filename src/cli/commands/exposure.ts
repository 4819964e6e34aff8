import type { Command } from 'commander';
export function addExposure(_program: Command): void {}
