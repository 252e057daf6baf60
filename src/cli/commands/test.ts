import type { Command } from 'commander';
import { addSharedFlags } from '../flags.js';
import { resolveSettings } from '../settings.js';
import type { TestSettings } from '../test/run-test.js';
import { addGraphRunFlags, addStoreFlags } from './graph.js';
import { addLimitFlags } from './mcp.js';

export function register(program: Command): void {
  const command = program
    .command('test')
    .description('have an agent run a test written in plain words, and generate one that needs no model')
    .argument('<spec>', 'a text file that says what to do and what must hold')
    .option('--workflow <name>', 'an export of .catwalk/graph.js, a stored graph or a template')
    .option('--output-dir <dir>', 'where the generated files go (default tests)');
  addSharedFlags(addStoreFlags(addLimitFlags(addGraphRunFlags(command))), 'test').action(async (spec: string) => {
    const { runTest } = await import('../test/run-test.js');
    process.exitCode = await runTest(spec, await resolveSettings<TestSettings>(command));
  });
}
