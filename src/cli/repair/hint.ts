import { soughtBy } from '../../authoring/repair/sought.js';
import type { RunPlan } from '../../catalog/plan-types.js';
import { shellWord } from '../../core/shell-word.js';
import { withDescendants } from '../../runner/outline.js';
import type { WorkflowRunResult } from '../../runner/types.js';

/** For a failure that another selector could mend. A repair gets no further than the first write, and picks no row. */
export function repairHint(reference: string, plan: RunPlan, result: WorkflowRunResult): string | undefined {
  const { error, failedAtStep, sideEffects } = result;
  if (!error || !['not_found', 'ambiguous'].includes(error.code) || sideEffects !== 'none') return undefined;
  const step = plan.steps.flatMap(withDescendants).find(({ id }) => id === failedAtStep);
  if (!step?.preview || /^found: no (such )?row\b/m.test(error.message)) return undefined;
  const { preview } = step;
  const isWait = error.message.includes("(the step's wait_for)");
  const target = isWait ? preview.waitFor && { selector: preview.waitFor } : 'target' in preview && preview.target;
  const sought = target && soughtBy({ step, workflow: plan, key: isWait ? 'wait_for' : 'selector', target }, []);
  if (typeof sought !== 'object') return undefined;
  return `If the console has changed, try: catwalk repair ${shellWord(reference)}, with the same parameters.`;
}
