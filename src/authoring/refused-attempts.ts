import type { Pointed } from '../injected/bundles/bar/protocol.js';
import type { IntentStep } from './intent.js';
import { isSameControl } from './recorded-params.js';
import { type Observed, writesOf } from './suggested-proof.js';

type Act = IntentStep | Pointed;

const isEntry = (act: Act): act is IntentStep =>
  'action' in act && /^(fill|fill-list|select|check|uncheck|upload)$/.test(act.action);

/** Whether the console refused all that `attempt` sent, and `retry` sends the same form again. */
function isRetried(attempt: IntentStep, retry: Act | undefined, observed: Observed): boolean {
  const writes = writesOf(attempt, observed);
  if (writes.length === 0 || !writes.every(({ isRefused }) => isRefused)) return false;
  if (!retry || !('action' in retry) || writesOf(retry, observed).length === 0) return false;
  return isSameControl(attempt, retry) || attempt.key === 'Enter' || retry.key === 'Enter';
}

/** Leaves out a save that the console refused and the person sent again, and the texts that they corrected. */
export function withoutRefusedAttempts(acts: Act[], observed: Observed): Act[] {
  for (const [at, attempt] of acts.entries()) {
    if (!('action' in attempt) || isEntry(attempt)) continue;
    const end = acts.findIndex((act, index) => index > at && !isEntry(act));
    if (!isRetried(attempt, acts[end], observed)) continue;
    const start = acts.findLastIndex((act, index) => index < at && !isEntry(act)) + 1;
    const corrections = acts.slice(at + 1, end);
    const isCorrected = (act: Act): boolean =>
      isEntry(act) && act.action === 'fill' && corrections.some((other) => isSameControl(act, other));
    const standing = acts.slice(start, at).filter((act) => !isCorrected(act));
    return withoutRefusedAttempts([...acts.slice(0, start), ...standing, ...acts.slice(at + 1)], observed);
  }
  return acts;
}
