import { z } from 'zod';
import { type ExistenceOptions, existenceOf, withChildren } from '../catalog/lookup.js';
import { parametersOf, planWorkflow } from '../catalog/plan.js';
import type { RunPlan } from '../catalog/plan-types.js';
import { clip } from '../core/clip.js';
import { InputError } from '../core/errors.js';
import type { WorkflowParam } from '../workflow/definition.js';
import { fieldValuesOf, type SetOption, secretsAmong } from '../workflow/field-values.js';
import { isSecretParam, needsValue, variablesOf } from '../workflow/params.js';
import { paramsSchema } from '../workflow/params-schema.js';
import { answerOf, RESTARTED } from './answers.js';
import type { Offered } from './offer.js';
import type { Played } from './shared-page.js';
import { type AgentTool, defineTool, jsonResult, textResult } from './tool.js';
import type { Workbench } from './workbench.js';

const PAGE_SIZE = 25;
const MAX_LABEL_LENGTH = 70;

const reference = z.string().min(1).describe('A reference from list_workflows, such as origin-pool/create');

export function listWorkflows({ offer }: Workbench): AgentTool {
  return defineTool({
    name: 'list_workflows',
    description:
      'Searches the catalog of console operations that run in one call. Look here before you use the browser. RESOURCE/list reads any list.',
    input: z.strictObject({
      query: z.string().optional().describe('Words that must all match, such as "create origin pool"'),
      page: z.int().min(1).default(1),
    }),
    readOnly: true,
    async handler({ query, page }) {
      const entries = await offer.list(query);
      if (!offer.catalog) return textResult('There is no catalog, and so no workflow.');
      if (entries.length === 0)
        return textResult(query ? 'No workflow matches. Try fewer words.' : 'No workflow is on offer.');
      const pages = Math.ceil(entries.length / PAGE_SIZE);
      if (page > pages) throw new InputError('invalid_option', `There is no page ${page}: the last is ${pages}.`);
      const lines = entries
        .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
        .map(
          ({ ref, label, error }) =>
            `${ref}: ${error ? '(not valid)' : clip(label.replace(/\s+/g, ' '), MAX_LABEL_LENGTH)}`,
        );
      const more = page < pages ? ` Add words to the query, or ask for page ${page + 1}.` : '';
      return textResult([...lines, `Page ${page} of ${pages}, ${entries.length} in all.${more}`].join('\n'));
    },
  });
}

export function describeWorkflow(bench: Workbench): AgentTool {
  return defineTool({
    name: 'describe_workflow',
    description: "Gives a workflow's parameters as JSON Schema.",
    input: z.strictObject({ workflow: reference }),
    readOnly: true,
    async handler(input) {
      const offered = await bench.offer.get(input.workflow);
      const { label, operation } = offered.workflow;
      const { open, secret } = paramsOf(offered, bench.existence);
      const params = paramsSchema(open, bench.env);
      params.required = params.required.filter((name) => bench.defaults?.[name] === undefined);
      const secrets = [...secret].map(([name, param]) => [name, stateOfSecret(name, param, bench)]);
      return jsonResult({
        workflow: offered.ref,
        label,
        operation,
        params,
        ...(secrets.length > 0 && { secrets: Object.fromEntries(secrets) }),
      });
    },
  });
}

