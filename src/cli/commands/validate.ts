import type { Command } from 'commander';
import { addSharedFlags } from '../flags.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('validate')
    .description('check workflows, suites and site profiles, with no browser')
    .argument('[path...]', 'files or folders (default: the catalog)');
  addSharedFlags(command, 'validate').action(async (paths: string[]) => {
    const { validate } = await import('../validate/validate.js');
    process.exitCode = await validate(paths, await resolveSettings(command));
  });
}
