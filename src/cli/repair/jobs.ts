// The workflows that a repair is asked for, each with its values.

import picomatch from 'picomatch';
import type { BrowserTool } from '../../browser/browser-tool.js';
import { Catalog, findWorkflow } from '../../catalog/catalog.js';
import { statOf } from '../../catalog/files.js';
import { parameterNames, planWorkflow } from '../../catalog/plan.js';
import type { PlanOptions } from '../../catalog/plan-types.js';
import { checkPlan } from '../../runner/run-plan.js';
import type { PlayOptions } from '../../runner/types.js';
import { resolveBaseUrl } from '../../settings/base-url.js';
import { entriesOf, isValid, matching } from '../../sweep/entries.js';
import { CheckPlan, type ListReading } from '../../sweep/plan-check.js';
import { checkParamNames, type Untried } from '../../sweep/trials.js';
import type { WorkflowDefinition } from '../../workflow/definition.js';
import { readParams } from '../params.js';
import { consoleOf } from '../run/run-in-browser.js';
import { catalogFolder, type Settings } from '../settings.js';

export interface Job {
  ref: string;
  workflow: WorkflowDefinition;
  options: PlanOptions;
}

export interface Jobs {
  isMany: boolean;
  /** Whose saved login to use. */
  baseUrl?: string;
  /** A glob's workflows may need a row of their list, which only the console can give. */
  prepare(browser: BrowserTool, options: PlayOptions): Promise<{ jobs: Job[]; untried: Untried[] }>;
}

/** Throws for bad input, before any browser starts. */
export async function jobsFor(name: string, settings: Settings): Promise<Jobs> {
  const isFile = statOf(name)?.isDirectory() === false;
  const references = Catalog.find(catalogFolder(settings))?.files.scan().keys() ?? [];
  const isResource = [...references].some((ref) => ref.startsWith(`${name}/`));
  return !isFile && (isResource || picomatch.scan(name).isGlob) ? many(name, settings) : one(name, settings);
}

async function one(ref: string, settings: Settings): Promise<Jobs> {
  const { workflow, catalog } = await findWorkflow(ref, catalogFolder(settings, ref));
  const { params, defaults, env } = readParams(settings, [...parameterNames(workflow, { catalog })]);
  const baseUrl = resolveBaseUrl(settings.baseUrlFlag, env, settings.config.run?.baseUrl);
  const options = { params, defaults, env, catalog, baseUrl, unknownParams: 'error' } as const;
  const plan = await planWorkflow(workflow, options);
  return {
    isMany: false,
    baseUrl: consoleOf(plan),
    prepare: async () => ({ jobs: [{ ref, workflow, options }], untried: [] }),
  };
}

async function many(glob: string, settings: Settings): Promise<Jobs> {
  const catalog = await Catalog.open(catalogFolder(settings));
  const all = await entriesOf(catalog);
  const matched = matching(all, glob);
  const valid = all.filter(isValid);
  const { params, defaults, env } = readParams(settings, [
    ...new Set(valid.flatMap(({ linked }) => [...linked.params.keys()])),
  ]);
  const { baseUrl } = settings;
  const input = { params, defaults, env, baseUrl, isCheck: true };
  checkParamNames(valid, input);
  const check = await CheckPlan.of(catalog, matched, input);

  const prepare: Jobs['prepare'] = async (browser, options) => {
    const readings: ListReading[] = [];
    for (const { place, plan } of check.listsFor(check.cases).flatMap(({ runs }) => runs)) {
      // After a login has failed, another try might lock the account.
      const refused = readings.find(({ error }) => error?.code === 'login_required');
      const { error, data } = refused ? { ...refused, data: undefined } : await checkPlan(browser, plan, options);
      readings.push({ name: place.ref, error, runs: [{ record: { data } }] });
    }
    const cases = await check.withRows(check.cases, { cases: readings });
    const jobs = cases
      .flatMap(({ runs }) => runs)
      .map(({ place, run }) => ({
        ref: place.ref,
        workflow: run.definition,
        options: { params: run.params, env, baseUrl },
      }));
    return { jobs, untried: cases.flatMap(({ untried }) => untried) };
  };
  return { isMany: true, baseUrl, prepare };
}
