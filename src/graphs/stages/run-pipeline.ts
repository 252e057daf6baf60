import type { PipelineOptions, RunResult, WorkflowContext } from './types.js';

/** Runs `body` with a `WorkflowContext`, waits for every stage that it started, and resolves with their results. */
export async function runPipeline(
  name: string,
  body: (context: WorkflowContext) => unknown,
  options: PipelineOptions = {},
): Promise<RunResult[]> {
  const [{ Pipeline }, { loadConfig }] = await Promise.all([
    import('./pipeline.js'),
    import('../../settings/config.js'),
  ]);
  return new Pipeline(name, options.config ?? (await loadConfig()), options).run(body);
}
