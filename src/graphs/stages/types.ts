import type { Catalog } from '../../catalog/catalog.js';
import type { WorkflowDefinition } from '../../workflow/definition.js';
import type { Access, AgentStrategy, AgentToolServer } from '../agents/strategy.js';

/** What a stage sets for itself, and a pipeline's `defaults` set for all. */
export interface StageSettings {
  workspace?: string;
  model?: string;
  agent?: string | AgentStrategy;
  /** In milliseconds, for the whole stage. Default: 300,000 for an agent, and no limit for a catalog workflow. */
  timeout?: number;
  maxTurns?: number;
  /** Default `write`. */
  access?: Access;
  mcpServers?: Record<string, Omit<AgentToolServer, 'name'>> | AgentToolServer[];
  catalog?: string | Catalog;
  baseUrl?: string;
  /** For a catalog workflow, as `--strict`. Default: the config's `run.strict`. */
  strict?: boolean;
  /** For a catalog workflow, as `--verify`. Default: the config's `run.verify`. */
  verify?: boolean;
  /** For a catalog workflow, as `--if-exists`. Default: the config's `run.ifExists`. */
  ifExists?: 'skip' | 'recreate' | 'fail';
  /** For a catalog workflow, as `--if-missing`. Default: the config's `run.ifMissing`. */
  ifMissing?: 'skip' | 'fail';
  /** For a catalog workflow, as `--check`. The config's `run.check` turns it on for every stage. */
  check?: boolean;
  /** With `continue`, a failed stage resolves, with an `ERROR` line in its logs. */
  onFail?: 'fail' | 'continue';
}

export interface AgentStageOptions extends StageSettings {
  prompt: string;
}

export interface CatalogStageOptions extends StageSettings {
  /** A reference into the catalog, a file, or the workflow itself. */
  workflow: string | WorkflowDefinition;
  params?: Record<string, unknown>;
  /** Values by label, to set just before the workflow's save. */
  set?: Record<string, unknown>;
}

export type RunAgentOptions = AgentStageOptions | CatalogStageOptions;

export interface FileContent {
  text(): Promise<string>;
}

export interface FileChange {
  /** From the stage's workspace, with forward slashes. */
  path: string;
  type: 'added' | 'modified' | 'deleted' | 'renamed';
  before?: FileContent;
  after?: FileContent;
  oldPath?: string;
}

export interface ToolCall {
  /** The tool's own name, or a workflow step's action. */
  name: string;
  /** The MCP server that offers it. */
  server?: string;
  input: unknown;
  result?: unknown;
  error?: string;
  timestamp: number;
  durationMs?: number;
}

export interface TimelineEvent {
  type: 'stage-start' | 'text' | 'tool-start' | 'tool-end' | 'usage' | 'warning' | 'error' | 'stage-end';
  timestamp: number;
  toolName?: string;
}

/** A stage so far, as a watcher sees it. */
export interface PartialRunResult {
  name: string;
  logs: string[];
  files: {
    changed(): FileChange[];
    get(path: string): FileChange | undefined;
    filter(glob: string | string[]): FileChange[];
    stats(): Record<FileChange['type'] | 'total', number>;
  };
  tools: {
    all(): ToolCall[];
    /** How often it was called. */
    used(name: string): number;
    findFirst(name: string): ToolCall | undefined;
    failed(): ToolCall[];
    succeeded(): ToolCall[];
  };
  timeline: { events(): AsyncIterable<TimelineEvent> };
  /** `cost` is in US dollars, and 0 where the agent reports none. */
  metrics: { cost: number; tokens: number; turns: number; durationMs: number };
}

export interface RunResult extends PartialRunResult {
  /** `checked`: its workflow ran as a check, which held a write. */
  status: 'pass' | 'checked' | 'fail';
  /** The agent's answer, or the workflow's `WorkflowRunResult`. */
  output: unknown;
  error?: { code: string; message: string };
}

export type Watcher = (soFar: PartialRunResult) => unknown;

export interface AgentExecution extends Promise<RunResult> {
  abort(reason?: unknown): void;
  /** Calls `watcher` after each event and at the end. If it throws, the stage is aborted. */
  watch(watcher: Watcher): AgentExecution;
}

export interface WorkflowFileAccessor {
  allChanged(): FileChange[];
  byStage(stageName?: string): FileChange[];
}

export interface WorkflowToolAccessor {
  all(): { stage: string; call: ToolCall }[];
}

export interface WorkflowTimelineAccessor {
  events(): AsyncIterable<{ stage: string; evt: TimelineEvent }>;
}

export interface WorkflowContext {
  stage(name: string, options: RunAgentOptions): AgentExecution;
  files: WorkflowFileAccessor;
  tools: WorkflowToolAccessor;
  timeline: WorkflowTimelineAccessor;
  until(
    predicate: (latest: RunResult) => boolean | Promise<boolean>,
    body: () => Promise<RunResult>,
    options?: { maxIterations?: number },
  ): Promise<RunResult[]>;
  defaults: StageSettings;
}

export interface PipelineOptions {
  defaults?: StageSettings;
  /** Default: `catwalk.config.js` in the current folder. */
  config?: Record<string, unknown>;
  signal?: AbortSignal;
}
