// A graph's state holds workflows' results among any other data. Their codes, ids, statuses and file paths are never
// masked. The engine cannot import the runner, so a test checks that these fields agree with its `maskResult`.

import { isRecord } from '../../core/data-path.js';
import type { Secrets } from '../../core/secrets.js';

/** The fields that are left as they are. For a list, those of each item. */
export type KeptFields = { [key: string]: KeptFields | true };

const RESULT: KeptFields = {
  workflowId: true,
  operation: true,
  resource: true,
  status: true,
  failedAtStep: true,
  sideEffects: true,
  proof: true,
  error: { code: true },
  steps: { stepId: true, action: true, status: true, screenshotPath: true, snapshotPath: true, note: true },
  conditions: { name: true, status: true },
  lookups: { stepId: true, resource: true, action: true },
  set: { stepId: true },
  downloads: { stepId: true, name: true, path: true },
  held: { stepId: true, method: true },
  notTried: true,
  unknown: { stepId: true },
  writes: { stepId: true, method: true, verdict: true },
};

/** What is kept of `holder[key]`, where `outer` is what is kept of `holder` as part of a result. */
export function keptOf(holder: object, key: string, outer?: KeptFields): KeptFields | true | undefined {
  const fields = isRunResult(holder) ? RESULT : outer;
  return fields && Object.hasOwn(fields, key) ? fields[key] : undefined;
}

function isRunResult(value: unknown): boolean {
  if (!isRecord(value) || typeof value.workflowId !== 'string' || !('sideEffects' in value)) return false;
  return [value.steps, value.conditions, value.writes].every(Array.isArray);
}

/** A masked copy of data that came from JSON. */
export function maskState(value: unknown, secrets: Secrets, kept?: KeptFields | true): unknown {
  if (typeof value === 'string') return kept === true ? value : secrets.mask(value);
  if (Array.isArray(value)) return value.map((item) => maskState(item, secrets, kept));
  const fields = kept === true ? undefined : kept;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    const inner = keptOf(value, key, fields);
    // `maskDeep` is given the key too, since it spares a verdict such as `status: pass` in any node's output.
    if (typeof item === 'string' && inner !== true) return [key, secrets.maskDeep({ [key]: item })[key]];
    return [key, maskState(item, secrets, inner)];
  });
  return Object.fromEntries(entries);
}
