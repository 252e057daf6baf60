import { relative } from 'node:path';
import { ProblemsError } from '../../core/problems.js';
import { checkOutputFolder } from '../../files/output-path.js';
import { readTextFile } from '../../files/text-file.js';
import { GraphRunError } from '../../graphs/engine/errors.js';
import type { GraphResult } from '../../graphs/engine/run-types.js';
import { checkLimits } from '../../tools/limits.js';
import type { GraphSettings } from '../graph/graph-settings.js';
import { loadGraph } from '../graph/load-graph.js';
import { reportGraph, runGraph } from '../graph/run-graph.js';
import { type LimitFlags, limitsOf } from '../mcp/limit-flags.js';

export interface TestSettings extends GraphSettings, LimitFlags {
  outputDir?: string;
}

export async function runTest(file: string, settings: TestSettings): Promise<number> {
  const testSpec = readTextFile(file).replaceAll('\r\n', '\n').trim();
  if (testSpec === '')
    throw new ProblemsError('invalid_spec', [
      { file, message: 'The spec is empty.', suggestion: 'Say what to do, and what must hold.' },
    ]);
  const limits = limitsOf(settings);
  checkLimits(limits, process.env);
  const { outputDir = settings.config.outputDir } = settings;
  if (outputDir !== undefined) checkOutputFolder(String(outputDir), '--output-dir');

  const specPath = relative('.', file);
  const loaded = await loadGraph(undefined, settings, 'browser-test-automation');
  const { secrets: variables, ...others } = limits;
  const config = { browser: { ...others, variables }, outputDir };
  // With the spec in its source, `--session last` never takes the run of another spec.
  const finished = await runGraph(
    { ...loaded, source: `${specPath} (${loaded.source})` },
    { testSpec, specPath, config },
    settings,
  );
  const reason = failureOf(finished.result);
  if (reason === undefined) return reportGraph(finished, settings);
  const error = new GraphRunError('test_failed', finished.secrets.mask(reason), 'execute_live');
  return reportGraph(
    { ...finished, result: { ...finished.result, success: false, status: 'failed', error } },
    settings,
  );
}

/** To a graph, the agent's `success: false` is data. To this command it is the verdict. */
function failureOf({ state, status, executionLog }: GraphResult): string | undefined {
  const { execute_live: execution, preflight, browserSteps } = state;
  if (status === 'aborted' || !executionLog.some(({ node, success }) => node === 'execute_live' && success))
    return undefined;
  if (execution?.success === false) {
    const steps: unknown[] = Array.isArray(execution.steps) ? execution.steps : [];
    return ['The agent says that the test failed, so nothing was generated.', ...steps.map((step) => `- ${step}`)].join(
      '\n',
    );
  }
  const isIdle = browserSteps === undefined && execution?.steps?.length === 0 && execution.actions?.length === 0;
  return isIdle && preflight?.assertions?.length > 0
    ? 'The agent ran no step, so no assertion was checked.'
    : undefined;
}
