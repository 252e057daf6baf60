import type { Command } from 'commander';
import { addSharedFlags } from '../flags.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('run')
    .description('run one workflow')
    .argument('<workflow>', 'a reference such as origin-pool/create, or a file');
  addSharedFlags(command, 'run');
  command.option('--from <step>', 'go on from this step, in the tab that a failed run left (needs --cdp)');
  command.action(async (workflow: string) => {
    const { runWorkflow } = await import('../run/run-workflow.js');
    process.exitCode = await runWorkflow(workflow, await resolveSettings(command));
  });
}
