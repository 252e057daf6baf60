import { EXECUTE_PROMPT, PREFLIGHT_PROMPT } from '../../graphs/templates/browser-test/prompts.js';

const GRAPH = `import { END, FAIL, WorkflowAgent, WorkflowGraph } from 'catwalk-runner';
import { executeLiveNode } from './nodes/execute-live.js';
import { generateScriptNode } from './nodes/generate-script.js';
import { preflightNode } from './nodes/preflight.js';
import { handleResult } from './result-handler.js';

export default class BrowserTestAutomationAgent extends WorkflowAgent {
  buildGraph() {
    const graph = new WorkflowGraph();
    graph.addNode('preflight', preflightNode);
    graph.addNode('execute_live', executeLiveNode);
    graph.addNode('generate_script', generateScriptNode);

    graph.setEntryPoint('preflight');
    graph.addEdge('preflight', 'execute_live');
    graph.addConditionalEdges('execute_live', afterExecution, ['generate_script', END, FAIL]);
    graph.addEdge('generate_script', END);
    return graph;
  }

  onComplete(result) {
    return handleResult(result);
  }
}

function afterExecution({ execute_live: { success, steps, actions }, browserSteps = [] }) {
  if (!success) return FAIL;
  return steps.length + actions.length + browserSteps.length > 0 ? 'generate_script' : END;
}
`;

const PREFLIGHT = `import { preflightNode as builtIn } from 'catwalk-runner';

// Gives { title, assertions: [{ description, expected }] }. For more fields, extend builtIn.outputSchema.
export const preflightNode = {
  ...builtIn,
  prompt: \`${PREFLIGHT_PROMPT}\`,
};
`;

const EXECUTE_LIVE = `import { executeLiveNode as builtIn, SKILLS } from 'catwalk-runner';

// Gives { success, steps, actions, browserClosed }. The browser skill records the steps in state.browserSteps.
export const executeLiveNode = {
  ...builtIn,
  skills: [SKILLS.BROWSER, SKILLS.MEMORY],
  timeout: 600_000,
  prompt: \`${EXECUTE_PROMPT}\`,
};
`;

const GENERATE_SCRIPT = `import { generateScriptNode as builtIn } from 'catwalk-runner';

// Code, with no model: writes a Playwright test and a workflow from the recorded steps.
export const generateScriptNode = {
  ...builtIn,
  async execute(context) {
    const { scriptPath, workflowPath } = await builtIn.execute(context);
    // The place to format, move or commit the two files.
    return { scriptPath, workflowPath };
  },
};
`;

const RESULT_HANDLER = `import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

// Called after every run, also a failed one.
export async function handleResult({ status, state, executionLog, sessionPath }) {
  if (sessionPath === undefined) return;
  const nodes = executionLog.map(({ node, success, duration }) => ({ node, success, duration }));
  const summary = { status, nodes, artifacts: state.artifacts };
  await writeFile(join(sessionPath, 'result.json'), JSON.stringify(summary, null, 2));
}
`;

/** Each file's text, by its path. */
export function scaffoldFor(agent: string): Record<string, string> {
  return {
    'catwalk.config.js': `export default {
  agent: { ${agent}: { model: 'auto' } },
  // The defaults of the flags.
  run: {
    // baseUrl: 'https://console.example.com',
  },
};
`,
    '.catwalk/graph.js': GRAPH,
    '.catwalk/nodes/preflight.js': PREFLIGHT,
    '.catwalk/nodes/execute-live.js': EXECUTE_LIVE,
    '.catwalk/nodes/generate-script.js': GENERATE_SCRIPT,
    '.catwalk/result-handler.js': RESULT_HANDLER,
  };
}
