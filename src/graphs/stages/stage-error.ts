import { inheritedCode, ToolError } from '../../core/errors.js';
import type { RunResult } from './types.js';

/** A stage failed. `code` is that of its cause. */
export class StageError extends ToolError {
  constructor(
    readonly result: RunResult,
    pipeline: string,
    cause?: unknown,
  ) {
    const { code, message } = result.error ?? {};
    super(inheritedCode(code, 'stage_failed'), `Stage "${result.name}" of "${pipeline}" failed: ${message}`, { cause });
  }
}
