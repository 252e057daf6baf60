import { InputError } from '../../core/errors.js';
import type { RunResult, WorkflowContext } from './types.js';

const DEFAULT_MAX_ITERATIONS = 10;

/** Runs `body` at least once, and returns at its cap without throwing. */
export const until: WorkflowContext['until'] = async (predicate, body, options = {}) => {
  const { maxIterations = DEFAULT_MAX_ITERATIONS } = options;
  if (typeof maxIterations !== 'number' || Number.isNaN(maxIterations)) {
    throw new InputError('invalid_stage', `until: maxIterations must be a number, not ${String(maxIterations)}.`);
  }
  const results: RunResult[] = [];
  for (;;) {
    const latest = await body();
    results.push(latest);
    if ((await predicate(latest)) || results.length >= maxIterations) return results;
  }
};
