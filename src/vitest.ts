import { test } from 'vitest';
import { runPipeline } from './graphs/stages/run-pipeline.js';
import type { PipelineOptions, WorkflowContext } from './graphs/stages/types.js';

export type {
  AgentExecution,
  FileChange,
  RunAgentOptions,
  RunResult,
  TimelineEvent,
  ToolCall,
  WorkflowContext,
  WorkflowFileAccessor,
  WorkflowTimelineAccessor,
  WorkflowToolAccessor,
} from './graphs/stages/types.js';

export interface VibeWorkflowOptions extends PipelineOptions {
  /** In milliseconds, for the whole test. Default: none, since each stage has its own limits. */
  timeout?: number;
}

/** Registers a pipeline as a Vitest test. */
export function vibeWorkflow(
  name: string,
  body: (context: WorkflowContext) => unknown,
  { timeout = 0, ...options }: VibeWorkflowOptions = {},
): void {
  test(name, { timeout }, async ({ onTestFinished }) => {
    const finished = new AbortController();
    const signal = AbortSignal.any([finished.signal, options.signal ?? finished.signal]);
    const pipeline = runPipeline(name, body, { ...options, signal });
    // A test that has timed out must not leave its agent and its browser at work.
    onTestFinished(async () => {
      finished.abort();
      await pipeline.catch(() => {});
    });
    await pipeline;
  });
}
