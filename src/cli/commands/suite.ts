import type { Command } from 'commander';
import { addSharedFlags, wholeNumber } from '../flags.js';
import { resolveSettings } from '../settings.js';
import { MAX_JOBS, parsePattern, parseShard, parseTags, queueOption, type SuiteFlags } from '../suite/suite-flags.js';

export function register(program: Command): void {
  const command = program
    .command('suite')
    .description('run the cases of a suite file, here or on workers')
    .argument('<file>', 'the suite')
    .option('-j, --jobs <n>', 'cases at once (default 1; with --redis, no limit)', wholeNumber(1, MAX_JOBS))
    .option('--shard <i/n>', 'only every nth case, from the ith', parseShard)
    .option('--tag <tag>', 'only cases with this tag; repeat it for any of several', parseTags)
    .option('--grep <pattern>', 'only cases whose name matches this regular expression', parsePattern)
    .option('--last-failed', 'only cases that failed or were lost when they last ran')
    .option('--bail', 'start no more cases once one has failed')
    .option('--retries <n>', 'try a failed case again, if it changed nothing', wholeNumber(0, 100))
    .option('--redis <url>', 'hand the cases to "catwalk worker" processes')
    .addOption(queueOption());
  addSharedFlags(command, 'suite').action(async (file: string) => {
    const { runSuite } = await import('../suite/run-suite.js');
    process.exitCode = await runSuite(file, await resolveSettings<SuiteFlags>(command));
  });
}
