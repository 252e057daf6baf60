import { findWorkflow } from '../../catalog/catalog.js';
import { existenceOf } from '../../catalog/lookup.js';
import { parameterNames, planWorkflow } from '../../catalog/plan.js';
import type { RunPlan } from '../../catalog/plan-types.js';
import { parseAssignments } from '../../settings/assignments.js';
import { resolveBaseUrl } from '../../settings/base-url.js';
import { readParams } from '../params.js';
import { catalogFolder, type Settings } from '../settings.js';

/** The workflow that `name` stands for, planned with the parameters of the command line and the config. */
export async function loadPlan(name: string, settings: Settings): Promise<RunPlan> {
  const { workflow, catalog } = await findWorkflow(name, catalogFolder(settings, name));
  const names = parameterNames(workflow, { catalog, ...existenceOf(settings) });
  const { params, sources, defaults, env } = readParams(settings, [...names]);
  const plan = await planWorkflow(workflow, {
    params,
    set: parseAssignments(settings.set ?? [], '--set'),
    defaults,
    env,
    catalog,
    // Once more, because a .env file may have brought the variable.
    baseUrl: resolveBaseUrl(settings.baseUrlFlag, env, settings.config.run?.baseUrl),
    baseUrlOptional: settings.dryRun,
    unknownParams: 'error',
    strict: settings.strict,
    ...existenceOf(settings),
  });
  for (const param of plan.params) if (param.source === 'explicit') param.source = sources[param.name] ?? param.source;
  return plan;
}
