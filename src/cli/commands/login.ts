import type { Command } from 'commander';
import { addSharedFlags, wholeNumber } from '../flags.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('login')
    .description('open the console for you to log in, and keep the login')
    .argument('[url]', 'the same as --base-url')
    .option('--storage-state <file>', "also write the login to this file, in Playwright's format")
    .option('--timeout <ms>', 'how long to wait for you', wholeNumber(1), 600_000);
  addSharedFlags(command, 'login');
  command.action(async (url?: string) => {
    if (url !== undefined) command.setOptionValue('baseUrl', url);
    const { logIn } = await import('../login/log-in.js');
    // These ignore the config: its `storageState` is a file to read, not to write, and its `headed` is meant for runs.
    const { storageState, headed = true, timeout } = command.opts();
    process.exitCode = await logIn({ ...(await resolveSettings(command)), storageState, headed, timeout });
  });
}
