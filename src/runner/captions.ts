import type { BrowserRequest } from '../browser/browser-tool.js';
import type { SecretTarget } from '../browser/requests.js';
import type { PlannedStep } from '../catalog/plan-types.js';
import { isSecretName } from '../core/secrets.js';
import { storedName } from '../workflow/actions.js';
import type { StepInfo } from './types.js';

/** Captions for an observable run, and the secrets to hide in its pictures. */

const GLIDE_SHARE = 0.4;
const LONGEST_GLIDE_MS = 600;
const LONGEST_CAPTION = 400;

export function captionFor({ stepId, description, index, total }: StepInfo, delayMs: number): BrowserRequest {
  const caption = { text: (description?.trim() || stepId).slice(0, LONGEST_CAPTION), position: index + 1, total };
  return { action: 'caption', caption, glideMs: Math.min(GLIDE_SHARE * delayMs, LONGEST_GLIDE_MS) };
}

/** These are masked from the start of the run, since the page shows such a secret before the step that reads it. */
export function secretTargetsOf(steps: PlannedStep[]): SecretTarget[] {
  return steps.flatMap(({ id, definition, preview, child, subSteps }) => {
    const isSecret = isSecretName(storedName(definition) ?? '');
    const own = isSecret ? [{ stepId: id, target: preview?.action === 'extract' ? preview.target : undefined }] : [];
    return [...own, ...secretTargetsOf([...(child?.steps ?? []), ...subSteps])];
  });
}
