// Checks a workflow, mends the step that missed, and checks it again from the start, until it fits or is in doubt.

import type { BrowserTool } from '../../browser/browser-tool.js';
import type { PlanOptions } from '../../catalog/plan-types.js';
import { InputError } from '../../core/errors.js';
import { writeFileAtomic } from '../../files/output-path.js';
import { readTextAsSaved } from '../../files/text-file.js';
import { checkPlan } from '../../runner/run-plan.js';
import type { PlayOptions, WorkflowRunResult } from '../../runner/types.js';
import type { WorkflowDefinition } from '../../workflow/definition.js';
import { writtenText } from '../../workflow/values.js';
import { type Draft, Drafts } from './drafts.js';
import type { Mend } from './proposal.js';
import { Scout } from './scout.js';
import type { Aim } from './sought.js';
import { namesResource } from './wording.js';

export interface Change {
  file: string;
  line?: number;
  stepId: string;
  key: 'selector' | 'context' | 'wait_for';
  /** Absent where the key is new, as `to` is where it is removed. */
  from?: string;
  to?: string;
  reason: string;
}

export interface Repair {
  /** `fits`: it needs no change. `left`: it does not fit, so none of its changes counts. */
  status: 'fits' | 'repaired' | 'left';
  changes: Change[];
  /** Each changed file's text. Empty unless the status is `repaired`. */
  files: Draft[];
  left?: { stepId?: string; reason: string; candidates: string[] };
  /** The last check. */
  run: WorkflowRunResult;
}

export interface RepairOptions extends Pick<PlayOptions, 'timeoutMs' | 'signal' | 'cwd' | 'log' | 'screenshotDir'> {
  /** The files that earlier repairs have changed. This one goes on from them, whether or not they were written. */
  drafts?: Draft[];
}

/** Writes nothing, to the console or to a file. Throws as `planWorkflow` does. */
export async function repairWorkflow(
  browser: BrowserTool,
  workflow: WorkflowDefinition,
  planOptions: PlanOptions = {},
  { drafts: earlier, ...options }: RepairOptions = {},
): Promise<Repair> {
  const drafts = new Drafts(workflow, planOptions, earlier);
  const changes: Change[] = [];
  /** A selector is mended once. A second miss shows that the first choice was wrong, or that its callers disagree. */
  const mended = new Set<string>();
  /** The steps whose repair stands only if their workflow writes to its own resource. */
  const provisional: Aim[] = [];
  for (;;) {
    const plan = await drafts.plan();
    const scout = new Scout(browser, plan, (step) => drafts.original(step));
    const run = await checkPlan(scout, plan, options);
    const leave = (reason: string, candidates: string[] = [], stepId = run.failedAtStep): Repair => ({
      status: 'left',
      changes,
      files: [],
      left: plan.secrets.maskDeep({ stepId, reason, candidates }),
      run,
    });
    const miss = run.status === 'fail' ? scout.miss : undefined;
    const next = miss ?? (run.status === 'fail' ? undefined : scout.staleContext);
    if (!next) {
      if (run.status === 'fail') return leave('no other selector would mend this failure');
      const unproved = run.unknown?.find(({ stepId }) =>
        changes.some((change) => ownerOf(change.stepId) === ownerOf(stepId)),
      );
      if (unproved) {
        const reason = `it needs "${unproved.needs}", which a check does not make. Repair that workflow by itself`;
        return leave(reason, [], unproved.stepId);
      }
      const astray = provisional.find((aim) => !writesToResource(aim, run));
      if (astray)
        return leave("after the change, the write does not go to the workflow's resource", [], astray.step.id);
      return { status: drafts.files.length > 0 ? 'repaired' : 'fits', changes, files: drafts.files, run };
    }
    const { aim, verdict } = next;
    if ('doubt' in verdict) return leave(verdict.doubt, verdict.candidates);
    const made = changesOf(aim, verdict);
    const place = JSON.stringify([aim.step.location.file, aim.step.definition.id, aim.key]);
    if (mended.has(place) || made.length === 0) return leave('it misses again after its repair', [], aim.step.id);
    mended.add(place);
    if (verdict.needsResource) provisional.push(aim);
    try {
      if (!drafts.edit(aim.step, Object.fromEntries(made.map(({ key, to }) => [key, to]))))
        return leave('no file has this step', [], aim.step.id);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return leave(error.message, [verdict.selector], aim.step.id);
    }
    changes.push(...plan.secrets.maskDeep(made));
  }
}

/** A child's steps have ids such as `parent/child`. */
const ownerOf = (stepId: string): string => stepId.slice(0, stepId.lastIndexOf('/') + 1);

function writesToResource({ step, workflow }: Aim, { held = [] }: WorkflowRunResult): boolean {
  const write = held.find(({ stepId }) => ownerOf(stepId ?? '') === ownerOf(step.id));
  return write !== undefined && namesResource(write.path, String(workflow.workflow.resource));
}

function changesOf({ step, key }: Aim, { selector, context, reason }: Mend): Change[] {
  const { file = '', line } = step.location;
  const wanted = [{ key, to: selector }, ...(key === 'selector' ? [{ key: 'context', to: context } as const] : [])];
  return wanted.flatMap(({ key, to }) => {
    const from = writtenText(step.definition[key] ?? '') || undefined;
    return from === to ? [] : { file, line, stepId: step.id, key, from, to, reason };
  });
}

/** Writes none of the files if one has changed since it was read. */
export function writeRepair(files: Draft[]): void {
  const contents = files.map(({ file, before, after }) => {
    const { text, encode } = readTextAsSaved(file);
    if (text !== before) throw new InputError('not_saved', `${file} has changed during the repair. Nothing was saved.`);
    return { file, bytes: encode(after) };
  });
  for (const { file, bytes } of contents) writeFileAtomic(file, bytes);
}