export function runWorkflow(bench: Workbench, readOnly: boolean): AgentTool {
  const { offer, page, recording, secrets, baseUrl, env, defaults, strict } = bench;
  return defineTool({
    name: 'run_workflow',
    description:
      'Runs a workflow in the console and checks that it worked. After a failure, sideEffects says whether running it ' +
      'again is safe. Leave secret parameters out: the server has them.',
    input: z.strictObject({
      workflow: reference,
      params: z.record(z.string(), z.unknown()).default({}),
      check: z.boolean().optional().describe('Send no write, and show what would be sent'),
      set: z.record(z.string(), z.unknown()).optional().describe('Values by field label, set just before the save'),
      if_exists: z.enum(['skip', 'recreate', 'fail']).optional().describe('For a create whose object is there already'),
      if_missing: z.enum(['skip', 'fail']).optional().describe('For a delete whose object is not there'),
    }),
    readOnly,
    handler: ({ workflow: name, if_exists, if_missing, params, set, check }, context) =>
      page.inTurn(context, async (open) => {
        const offered = await offer.get(name);
        const { ref, workflow, catalog } = offered;
        const existence = existenceOf({ if_exists, if_missing }, bench.existence);
        const plan = await planWorkflow(workflow, {
          params: withSecrets(params, paramsOf(offered, existence).secret, bench),
          set: withoutSecrets(set),
          unknownParams: 'error',
          confined: true,
          ...{ catalog, baseUrl, env, defaults, strict },
          ...existence,
        });
        await checkDeletesOffered(plan, bench);
        const turn = await open();
        const played = await turn.play(plan, { check });
        recording.addWorkflow(ref, params, played, {
          set,
          ...(if_exists && { if_exists }),
          ...(if_missing && { if_missing }),
        });
        if (readOnly && played.result.status === 'checked') refuseWrite(played);
        return answerOf(ref, played, secrets, turn.isRestarted ? [RESTARTED] : []);
      }),
  });
}

/** `recreate` must not let an agent run a delete that the operator does not offer. */
async function checkDeletesOffered(plan: RunPlan, { offer }: Workbench): Promise<void> {
  for (const { lookup } of withChildren(plan))
    if (lookup?.recreate) await offer.get(String(lookup.recreate.remove.definition.workflow));
}

/** The file says that it only reads, and the page tried to write. */
function refuseWrite({ result }: Played): void {
  const message = 'The workflow tried to write, and the operator allows only reading. Nothing was sent.';
  Object.assign(result, { status: 'fail', error: { code: 'workflow_not_allowed', message } });
}

function withoutSecrets(set: unknown): SetOption {
  const fields = fieldValuesOf(set);
  const secret = fields.find((field) => secretsAmong([field]).length > 0);
  if (!secret) return Object.fromEntries(fields.map(({ label, value }) => [label, value]));
  const advice = 'It needs a workflow that takes it as a secret parameter.';
  throw new InputError('invalid_param', `"${secret.label}" is secret, so leave it out. ${advice} Nothing ran.`);
}

function paramsOf(
  { workflow, catalog }: Offered,
  existence: ExistenceOptions,
): Record<'open' | 'secret', Map<string, WorkflowParam>> {
  const all = [...parametersOf(workflow, { catalog, ...existence })];
  return {
    open: new Map(all.filter(([name, param]) => !isSecretParam(name, param))),
    secret: new Map(all.filter(([name, param]) => isSecretParam(name, param))),
  };
}

function stateOfSecret(name: string, param: WorkflowParam, { env, variables, defaults }: Workbench): string {
  const names = variablesOf(name);
  if (Object.hasOwn(variables, name) || defaults?.[name] !== undefined || names.some((variable) => env[variable]))
    return 'set by the server';
  return needsValue(param)
    ? `missing: the operator must set ${names[0]}`
    : `optional: the operator may set ${names[0]}`;
}

/** A saved workflow names its secret after the variable that was typed into it. */
function withSecrets(
  given: Record<string, unknown>,
  secrets: Map<string, WorkflowParam>,
  { variables }: Workbench,
): typeof given {
  const names = [...secrets.keys()];
  const name = names.find((secret) => (given[secret] ?? '') !== '');
  if (name !== undefined) {
    const source = `${variablesOf(name)[0]} in the server's environment`;
    throw new InputError(
      'invalid_param',
      `"${name}" is secret, so leave it out: it comes from ${source}. Nothing ran.`,
    );
  }
  const others = Object.entries(given).filter(([key]) => !names.includes(key));
  return Object.fromEntries([...others, ...Object.entries(variables).filter(([key]) => names.includes(key))]);
}
