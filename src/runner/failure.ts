import { PageFailure } from '../browser/failure.js';
import type { RunPlan } from '../catalog/plan-types.js';
import { codeOf, messageOf } from '../core/errors.js';
import { formatLocation } from '../core/location.js';
import type { BrowserLink } from './browser-link.js';
import { ConditionFailure } from './conditions.js';
import type { ResultBuilder } from './result-builder.js';
import type { Screenshots } from './screenshots.js';
import type { FailureDetail } from './types.js';

const SCREENSHOT_MS = 3000;

interface Scene {
  plan: RunPlan;
  results: ResultBuilder;
  browser: BrowserLink;
  screenshots: Screenshots;
}

/** Gathers what the page can still tell of a failure, and enters it in the ledger. */
export async function recordFailure(error: unknown, { plan, results, browser, screenshots }: Scene): Promise<void> {
  const condition = error instanceof ConditionFailure ? error : undefined;
  const cause = condition?.cause ?? error;
  const facts = cause instanceof PageFailure ? cause.facts : undefined;
  const failedStep = results.failedStep(facts?.stepId);
  const code = codeOf(error) ?? 'step_failed';
  const { location } = condition?.condition ?? failedStep?.step ?? plan;

  // Both fail on a browser that is gone, and after an abort.
  const { diagnosis } = await browser.send({ action: 'diagnose', code }).catch(() => ({ diagnosis: undefined }));
  const screenshotPath = await screenshots.take(failedStep, undefined, SCREENSHOT_MS).catch(() => undefined);
  // A page that gave no picture is gone or still loading, and is not waited for a second time.
  const snapshotPath = screenshotPath && (await screenshots.takeSnapshot(failedStep).catch(() => undefined));

  const step = failedStep && `step "${failedStep.step.id}" (${failedStep.step.definition.action})`;
  const subject = condition
    ? `${condition.when === 'before' ? 'pre' : 'post'}condition ${condition.condition.name}`
    : (step ?? `workflow "${plan.workflow.id}"`);
  const nearby = diagnosis?.nearby ?? [];
  const message = [
    [formatLocation(location), `${subject} ${code === 'aborted' ? 'stopped' : 'failed'}`, messageOf(error)]
      .filter(Boolean)
      .join(': '),
    ...(nearby.length > 0 ? ['the nearest controls:', ...nearby.map((line) => `  ${line}`)] : []),
  ].join('\n');
  const { phase = 'action', candidates, expected, found, hint } = facts ?? {};
  const detail: FailureDetail = {
    code,
    location,
    stepId: failedStep?.step.id,
    phase,
    candidates,
    expected,
    found,
    hint,
    nearby,
    consoleErrors: [],
    ...diagnosis,
    screenshotPath,
    snapshotPath,
  };
  results.fail(failedStep, message, detail);
}
