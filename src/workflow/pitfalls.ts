import type { Problem } from '../core/problems.js';
import { placeholdersOf } from '../selectors/template.js';
import { hasTrait } from './actions.js';
import type { CompiledWorkflow } from './compile.js';
import { allSteps, type CompiledStep } from './compile-step.js';
import { Findings } from './findings.js';

/** What is legal, but is unlikely to do what its author meant. */
export function findPitfalls(workflow: CompiledWorkflow): Problem[] {
  const findings = new Findings(workflow.locate);
  const steps = allSteps(workflow.steps);
  warnOfRelativeDates(workflow, findings);
  if (workflow.definition.operation === 'create') warnOfUntypedName(workflow, steps, findings);
  warnOfUnconfirmedDelete(steps, findings);
  return findings.warnings;
}

function warnOfRelativeDates({ params }: CompiledWorkflow, findings: Findings): void {
  for (const [name, param] of params) {
    if (typeof param.default !== 'string' || !/^today\s*[+-]\s*\d+[a-z]$/i.test(param.default)) continue;
    const message = `The default of "${name}" looks like a relative date, but is typed as it stands.`;
    findings.warn(['params', name, 'default'], message, 'Pass a real date.');
  }
}

function warnOfUntypedName({ postconditions }: CompiledWorkflow, steps: CompiledStep[], findings: Findings): void {
  const proof = postconditions.find(({ claim }) => claim === 'row-present');
  const names = placeholdersOf(proof?.argument ?? []).map(({ name }) => name);
  if (!proof || names.length === 0) return;
  const entered = steps.flatMap(({ uses }) => uses.filter(({ key }) => key !== 'wait_for'));
  const isForm = steps.filter(({ definition }) => hasTrait(definition.action, 'fillsForm')).length > 1;
  const isRead = steps.some(
    ({ definition }) => hasTrait(definition.action, 'stores') || hasTrait(definition.action, 'runsChild'),
  );
  if (!isForm || isRead || entered.some(({ name }) => names.includes(name))) return;
  const message = `The list must show {${names[0]}} in the end, but no step enters it.`;
  findings.warn(proof.path, message, 'Add the step that fills it in, or expect the value that is entered.');
}

function warnOfUnconfirmedDelete(steps: CompiledStep[], findings: Findings): void {
  for (const [index, { definition, path }] of steps.entries()) {
    const { action, selector, dialog, wait_for } = definition;
    if (action !== 'click' || dialog || wait_for || !/^(option|menuitem):text\(.Delete.\)$/.test(String(selector)))
      continue;
    const next = steps[index + 1]?.definition.action;
    if (next !== undefined && !hasTrait(next, 'opensPage')) continue;
    const message = 'This step chooses Delete from a menu, and no step confirms it.';
    findings.warn(path, message, 'If the console asks, add a click with "context: confirmation dialog".');
  }
}
