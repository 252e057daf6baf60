import { join, resolve } from 'node:path';
import type { RunPlan } from '../../catalog/plan-types.js';
import { codeOf, inheritedCode } from '../../core/errors.js';
import { isSecretName } from '../../core/secrets.js';
import { runPlan } from '../../runner/run-plan.js';
import type { PlayOptions, RunEvent, WorkflowRunResult } from '../../runner/types.js';
import { pickRunOptions, runOptionsOf } from '../../settings/options.js';
import { FailureWithOutput } from '../engine/errors.js';
import type { NodeContext, NodeDefinition } from '../engine/node.js';
import { nodeFolderName } from '../engine/saved/sessions.js';
import { type CatalogNodeOptions, checkCatalogOptions } from './catalog-options.js';
import { planNode, prepareNode } from './plan-node.js';
import { browserSessionOf, checkOptionsOf, settingsOf } from './shared-session.js';

/** The `detail` of a catalog node's `node-progress` events. */
export type CatalogProgress =
  | { type: 'planned'; plan: RunPlan }
  | { type: 'event'; event: RunEvent }
  | { type: 'finished'; result: WorkflowRunResult };

/** Time for an interrupted run to come back with its steps so far. */
const WIND_DOWN_MS = 5000;

/** A node that runs one workflow in the run's browser. Its output is the `WorkflowRunResult` plus `success`. */
export function catalogNode(options: CatalogNodeOptions): NodeDefinition {
  checkCatalogOptions(options);
  const { onFail, retries, timeout, maxVisits, outputSchema } = options;
  return {
    onFail,
    retries,
    timeout,
    maxVisits,
    outputSchema,
    windDownMs: WIND_DOWN_MS,
    prepare: (run) => prepareNode(options, run),
    async execute(node) {
      const result = await play(options, node).catch((error) => Promise.reject(node.signal.reason ?? error));
      const output = { ...result, success: result.status !== 'fail' };
      if (output.success) return output;
      // To the runner, the node's own timeout is an interruption like any other.
      const cause = codeOf(node.signal.reason) === 'timeout' ? node.signal.reason : result.error;
      throw new FailureWithOutput(inheritedCode(cause?.code, 'node_failed'), cause?.message ?? 'it failed', output);
    },
  };
}

async function play(options: CatalogNodeOptions, node: NodeContext): Promise<WorkflowRunResult> {
  const report: (progress: CatalogProgress) => void = node.report;
  const plan = await planNode(options, node);
  const signal = options.signal ? AbortSignal.any([node.signal, options.signal]) : node.signal;
  const browser = await (await browserSessionOf(node, plan.baseUrl)).browser(signal);

  const extracted = new Map<string, string>();
  report({ type: 'planned', plan });
  const result = await runPlan(browser, plan, {
    ...playOptionsOf(options, node),
    ...(await checkOptionsOf(node, options.check)),
    signal,
    onEvent: (event) => report({ type: 'event', event }),
    onExtract(name, value) {
      extracted.set(name, value);
      if (isSecretName(name)) node.secrets.add(value);
    },
  });
  // The page may have shown a value to be secret, by having a password field for it.
  for (const secret of plan.secrets.values) node.secrets.add(secret);
  report({ type: 'finished', result });
  // The state gets the unmasked outputs, or later nodes would route on `***` and type it into pages. The state is
  // masked when it is shown or saved.
  return { ...result, outputs: Object.fromEntries(extracted) };
}

/** The node's own options over those of the command or the config. */
function playOptionsOf(options: CatalogNodeOptions, node: NodeContext): PlayOptions {
  const settings = settingsOf(node);
  const shared = settings.screenshotDir ?? node.sessionPath;
  const screenshotDir = options.screenshotDir ?? (shared && join(shared, nodeFolderName(node.nodeName)));
  return {
    ...runOptionsOf(settings),
    ...pickRunOptions(options),
    screenshotDir: screenshotDir && resolve(node.cwd, screenshotDir),
    screenshotEveryStep: node.settings?.report !== undefined,
    onStepStart: options.onStepStart,
    onStepComplete: options.onStepComplete,
    cwd: node.cwd,
    log: node.log,
  };
}
