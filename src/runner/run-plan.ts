import { resolve } from 'node:path';
import type { BrowserRequest, BrowserTool } from '../browser/browser-tool.js';
import { PageFailure } from '../browser/failure.js';
import type { RunEvidence } from '../browser/proof/evidence.js';
import { LIMITS } from '../browser/proof/limits.js';
import { DEFAULT_TIMEOUT_MS } from '../browser/requests.js';
import type { PlannedStep, PlannedWorkflow, RunPlan } from '../catalog/plan-types.js';
import { abortedError, pause, untilAborted } from '../core/deadline.js';
import { codeOf, messageOf } from '../core/errors.js';
import { hasTrait } from '../workflow/actions.js';
import type { BoundStep } from '../workflow/bound-step.js';
import { type ActionContext, perform } from './actions.js';
import { BrowserLink } from './browser-link.js';
import { captionFor, secretTargetsOf } from './captions.js';
import { Conditions, scopeOf, UNKNOWN_CONDITION } from './conditions.js';
import { recordFailure } from './failure.js';
import { Outline, withDescendants } from './outline.js';
import { type Entry, ResultBuilder } from './result-builder.js';
import { Screenshots } from './screenshots.js';
import type { PlayOptions, WorkflowRunResult } from './types.js';
import { WriteWarning } from './write-warning.js';

const DEFAULT_DELAY_MS = 1500;

/** A workflow that is running, within those that called it. */
interface Level {
  depth: number;
  loginStops: boolean;
  operation: string;
  /** Runs before each of its steps that is not skipped. */
  beforeStep(step: PlannedStep): Promise<void>;
}

class Run {
  readonly #outline: Outline;
  readonly #results: ResultBuilder;
  readonly #browser: BrowserLink;
  readonly #screenshots: Screenshots;
  readonly #conditions: Conditions;
  readonly #timeoutMs: number;
  readonly #writeWarning = new WriteWarning();
  #stepId: string | undefined;
  #isDelayDue = false;
  /** A `navigate` has run, and nothing has waited for its page yet. */
  #isPageStarting = false;

  constructor(
    tool: BrowserTool,
    private readonly plan: RunPlan,
    private readonly options: PlayOptions,
  ) {
    this.#outline = new Outline(plan, options.from);
    this.#results = new ResultBuilder(plan, this.#outline.steps.length, options);
    this.#browser = new BrowserLink(tool, options.signal, (warning) => this.#warn(warning));
    this.#screenshots = new Screenshots(this.#browser, plan, options);
    this.#conditions = new Conditions(this.#outline.conditions, this.#browser, this.#results, options.verify === true);
    this.#timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  }

  async play(): Promise<WorkflowRunResult> {
    const { plan, options } = this;
    const scene = { plan, results: this.#results, browser: this.#browser, screenshots: this.#screenshots };
    try {
      await this.#browser.begin({
        profile: plan.profile,
        baseUrl: plan.baseUrl,
        secrets: plan.secrets.values,
        secretTargets: secretTargetsOf(plan.steps),
        downloadFolder: () =>
          options.downloadDir === undefined
            ? this.#screenshots.folder
            : resolve(options.cwd ?? '', options.downloadDir),
      });
      await this.#runWorkflow(plan, 0, false);
    } catch (error) {
      await recordFailure(options.signal?.aborted ? abortedError() : error, scene);
    }
    const evidence = await this.#browser.end(this.#timeoutMs, this.#results.hasFailed);
    const shortfall = options.strict && !this.#results.hasFailed && strictFailure(plan, evidence);
    if (shortfall) await recordFailure(shortfall, scene);
    return this.#writeWarning.after(this.#results.result(evidence));
  }

  async #runWorkflow(planned: PlannedWorkflow, depth: number, outerLoginStops: boolean): Promise<void> {
    const { preconditions, steps, postconditions, workflow } = planned;
    const login = preconditions.find(({ claim }) => claim === 'logged-in');
    const scope = scopeOf(planned);
    for (const condition of [...preconditions, ...postconditions])
      this.#results.expect(condition, condition.claim ? 'the run did not get to check it' : UNKNOWN_CONDITION);

    // The preconditions are about the page that the workflow's own first `navigate` opens, as it is before any input.
    let list: 'not-opened' | 'open' | 'left' = 'not-opened';
    const beforeStep = async (step?: PlannedStep): Promise<void> => {
      const action = step?.definition.action ?? '';
      if (list === 'not-opened' && hasTrait(action, 'opensPage') && !step?.child) list = 'open';
      else if (list === 'open' && !hasTrait(action, 'observes')) {
        list = 'left';
        await this.#conditions.checkBefore(planned, scope, this.#pageTimeoutMs);
      }
    };
    const level = {
      depth,
      loginStops: outerLoginStops || login !== undefined,
      operation: workflow.operation,
      beforeStep,
    };
    try {
      for (const step of steps) await this.#runStep(step, level);
      await beforeStep();
      const timeoutMs = Math.max(this.#timeoutMs, steps.at(-1)?.timeoutMs ?? 0);
      await this.#browser.send({ action: 'settle', timeoutMs });
      await this.#conditions.checkAfter(planned, scope, this.#timeoutMs, depth > 0);
    } catch (error) {
      if (login && codeOf(error) === 'login_required') this.#results.judge(login, { status: 'failed' });
      throw error;
    }
    // The login form stops every step of such a workflow, so on a tool that watches for it, none was shown.
    if (login && this.#browser.isWatching) this.#results.judge(login, { status: 'verified' });
    else if (login) this.#results.expect(login, 'the browser tool cannot check it');
  }

  /** A console may take long to start, so the first wait on a page gets more time. */
  get #pageTimeoutMs(): number {
    return this.options.timeoutMs ?? (this.#isPageStarting ? LIMITS.firstWaitMs : DEFAULT_TIMEOUT_MS);
  }

  #timeoutFor(step: PlannedStep, bound: BoundStep): number {
    const opensPage = hasTrait(bound.action, 'opensPage');
    this.#isPageStarting ||= opensPage;
    const timeoutMs = step.timeoutMs ?? this.#pageTimeoutMs;
    if (bound.waitFor || ('target' in bound && bound.target)) this.#isPageStarting = false;
    return timeoutMs;
  }

