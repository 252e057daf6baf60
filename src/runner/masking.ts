// Masking covers what users and pages wrote. A result's codes, ids, statuses and file paths stay as they are, so that
// with the password "console" the code is still `console_unreachable`.

import type { Secrets } from '../core/secrets.js';
import type { CheckFindings, FailureDetail, RunData, StepResult, WorkflowRunResult } from './types.js';

export function maskStep(step: StepResult, secrets: Secrets): StepResult {
  return { ...step, ...(step.error !== undefined && { error: secrets.mask(step.error) }) };
}

export function maskResult(result: WorkflowRunResult, secrets: Secrets): WorkflowRunResult {
  const { label, object, steps, error, writes, outputs, warnings } = result;
  return {
    ...result,
    ...secrets.maskDeep({ label, object, outputs, warnings }),
    ...(result.data && { data: maskData(result.data, secrets) }),
    ...(result.set && { set: result.set.map(({ stepId, ...texts }) => ({ stepId, ...secrets.maskDeep(texts) })) }),
    steps: steps.map((step) => maskStep(step, secrets)),
    ...(error && { error: { ...error, message: secrets.mask(error.message) } }),
    ...maskFindings(result, secrets),
    ...(result.lookups && { lookups: result.lookups.map((each) => ({ ...each, object: secrets.mask(each.object) })) }),
    // The page chose these paths, and may have put a token in one.
    writes: writes.map((write) => ({ ...write, path: secrets.mask(write.path) })),
  };
}

/** Headings and labels are the page's text too. */
function maskData(data: RunData, secrets: Secrets): RunData {
  if (secrets.values.length === 0) return data;
  const mask = (record: Record<string, string> = {}) =>
    Object.fromEntries(Object.entries(record).map((entry) => entry.map((text) => secrets.mask(text))));
  return Object.fromEntries(
    Object.entries(data).map(([name, read]) => [name, Array.isArray(read) ? read.map(mask) : mask(read)]),
  );
}

function maskFindings(
  { held, unknown = [], dropped = [] }: WorkflowRunResult,
  secrets: Secrets,
): Partial<CheckFindings> {
  if (!held) return {};
  return {
    held: held.map(({ stepId, method, ...texts }) => ({ stepId, method, ...secrets.maskDeep(texts) })),
    unknown: unknown.map(({ stepId, needs }) => ({ stepId, needs: secrets.mask(needs) })),
    dropped: secrets.maskDeep(dropped),
  };
}

export function maskDetail(detail: FailureDetail, secrets: Secrets): FailureDetail {
  const { code, location, stepId, phase, screenshotPath, snapshotPath, ...texts } = detail;
  return { ...secrets.maskDeep(texts), code, location, stepId, phase, screenshotPath, snapshotPath };
}
