// Stands between a check and the browser. It never changes what a step does: it notes what each step finds, spares a
// step its timeout once the page has come to rest without the target, and looks at the page where a step misses.

import { type BrowserRequest, type BrowserResult, type BrowserTool, request } from '../../browser/browser-tool.js';
import { PageFailure } from '../../browser/failure.js';
import { DEFAULT_TIMEOUT_MS, type StepSetup } from '../../browser/requests.js';
import type { PlannedStep, PlannedWorkflow, RunPlan } from '../../catalog/plan-types.js';
import { isErrorCode } from '../../core/error-codes.js';
import { codeOf, ToolError } from '../../core/errors.js';
import type { Sighted, SurveyedItem } from '../../injected/bundles/protocol.js';
import { withDescendants } from '../../runner/outline.js';
import { parseSelectorTemplate } from '../../selectors/parse.js';
import { parseScope } from '../../selectors/scope.js';
import type { Target } from '../../selectors/types.js';
import { hasTrait } from '../../workflow/actions.js';
import type { WorkflowStep } from '../../workflow/definition.js';
import { type Abstention, type Mend, modeOf, type Page, propose, proposeContext, type Scene } from './proposal.js';
import { type Aim, ownSteps, useOf } from './sought.js';

/** What is left of a step's timeout once the page is known to be at rest without its target. */
const LAST_LOOK_MS = 400;
const MISSES = ['not_found', 'ambiguous', 'not_reachable', 'assertion_failed'];
const NOT_AIMED = ['is_shown', 'read_rows', 'read_fields', 'try_target', 'sight'];

export interface Miss {
  aim: Aim;
  verdict: Mend | Abstention;
}

export class Scout implements BrowserTool {
  /** Of the step that failed. */
  miss: Miss | undefined;
  /** Of a step that passed although its context names nothing. */
  staleContext: { aim: Aim; verdict: Mend } | undefined;
  readonly #steps = new Map<string, { step: PlannedStep; workflow: PlannedWorkflow }>();
  /** The controls that steps have acted on, by key. */
  readonly #used = new Map<string, PlannedStep>();
  #setup: StepSetup | undefined;
  #before: SurveyedItem[] = [];
  #isLogin = false;

  constructor(
    private readonly browser: BrowserTool,
    private readonly plan: RunPlan,
    private readonly original: (step: PlannedStep) => WorkflowStep,
  ) {
    for (const workflow of [plan, ...plan.steps.flatMap(withDescendants).flatMap(({ child }) => child ?? [])])
      for (const step of ownSteps(workflow.steps)) this.#steps.set(step.id, { step, workflow });
  }

  async execute(asked: BrowserRequest, signal?: AbortSignal): Promise<BrowserResult> {
    if (asked.action === 'begin_run') this.#isLogin = asked.isLogin === true;
    if (asked.action === 'begin_run' || asked.action === 'after_hold') this.miss = undefined;
    if (asked.action === 'begin_step') this.#setup = asked;
    if (this.miss && 'selector' in this.miss.verdict && !['end_run', 'close_gate'].includes(asked.action))
      throw new ToolError('unsupported_action', 'no evidence is kept of a miss that is about to be mended');
    if (asked.action === 'goto') this.#before = [];
    const aim = this.#aimOf(asked);
    return aim ? this.#follow(asked, aim, signal) : this.browser.execute(asked, signal);
  }

