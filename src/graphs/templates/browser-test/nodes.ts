import type { NodeDefinition } from '../../engine/node.js';
import { SKILLS } from '../../skills/registry.js';
import { EXECUTE_PROMPT, PREFLIGHT_PROMPT } from './prompts.js';
import { Execution, Generated, Preflight } from './shapes.js';

/** Reads `testSpec`, with no tools. Gives `{title, assertions}`. */
export const preflightNode: NodeDefinition = {
  name: 'preflight',
  prompt: PREFLIGHT_PROMPT,
  outputSchema: Preflight,
  retries: 1,
};

/** Runs the test in the browser, which records its steps. Gives `{success, steps, actions, browserClosed}`. */
export const executeLiveNode: NodeDefinition = {
  name: 'execute_live',
  skills: [SKILLS.BROWSER, SKILLS.MEMORY],
  prompt: EXECUTE_PROMPT,
  outputSchema: Execution,
  timeout: 600_000,
};

/** Writes a Playwright test and a workflow from the recorded steps. Gives `{scriptPath, workflowPath}`. */
export const generateScriptNode: NodeDefinition = {
  name: 'generate_script',
  outputSchema: Generated,
  execute: async (node) => (await import('./generate.js')).generate(node),
};
