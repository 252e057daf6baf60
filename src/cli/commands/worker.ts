import type { Command } from 'commander';
import { addSharedFlags, wholeNumber } from '../flags.js';
import { resolveSettings } from '../settings.js';
import type { WorkerFlags } from '../suite/run-worker.js';
import { MAX_JOBS, queueOption } from '../suite/suite-flags.js';

export function register(program: Command): void {
  const command = program
    .command('worker')
    .description('run the cases that "catwalk suite --redis" hands out')
    .requiredOption('--redis <url>', 'such as redis://127.0.0.1:6379')
    .addOption(queueOption())
    .option('-j, --jobs <n>', 'cases at once', wholeNumber(1, MAX_JOBS), 1)
    .option('--base-url <url>', 'refuse suites for any other console');
  addSharedFlags(command, 'worker').action(async (flags: { baseUrl?: string }) => {
    const { runWorker } = await import('../suite/run-worker.js');
    const settings = await resolveSettings<WorkerFlags>(command);
    // Only the flag restricts: a variable on the worker's machine may be there for other commands.
    await runWorker({ ...settings, baseUrl: flags.baseUrl === undefined ? undefined : settings.baseUrl });
  });
}