  #aimOf(asked: BrowserRequest): Aim | undefined {
    const running = this.#isLogin ? undefined : this.#steps.get(this.#setup?.stepId ?? '');
    if (!running) return undefined;
    const selector = this.#setup?.waitFor;
    if (asked.action === 'finish_step') return selector && { ...running, key: 'wait_for', target: { selector } };
    const target = 'target' in asked && !NOT_AIMED.includes(asked.action) ? asked.target : undefined;
    if (!target || ('hidden' in asked && asked.hidden) || running.step.definition.selector === undefined)
      return undefined;
    return { ...running, key: 'selector', target };
  }

  async #follow(asked: BrowserRequest, aim: Aim, signal?: AbortSignal): Promise<BrowserResult> {
    const timeoutMs = this.#setup?.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    const page = this.#pageOf(timeoutMs, signal);
    const mode = modeOf(aim);
    const isFound = ([first, second]: Sighted[]) =>
      first !== undefined && (mode === 'observe' || (!second && !first.behindDialog));
    // Undefined while the page is still loading, which says nothing of what it will show.
    const matches = await request(
      this.browser,
      { action: 'sight', target: aim.target, mode, waits: true, timeoutMs },
      signal,
    ).then(
      (answer) => answer.matches,
      (error) => (codeOf(error) === 'page_busy' ? undefined : Promise.reject(error)),
    );
    const [match] = matches && isFound(matches) ? matches : [];
    if (match?.ignoredContext && !this.staleContext) {
      const verdict = await proposeContext(aim, await this.#sceneOf(aim, page));
      this.staleContext = verdict && { aim, verdict };
    }
    if (match && usesUp(aim.step) && aim.key === 'selector') this.#used.set(match.keys[0] ?? '', aim.step);
    if (aim.key === 'selector' && this.#leadsToWait(aim))
      this.#before = (await page.survey({ withTexts: true, isBrief: true })).items;

    // A wait with a timeout of its own is known to be slow, perhaps for a job that the page only polls.
    const isPatient = mode === 'observe' && aim.step.timeoutMs !== undefined;
    const isHopeless = matches !== undefined && !match && !isPatient;
    const isHurried = isHopeless && !mayPassUnseen(aim, matches);
    try {
      const hurried = { ...asked, timeoutMs: Math.min(timeoutMs, LAST_LOOK_MS) };
      return await this.browser.execute(isHurried ? hurried : asked, signal);
    } catch (error) {
      // The page has been seen at rest, so `page_busy` only says that the last look was too short to see that again.
      const isMiss = MISSES.includes(codeOf(error) ?? '') || (isHurried && codeOf(error) === 'page_busy');
      if (matches && isMiss && !isFound(await page.sight(aim.target, mode)))
        this.miss = { aim, verdict: await propose(aim, await this.#sceneOf(aim, page)) };
      if (!isHurried || !(error instanceof PageFailure) || !isErrorCode(error.code)) throw error;
      const expected = error.facts.expected?.replace(/ within \d+ ms$/, ', once the page had come to rest');
      throw new PageFailure(error.code, { ...error.facts, expected });
    }
  }

  #pageOf(timeoutMs: number, signal?: AbortSignal): Page {
    const time = { timeoutMs: Math.max(timeoutMs, DEFAULT_TIMEOUT_MS) };
    return {
      sight: async (target, mode) =>
        (await request(this.browser, { action: 'sight', target, mode, ...time }, signal)).matches,
      survey: async (order) => (await request(this.browser, { action: 'survey', order, ...time }, signal)).survey,
    };
  }

  #leadsToWait({ step, workflow }: Aim): boolean {
    const steps = ownSteps(workflow.steps).filter(({ skipped }) => !skipped);
    const { action, wait_for } = step.definition;
    return (
      hasTrait(action, 'sendsInput') &&
      (wait_for !== undefined || steps[steps.indexOf(step) + 1]?.definition.action === 'wait')
    );
  }

  async #sceneOf({ step, workflow }: Aim, page: Page): Promise<Scene> {
    const steps = ownSteps(workflow.steps);
    const addressOf = (one: PlannedStep) => JSON.stringify([this.original(one).selector, this.original(one).context]);
    // A step with the same selector, such as a second click on Add, means the same control.
    const isOther = (one: PlannedStep) => addressOf(one) !== addressOf(step);
    const taken = new Map([...this.#used].flatMap(([key, user]) => (isOther(user) ? [[key, user.id] as const] : [])));
    for (const other of steps.filter(
      (one, at) => (one.skipped || at > steps.indexOf(step)) && usesUp(one) && isOther(one),
    )) {
      const target = targetOf(other);
      const [only, rival] = target ? await page.sight(target, 'act') : [];
      if (only && !rival && !only.ignoredContext) taken.set(only.keys[0] ?? '', other.id);
    }
    return {
      page,
      taken,
      before: this.#before,
      otherContexts: steps.flatMap((one) => this.original(one).context ?? []).map(String),
      paramValues: this.plan.params.flatMap(({ value }) => value).map(String),
    };
  }
}

/** Whether the control is this step's own, so that no other step means it. */
function usesUp({ definition: { action } }: PlannedStep): boolean {
  return hasTrait(action, 'sendsInput') && !['hover', 'scroll', 'key-press'].includes(action);
}

/** An upload finds hidden fields, and a scroll takes the first of several matches. */
function mayPassUnseen(aim: Aim, matches: Sighted[]): boolean {
  return useOf(aim) === 'upload' || (aim.step.definition.action === 'scroll' && matches.length > 0);
}

/** A step that its condition skips has no values, but still says which control is its own. */
function targetOf({ preview, definition: { selector, context } }: PlannedStep): Target | undefined {
  if (preview) return 'target' in preview ? preview.target : undefined;
  const template = selector === undefined ? undefined : parseSelectorTemplate(String(selector));
  if (!template || template.placeholders.length > 0) return undefined;
  return { selector: template.bind(() => undefined), scope: context ? parseScope(String(context)) : undefined };
}
