import type { Command } from 'commander';
import { addSharedFlags, repeated, wholeNumber } from '../flags.js';
import type { InspectFlags } from '../inspect/inspect-page.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('inspect')
    .description("list a page's controls, each as a step that finds only it")
    .argument('<url>', "an address, a path under the base URL, or a snapshot's file")
    .option('--try <selector>', 'say what this selector matches')
    .option('--context <phrase>', "the step's context, for --try")
    .option('--click <selector>', 'click this first, to open a form or a menu; may be repeated', repeated)
    .option('--limit <n>', 'the most controls to list (default 200)', wholeNumber(1))
    .option('--login-form', 'inspect a login form instead of stopping at it')
    .option('--timeout <ms>', 'for the page to load and settle (default 10000)', wholeNumber(1));
  addSharedFlags(command, 'inspect').action(async (url: string) => {
    const { inspectPage } = await import('../inspect/inspect-page.js');
    process.exitCode = await inspectPage(url, await resolveSettings<InspectFlags>(command));
  });
}