  async #runStep(step: PlannedStep, level: Level): Promise<void> {
    if (this.#outline.isSkipped(step)) {
      this.#results.passOver(step, level.depth);
      for (const inner of step.child?.steps ?? []) await this.#runStep(inner, { ...level, depth: level.depth + 1 });
    } else {
      await level.beforeStep(step);
      await this.#pace(step, level);
      this.#writeWarning.before(step.definition.action);
      const entry = this.#results.start(step, level.depth);
      await this.#act(entry, level);
      await this.#illustrate(entry);
      this.#results.end(entry);
    }
    for (const subStep of step.subSteps) await this.#runStep(subStep, level);
  }

  async #pace(step: PlannedStep, { depth }: Level): Promise<void> {
    const { signal, observable, observableDelayMs = DEFAULT_DELAY_MS, beforeStep } = this.options;
    if (signal?.aborted) throw abortedError();
    if (observable && this.#isDelayDue) await pause(observableDelayMs, signal);
    // A step that runs a child has nothing of its own to show.
    this.#isDelayDue = !step.child;
    if (beforeStep) await untilAborted(beforeStep(this.#results.infoOf(step, depth)), signal);
  }

  async #act(entry: Entry, { depth, loginStops, operation }: Level): Promise<void> {
    const { step } = entry;
    const bound = step.bind(this.#results.extracted);
    if (step.child) await this.#runWorkflow(step.child, depth + 1, loginStops);
    const timeoutMs = this.#timeoutFor(step, bound);
    this.#stepId = step.id;
    const { watchedRows } = this.#conditions;
    const setup = {
      stepId: step.id,
      timeoutMs,
      operation,
      waitFor: bound.waitFor,
      loginStops,
      watchedRows,
      secrets: this.plan.secrets.values,
    };
    await this.#browser.send({ action: 'begin_step', ...setup });
    const { observable, observableDelayMs = DEFAULT_DELAY_MS } = this.options;
    if (observable && !step.child) await this.#browser.send(captionFor(entry.info, observableDelayMs));
    await perform(bound, this.#contextFor(entry, timeoutMs));
    await this.#browser.send({ action: 'finish_step', timeoutMs });
  }

  #contextFor(entry: Entry, timeoutMs: number): ActionContext {
    return {
      browser: (request) => this.#browser.send({ ...request, timeoutMs } as BrowserRequest),
      screenshot: (name) => this.#screenshots.take(entry, name),
      store: (name, value) => this.#results.store(name, value),
    };
  }

  /** A picture that cannot be taken does not undo a step that passed. */
  async #illustrate(entry: Entry): Promise<void> {
    const { observable, screenshotEveryStep, signal } = this.options;
    if (!(observable || screenshotEveryStep) || entry.result.screenshotPath) return;
    await this.#screenshots
      .take(entry)
      .catch((error) => signal?.aborted || this.#warn(`no screenshot: ${messageOf(error)}`));
  }

  #warn(message: string): void {
    this.#results.warn(this.#stepId === undefined ? message : `step "${this.#stepId}": ${message}`);
  }
}

/** Under `strict`, a run that is meant to change something must be confirmed. */
function strictFailure({ workflow, steps }: RunPlan, { changed, proof }: RunEvidence): Error | undefined {
  const givesInput = steps
    .flatMap(withDescendants)
    .some((step) => !step.skipped && hasTrait(step.definition.action, 'sendsInput'));
  const isMeantToChange = workflow.operation !== 'read' && (givesInput || changed);
  if (!isMeantToChange || proof === 'confirmed') return undefined;
  const found = !changed
    ? 'nothing was sent to the console'
    : proof === 'accepted'
      ? 'the console accepted the writes, but nothing checked the outcome'
      : 'nothing shows that the console applied the writes';
  const hint = changed
    ? 'add a row postcondition, or a wait_for or assert of the result after the last write'
    : undefined;
  return new PageFailure('proof_too_weak', { expected: 'a confirmed change, as --strict demands', found, hint });
}

const lastRuns = new WeakMap<BrowserTool, Promise<unknown>>();

/** Runs a plan, and resolves with a result whatever happens. Runs on one tool take turns, since they share its tab. */
export async function runPlan(
  browser: BrowserTool,
  plan: RunPlan,
  options: PlayOptions = {},
): Promise<WorkflowRunResult> {
  const run = new Run(browser, plan, options);
  const result = (lastRuns.get(browser) ?? Promise.resolve()).then(() => run.play());
  lastRuns.set(browser, result.then(ignore, ignore));
  return result;
}

function ignore(): void {}
