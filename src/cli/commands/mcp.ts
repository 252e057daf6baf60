import type { Command } from 'commander';
import { addSharedFlags, repeated } from '../flags.js';
import type { LimitFlags } from '../mcp/limit-flags.js';
import { reserveStdout } from '../output.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('mcp')
    .description('serve the catalog and the browser to an agent, over MCP on stdio');
  addSharedFlags(addLimitFlags(command), 'mcp').action(async () => {
    // Before the config is loaded, which may print.
    const output = reserveStdout();
    const { serveMcp } = await import('../mcp/serve-mcp.js');
    await serveMcp(await resolveSettings<LimitFlags>(command), output);
  });
}

/** What an agent may do in the browser. */
export function addLimitFlags(command: Command): Command {
  return command
    .option('--allow <glob>', 'offer only these workflows, and no single steps; may be repeated', repeated)
    .option('--read-only', 'offer only workflows that read, and stop every write in the browser')
    .option('--allow-origin <origin>', 'let the page go to this origin too; may be repeated', repeated)
    .option('--secret <name>', 'let a fill step type this variable, as {NAME}; may be repeated', repeated);
}
