import { loadConfig } from '../../settings/config.js';
import { Attempt } from './attempt.js';
import { callAgent } from './call-agent.js';
import type { InvokeAgentOptions } from './node.js';
import { RunContext } from './run-context.js';
import type { GraphHost } from './run-types.js';
import { runningNode } from './visit.js';
import { WriteNotes } from './write-notes.js';

/** Inside a node's code it is that node's `invokeAgent`. Elsewhere it is a run of its own, with no time limit. */
export async function invokeAgentWith(host: GraphHost, prompt: string, options: InvokeAgentOptions): Promise<unknown> {
  const node = runningNode.getStore();
  if (node !== undefined) return node.invokeAgent(prompt, options);

  const run = RunContext.bare(host, { ...(await loadConfig()), ...options.config }, { signal: options.signal });
  const attempt = new Attempt(run, { name: 'invokeAgent', timeout: Infinity }, new WriteNotes());
  try {
    return await attempt.perform(() => callAgent(attempt, prompt, options));
  } finally {
    await run.close();
  }
}
