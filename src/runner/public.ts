export type { BrowserRequest, BrowserResult, BrowserTool } from '../browser/browser-tool.js';
export type { ConnectOptions, LaunchOptions } from '../browser/cdp/launch-options.js';
export { CdpBrowserTool } from '../browser/cdp-browser-tool.js';
export { CatalogWorkflowRunner, type ContextEnv, type RunnerOptions } from './catalog-workflow-runner.js';
export type { StepResult, WorkflowRunResult } from './types.js';
