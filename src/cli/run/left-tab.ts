import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { CdpBrowserTool } from '../../browser/cdp-browser-tool.js';
import type { RunPlan } from '../../catalog/plan-types.js';
import { InputError, messageOf } from '../../core/errors.js';
import { shellWord } from '../../core/shell-word.js';
import { safeFileName, workFolder } from '../../files/work-folder.js';
import { withDescendants } from '../../runner/outline.js';
import type { WorkflowRunResult } from '../../runner/types.js';
import { printNote, printWarning } from '../output.js';

// An attached run that fails leaves its tab open. A note of the tab's id lets `--from` tell it from the person's own.

function noteFile({ workflow }: RunPlan): string {
  return join('.catwalk', 'runs', 'tabs', `${safeFileName(workflow.id)}.json`);
}

export interface LeftTab {
  tabId: string;
  /** Absent in a note of version 1. */
  params?: Record<string, unknown>;
}

export function findLeftTab(plan: RunPlan): LeftTab | undefined {
  try {
    const { version, workflowId, baseUrl, tabId, params } = JSON.parse(readFileSync(noteFile(plan), 'utf8'));
    const isOurs = [1, 2].includes(version) && workflowId === plan.workflow.id && baseUrl === plan.baseUrl;
    return isOurs ? { tabId, params } : undefined;
  } catch {
    return undefined;
  }
}

/** A plan's secrets are already `***` here, so a note says only that a secret was set. */
function paramsOf({ params }: RunPlan): Record<string, unknown> {
  return Object.fromEntries(params.map(({ name, value }) => [name, value]));
}

/** The tab's form holds the earlier run's values, so going on with others would save one object and report another. */
export function refusalToGoOn({ params: before }: LeftTab, plan: RunPlan): InputError | undefined {
  const now = paramsOf(plan);
  const refuse = (message: string) => new InputError('usage', plan.secrets.mask(`--from cannot go on: ${message}`));
  if (!before) {
    if (plan.params.length === 0) return undefined;
    return refuse('an older catwalk left the tab, and did not note its parameters. Run again without --from.');
  }
  const show = (value: unknown) => JSON.stringify(value) ?? 'not set';
  const differences = Object.keys({ ...before, ...now })
    .filter((name) => !isDeepStrictEqual(before[name], now[name]))
    .map((name) => `${name} was ${show(before[name])} and is now ${show(now[name])}`);
  if (differences.length === 0) return undefined;
  const advice = 'Give the same parameters, or run again without --from.';
  return refuse(`the tab was left by a run with other parameters (${differences.join('; ')}). ${advice}`);
}

/** Keeps the tab if there is a step to go on from, and otherwise forgets any that an earlier run left. */
export async function leaveTab(browser: CdpBrowserTool, plan: RunPlan, result: WorkflowRunResult): Promise<void> {
  const { failedAtStep, error } = result;
  const isWorthKeeping = browser.isAlive && !/^(aborted|console_unreachable|login_required)$/.test(error?.code ?? '');
  try {
    if (failedAtStep === undefined || !isWorthKeeping) {
      if (existsSync(noteFile(plan))) rmSync(noteFile(plan));
      return;
    }
    const note = {
      version: 2,
      workflowId: plan.workflow.id,
      baseUrl: plan.baseUrl,
      tabId: browser.tabId,
      params: paramsOf(plan),
    };
    workFolder(process.cwd(), 'runs', 'tabs');
    writeFileSync(noteFile(plan), JSON.stringify(note));
    await browser.close({ keepTab: true });
    printNote(
      `Its tab stays open. To go on there, name the step to start at, such as --from ${shellWord(failedAtStep)}`,
    );
  } catch (cause) {
    printWarning(`The tab cannot be noted for --from: ${messageOf(cause)}`);
  }
}

/** Where no tab was left, a new one starts at the address of the last `navigate` before the step. */
export async function reopenPage(
  browser: CdpBrowserTool,
  plan: RunPlan,
  from: string,
  signal: AbortSignal,
): Promise<void> {
  const steps = plan.steps.flatMap(withDescendants).filter((step) => !step.skipped);
  const start = steps.findIndex(({ id }) => id === from);
  const firstAct = steps.slice(start).find((step) => !step.child);
  const { id, preview } = steps.slice(0, start).findLast((step) => step.preview?.action === 'navigate') ?? {};
  if (preview?.action !== 'navigate' || firstAct?.definition.action === 'navigate') return;
  plan.warnings.push(`An earlier run left no tab to go on in, so this one starts on the page of the step "${id}".`);
  await browser.execute({ action: 'goto', url: preview.url }, signal).catch((error) => {
    error.message = plan.secrets.mask(messageOf(error));
    throw error;
  });
}
