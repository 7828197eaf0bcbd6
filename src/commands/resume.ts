import type { Command } from 'commander';

export function define(command: Command): void {
  command.action(() => {
    throw new Error(`${command.name()} is not built yet`);
  });
}
