import { withChildren } from '../../catalog/lookup.js';
import type { PlannedStep, RunPlan } from '../../catalog/plan-types.js';
import { coloursFor } from '../../report/colours.js';
import { oneLine } from '../../report/terminal.js';
import { formatValue } from '../../report/wording.js';
import type { Outline } from '../../runner/outline.js';
import type { BoundStep } from '../../workflow/bound-step.js';
import type { FieldValue } from '../../workflow/field-values.js';
import { isJsonOutput, print, printJson, printWarning } from '../output.js';

type Fields = Record<string, unknown>;

export function printDryRun(plan: RunPlan, outline: Outline): void {
  const { workflow, baseUrl, params, warnings } = plan;
  const lookups = lookupsOf(plan);
  const steps = outline.steps.map((step) => ({
    ...describeStep(step, outline.isSkipped(step)),
    ...lookups.get(step.id),
  }));
  const shown = plan.secrets.maskDeep({ workflowId: workflow.id, label: workflow.label, baseUrl, params, steps });
  for (const warning of warnings) printWarning(warning);
  if (isJsonOutput()) {
    printJson({ status: 'dry-run', ...shown, warnings });
    return;
  }
  const { bold, dim } = coloursFor(process.stdout);
  print(`${bold(oneLine(shown.label))} ${dim(`on ${baseUrl ?? 'a console that --base-url has yet to name'}`)}`);
  if (params.length > 0) print('\nParameters');
  for (const { name, value, source } of shown.params) {
    print(`  ${oneLine(`${name} = ${formatValue(value)}`)} ${dim(`(from ${source})`)}`);
  }
  print('\nSteps');
  for (const [index, { stepId, action, description: _, skipped, ...fields }] of shown.steps.entries()) {
    const line = `${String(index + 1).padStart(3)}. ${oneLine(stepId)}: ${action}`;
    print(skipped ? dim(`${line} (skipped)`) : line);
    for (const [name, value] of Object.entries(fields)) print(`       ${dim(`${name}:`)} ${asText(value)}`);
  }
  print('\nThis was a dry run: no browser was opened.');
}

/** `if_exists` or `if_missing`, by the step after which the object is looked for. */
function lookupsOf(plan: RunPlan): Map<string, Fields> {
  const lookups = withChildren(plan).flatMap(({ lookup }) => lookup ?? []);
  return new Map(
    lookups.map(({ list, kind, action }) => [list.id, { [kind === 'create' ? 'if_exists' : 'if_missing']: action }]),
  );
}

function asText(value: unknown): string {
  return typeof value === 'string' && value !== '' && oneLine(value) === value ? value : JSON.stringify(value);
}

function describeStep(step: PlannedStep, skipped: boolean) {
  const { id, definition, description, timeoutMs, preview } = step;
  const fields = skipped
    ? { condition: definition.condition }
    : { when: definition.when, ...fieldsOf(preview), timeoutMs };
  return { stepId: id, action: definition.action, description, skipped, ...fields };
}

function byLabel(fields: FieldValue[]): Fields {
  return Object.fromEntries(fields.map(({ label, value }) => [label, value]));
}

function fieldsOf(preview: BoundStep | undefined): Fields {
  if (!preview) return { note: 'its values depend on what an earlier step extracts' };
  const { action: _, waitFor, ...own } = preview;
  const target = 'target' in own ? own.target : undefined;
  return {
    selector: target?.selector.source,
    context: target?.scope?.source,
    ...own,
    ...('fields' in own && { fields: byLabel(own.fields) }),
    ...('set' in own && own.set && { set: byLabel(own.set) }),
    target: undefined,
    hidden: ('hidden' in own && own.hidden) || undefined,
    expectedText: 'expectedText' in own ? own.expectedText?.value : undefined,
    waitFor: waitFor?.source,
  };
}
