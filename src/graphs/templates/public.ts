export { BrowserTestAutomationAgent } from './browser-test/agent.js';
export { executeLiveNode, generateScriptNode, preflightNode } from './browser-test/nodes.js';
export { CodeAnalysisAgent } from './code-analysis/agent.js';
