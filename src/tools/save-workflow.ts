import { z } from 'zod';
import { notSaved, parseReference, writeNewWorkflow } from '../authoring/new-file.js';
import { type Parameterised, parameterise } from '../authoring/parameterise.js';
import { formatWorkflow, workflowOf } from '../authoring/recorded-workflow.js';
import { unusedName } from '../authoring/step-ids.js';
import { planWorkflow } from '../catalog/plan.js';
import type { PlannedStep } from '../catalog/plan-types.js';
import { messageOf } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { shellWord } from '../core/shell-word.js';
import type { WorkflowDefinition } from '../workflow/definition.js';
import { variablesOf } from '../workflow/params.js';
import type { RecordedStep } from './recording.js';
import { type AgentTool, defineTool, textResult } from './tool.js';
import type { Workbench } from './workbench.js';

const input = z.strictObject({
  workflow: z.string().describe('A new reference, resource/operation, such as origin-pool/rename'),
  label: z.string().trim().min(1).describe('What it does, in a few words'),
  params: z
    .record(z.string().regex(/^[A-Za-z][\w-]*$/), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]))
    .default({})
    .describe('Each parameter with the value that the steps used, such as {"name": "shop"}'),
  omit: z.array(z.string()).default([]).describe('The ids of recorded steps that were detours'),
});

export function saveWorkflow(bench: Workbench): AgentTool {
  return defineTool({
    name: 'save_workflow',
    description:
      'Writes the steps that browser_step has recorded since the last save to the catalog, so that run_workflow can ' +
      'repeat them with other values. Explore with values that nothing else in the steps spells, and record a check of the ' +
      'result. Calls of run_workflow are not included.',
    input,
    readOnly: false,
    handler: (request, context) => bench.page.inTurn(context, async () => textResult(await save(request, bench))),
  });
}

async function save({ label, params, omit, ...request }: z.output<typeof input>, bench: Workbench): Promise<string> {
  const { offer, recording, secrets } = bench;
  const { ref, resource, operation } = parseReference(request.workflow);
  const steps = chosenSteps(recording.unsaved, omit);
  const writer = steps.find(({ wrote }) => wrote);
  if (operation === 'read' && writer)
    throw notSaved(`The step ${writer.step.id} sent a write, so the operation is not "read".`);

  const ids = new Set((await offer.list()).map(({ id }) => id));
  const head = {
    id: unusedName(`${resource}-${operation}`, ids, '-'),
    label: secrets.mask(label),
    resource,
    operation,
  };
  const recorded = workflowOf(head, steps);
  const saved = parameterise(recorded, params, recording.secretValues);
  await checkSameSteps(recorded, saved, bench);
  const root = offer.catalog?.folder ?? offer.folder;
  if (root === undefined) throw notSaved('There is no catalog to save to: the operator must name one.');
  const file = writeNewWorkflow(root, ref, formatWorkflow(saved.workflow));

  const gaps = recording.unsaved.filter(({ passed, tool }) => !passed && tool === 'browser_step');
  recording.unsaved = [];
  return [
    `Saved ${ref} to ${file}, with the steps ${saved.workflow.steps.map(({ id }) => id).join(', ')}.`,
    ...summaryOf(ref, saved),
    ...gaps.map(({ step }) => `warning: ${step.id} reached the page but failed, so it is not in the workflow.`),
  ].join('\n');
}

function chosenSteps(unsaved: RecordedStep[], omit: string[]): RecordedStep[] {
  const steps = unsaved.filter(({ passed, tool }) => passed && tool === 'browser_step');
  const ids = steps.map(({ step }) => step.id);
  const unknown = omit.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw notSaved(`No recorded step is ${quoted(unknown)}. They are: ${ids.join(', ') || 'none'}.`);
  const kept = steps.filter(({ step }) => !omit.includes(step.id));
  if (kept.length === 0) throw notSaved('There is no recorded step. Run some with browser_step first.');
  return kept;
}

/** With the recorded values, the workflow must do exactly what was recorded. */
async function checkSameSteps(recorded: WorkflowDefinition, saved: Parameterised, bench: Workbench): Promise<void> {
  const { offer, baseUrl, env, defaults, recording } = bench;
  const stepsOf = async (workflow: WorkflowDefinition, params: Record<string, unknown>) => {
    const options = {
      params,
      baseUrl,
      env,
      defaults,
      catalog: offer.catalog,
      confined: true,
      unknownParams: 'ignore',
    } as const;
    return (await planWorkflow(workflow, options).catch((error) => Promise.reject(notSaved(messageOf(error))))).steps;
  };
  const secrets = Object.keys(recorded.params ?? {}).map((name) => [name, recording.secretValues.get(name)]);
  const before = await stepsOf(recorded, Object.fromEntries(secrets));
  const after = await stepsOf(saved.workflow, saved.values);
  const changed = before.find((step, index) => meaningOf(step) !== meaningOf(after[index]));
  if (changed)
    throw notSaved(`With these parameters the step ${changed.id} would do something else. Try other names, or fewer.`);
}

function meaningOf(step: PlannedStep | undefined): string {
  const inner = [...(step?.child?.steps ?? []), ...(step?.subSteps ?? [])].map(meaningOf);
  const own = JSON.stringify(step?.preview, (key, value) => {
    if (key === 'source' || key === 'hasParameter' || key === 'parameters') return undefined;
    // One character has several spellings in a URL and in CSS.
    return key === 'url' ? unescape(value) : key === 'css' ? value.replaceAll('\\', '') : value;
  });
  return [own, ...inner].join();
}

function summaryOf(ref: string, { workflow, uses }: Parameterised): string[] {
  const params = Object.entries(workflow.params ?? {});
  const flags = params.flatMap(([name, { secret, example }]) =>
    secret ? [] : [example].flat().map((item) => ` -p ${shellWord(`${name}=${item}`)}`),
  );
  return [
    ...[...uses].map(([name, ids]) => `{${name}} is used by ${[...ids].join(', ')}.`),
    ...params
      .filter(([, { secret }]) => secret)
      .map(([name]) => `{${name}} is secret, and comes from ${variablesOf(name)[0]}.`),
    `To replay it with no model: catwalk run ${ref}${flags.join('')}`,
  ];
}
