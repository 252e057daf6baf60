import type { Command } from 'commander';
import { addSharedFlags, repeated } from '../flags.js';
import type { RecordFlags } from '../record/record-workflow.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('record')
    .description('open the console, and save what you do there as a workflow')
    .argument('<ref>', 'the new workflow, such as pool/create')
    .option('--url <path>', 'the page to begin on: a path under the base URL, or an address')
    .option('-p, --param <name=value>', 'make this value a parameter wherever it stands', repeated);
  addSharedFlags(command, 'record').action(async (ref: string) => {
    const { recordWorkflow } = await import('../record/record-workflow.js');
    // The config's `headed` is meant for runs.
    const { headed = true } = command.opts();
    process.exitCode = await recordWorkflow(ref, { ...(await resolveSettings<RecordFlags>(command)), headed });
  });
}
