import type { Command } from 'commander';
import { resolveSettings } from '../settings.js';
import { addSuiteFlags, type SuiteFlags } from '../suite/suite-flags.js';

export function register(program: Command): void {
  const command = program
    .command('sweep')
    .description('try the workflows of a catalog against a console; by default nothing is written')
    .argument('[glob]', 'only these resources or workflows, such as "origin-*" or "*/create"')
    .option('--write', 'create, read, update and delete one object for each resource (needs a glob)');
  addSuiteFlags(command).action(async (glob: string | undefined) => {
    const { runSweep } = await import('../sweep/run-sweep.js');
    process.exitCode = await runSweep(glob, await resolveSettings<SuiteFlags & { write?: boolean }>(command));
  });
}
