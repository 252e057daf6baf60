import type { Command } from 'commander';
import { addSharedFlags } from '../flags.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('show')
    .description("show a workflow's parameters, its steps and a command to run it")
    .argument('<workflow>', 'a reference such as origin-pool/create, an id or a file');
  addSharedFlags(command, 'show').action(async (name: string) => {
    const { show } = await import('../browse/show.js');
    await show(name, await resolveSettings(command));
  });
}
