import { type Command, Option } from 'commander';
import { addSharedFlags, wholeNumber } from '../flags.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('demo')
    .description('build and tear down a full stack in the practice console')
    .option('--serve', 'only serve the practice console, until Ctrl-C')
    .option('--port <number>', "the console's port (default: a free one)", wholeNumber(0, 65_535))
    .addOption(new Option('--login', 'serve it behind a login').implies({ serve: true }));
  addSharedFlags(command, 'demo');
  command.action(async () => {
    const settings = await resolveSettings<{ serve?: boolean; port?: number; login?: boolean }>(command);
    if (settings.serve) process.exitCode = await (await import('../demo/practice-console.js')).serve(settings);
    else process.exitCode = await (await import('../demo/run-demo.js')).runDemo(settings);
  });
}
