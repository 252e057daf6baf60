import { PageFailure } from '../browser/failure.js';
import type { RunEvidence } from '../browser/proof/evidence.js';
import type { RunPlan } from '../catalog/plan-types.js';
import { hasTrait } from '../workflow/actions.js';
import type { StepResult } from './types.js';

/** Under `strict`, a run that is meant to change something must be confirmed. */
export function strictFailure(
  { workflow }: RunPlan,
  steps: StepResult[],
  { changed, proof }: RunEvidence,
): Error | undefined {
  const givesInput = steps.some(({ status, action }) => status !== 'skipped' && hasTrait(action, 'sendsInput'));
  const isMeantToChange = workflow.operation !== 'read' && (givesInput || changed);
  if (!isMeantToChange || proof === 'confirmed') return undefined;
  const found = !changed
    ? 'nothing was sent to the console'
    : proof === 'accepted'
      ? 'the console accepted the writes, but nothing checked the outcome'
      : 'nothing shows that the console applied the writes';
  const hint = changed
    ? 'add a row postcondition, or a wait_for or assert of the result after the last write'
    : undefined;
  return new PageFailure('proof_too_weak', { expected: 'a confirmed change, as --strict demands', found, hint });
}
