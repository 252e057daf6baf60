import type { Command } from 'commander';
import { addSharedFlags, repeated } from '../flags.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('import')
    .description('convert a Chrome DevTools Recorder file into a workflow')
    .argument('<file>', "the Recorder's JSON export")
    .argument('<workflow>', 'a new reference, such as origin-pool/create')
    .option('-p, --param <name=value>', 'a value in the recording that is to be a parameter', repeated);
  addSharedFlags(command, 'import').action(async (file: string, ref: string) => {
    const { importFile } = await import('../import/import-file.js');
    process.exitCode = importFile(file, ref, await resolveSettings(command));
  });
}
