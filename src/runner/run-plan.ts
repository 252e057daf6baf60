import type { BrowserRequest, BrowserTool } from '../browser/browser-tool.js';
import { PageFailure } from '../browser/failure.js';
import { DEFAULT_TIMEOUT_MS } from '../browser/requests.js';
import type { PlannedCondition, PlannedStep, PlannedWorkflow, RunPlan } from '../catalog/plan-types.js';
import { abortedError, pause, untilAborted } from '../core/deadline.js';
import { codeOf, messageOf } from '../core/errors.js';
import { type ActionContext, perform } from './actions.js';
import { BrowserLink } from './browser-link.js';
import { captionFor, secretTargetsOf } from './captions.js';
import { LOGGED_IN, Postconditions } from './conditions.js';
import { recordFailure } from './failure.js';
import { Outline } from './outline.js';
import { type Entry, ResultBuilder } from './result-builder.js';
import { Screenshots } from './screenshots.js';
import type { PlayOptions, WorkflowRunResult } from './types.js';
import { WriteWarning } from './write-warning.js';

const DEFAULT_DELAY_MS = 1500;

/** A workflow that is running, within those that called it. */
interface Level {
  depth: number;
  loginStops: boolean;
}

class Run {
  readonly #outline: Outline;
  readonly #results: ResultBuilder;
  readonly #browser: BrowserLink;
  readonly #screenshots: Screenshots;
  readonly #postconditions: Postconditions;
  readonly #timeoutMs: number;
  readonly #writeWarning = new WriteWarning();
  #checking: PlannedCondition | undefined;
  #stepId: string | undefined;
  #isDelayDue = false;

  constructor(
    tool: BrowserTool,
    private readonly plan: RunPlan,
    private readonly options: PlayOptions,
  ) {
    this.#outline = new Outline(plan, options.from);
    this.#results = new ResultBuilder(plan, this.#outline.steps.length, options);
    this.#browser = new BrowserLink(tool, options.signal, (warning) => this.#warn(warning));
    this.#screenshots = new Screenshots(this.#browser, plan, options);
    this.#postconditions = new Postconditions(this.#outline.postconditions, this.#browser, this.#results.extracted);
    this.#timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  }

  async play(): Promise<WorkflowRunResult> {
    const { plan } = this;
    try {
      await this.#browser.begin({
        profile: plan.profile,
        baseUrl: plan.baseUrl,
        secrets: plan.secrets.values,
        secretTargets: secretTargetsOf(plan.steps),
      });
      await this.#runWorkflow(plan, { depth: 0, loginStops: false });
    } catch (error) {
      const scene = {
        plan,
        results: this.#results,
        browser: this.#browser,
        screenshots: this.#screenshots,
        condition: this.#checking,
      };
      await recordFailure(this.options.signal?.aborted ? abortedError() : error, scene);
    }
    return this.#writeWarning.after(this.#results.result(await this.#browser.end(this.#timeoutMs)));
  }

  async #runWorkflow(
    { preconditions, steps, postconditions }: PlannedWorkflow,
    { depth, loginStops }: Level,
  ): Promise<void> {
    const login = preconditions.find(({ name }) => name === LOGGED_IN);
    this.#results.expect([...preconditions, ...postconditions]);
    try {
      for (const step of steps) await this.#runStep(step, { depth, loginStops: loginStops || login !== undefined });
      const timeoutMs = Math.max(this.#timeoutMs, steps.at(-1)?.timeoutMs ?? 0);
      await this.#browser.send({ action: 'settle', timeoutMs });
      for (const condition of postconditions) await this.#check(condition);
    } catch (error) {
      if (login && codeOf(error) === 'login_required') this.#results.judge(login, 'failed');
      throw error;
    }
    // The login form stops every step of such a workflow, so on a tool that watches for it, none was shown.
    if (login && this.#browser.isWatching) this.#results.judge(login, 'verified');
  }

  async #check(condition: PlannedCondition): Promise<void> {
    this.#checking = condition;
    try {
      const isVerified = await this.#postconditions.check(condition, this.#timeoutMs);
      this.#results.judge(condition, isVerified ? 'verified' : 'unchecked');
    } catch (error) {
      if (error instanceof PageFailure) this.#results.judge(condition, 'failed');
      throw error;
    }
    this.#checking = undefined;
  }

  async #runStep(step: PlannedStep, level: Level): Promise<void> {
    if (this.#outline.isSkipped(step)) {
      this.#results.passOver(step, level.depth);
      for (const inner of step.child?.steps ?? []) await this.#runStep(inner, { ...level, depth: level.depth + 1 });
    } else {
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

  async #act(entry: Entry, { depth, loginStops }: Level): Promise<void> {
    const { step } = entry;
    const bound = step.bind(this.#results.extracted);
    const timeoutMs = step.timeoutMs ?? this.#timeoutMs;
    if (step.child) await this.#runWorkflow(step.child, { depth: depth + 1, loginStops });
    this.#stepId = step.id;
    const { watchedRows } = this.#postconditions;
    const setup = {
      stepId: step.id,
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
