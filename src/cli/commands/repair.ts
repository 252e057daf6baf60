import type { Command } from 'commander';
import { addSharedFlags } from '../flags.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('repair')
    .description('mend the selectors of workflows that no longer fit; nothing is written to the console')
    .argument('<workflow>', 'a reference such as origin-pool/create, a file, or a glob such as "*/create"')
    .option('--write', 'apply the changes to the files');
  addSharedFlags(command, 'repair').action(async (name: string) => {
    const { runRepair } = await import('../repair/run-repair.js');
    process.exitCode = await runRepair(name, await resolveSettings<{ write?: boolean }>(command));
  });
}
