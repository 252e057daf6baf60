import {
  request as ask,
  type BrowserRequest,
  type BrowserResult,
  type BrowserTool,
} from '../../browser/browser-tool.js';
import type { PlaywrightView, TrialQuery } from '../../browser/capture/inspection.js';
import type { WriteRecord } from '../../browser/proof/evidence.js';
import { DEFAULT_TIMEOUT_MS } from '../../browser/requests.js';
import { codeOf } from '../../core/errors.js';
import { Secrets } from '../../core/secrets.js';
import type { LocatorQuery } from '../../injected/bundles/protocol.js';
import { formatSelector, parseSelector } from '../../selectors/parse.js';
import type { LiteralText, SelectorPart } from '../../selectors/types.js';
import type { Target } from '../../workflow/bound-step.js';

/** The state's key for a list of `SightedRun`. */
export const SIGHTINGS_KEY = 'browserSightings';

export type Use = LocatorQuery['use'] | 'page';

/** What one use of the page looked like to Playwright. Plain data with no secret in it. */
export interface Sighting {
  use: Use;
  /** The selector and the context, with their values in them. */
  address: string;
  /** The step's own texts, some of which a replay gives other values. */
  texts: string[];
  view?: PlaywrightView;
  /** The accepted writes that it caused. In a path, `*` stands for a part that may differ on a replay. */
  writes: { method: string; path: string }[];
}

export interface SightedRun {
  /** The place in the recording that the run takes if it is recorded. */
  place: number;
  sightings: Sighting[];
}

/** The requests that can be aimed at an element, but only look at it. */
type Looking =
  | 'wait_for_selector'
  | 'get_text'
  | 'expect'
  | 'is_shown'
  | 'try_target'
  | 'read_rows'
  | 'read_fields'
  | 'goto'
  | 'sight'
  | 'screenshot';
type Aimed<Request> = Request extends { action: infer Action }
  ? 'target' extends keyof Request
    ? Action
    : never
  : never;
type InputAction = Exclude<Aimed<BrowserRequest>, Looking>;

/** A new request with a target does not compile until it is listed here or under `Looking`. */
const INPUTS: Record<InputAction, Use> = {
  click: 'click',
  hover: 'click',
  drag: 'click',
  scroll: 'click',
  fill: 'fill',
  add_item: 'fill',
  press: 'fill',
  select: 'choose',
  select_only: 'choose',
  select_label: 'choose',
  set_checked: 'toggle',
  upload: 'upload',
};

const sendsInput = (action: string): action is InputAction => Object.hasOwn(INPUTS, action);

const LAST_TRY_MS = 1000;
const PAGE: Target = { selector: parseSelector('body') };

export const isInput = (use: Use): boolean => Object.values(INPUTS).includes(use);
export const addressOf = (target?: Target): string =>
  [target?.selector.source, target?.scope?.source].filter(Boolean).join(' in ');

export function useOfCheck(hidden: boolean, text: unknown, value: unknown): Use {
  if (hidden) return 'gone';
  if (value !== undefined) return 'value';
  return text === undefined ? 'see' : 'read';
}

interface Question {
  use: Use;
  target?: Target;
  expectedText?: LocatorQuery['expectedText'];
  expectedValue?: string;
}

/** Passes every request on, and notes on the way how Playwright would find each element that a step uses. */
export class SightingBrowser implements BrowserTool {
  readonly #secrets = new Secrets();
  readonly #extracted = new Set<string>();
  #seen: (Sighting & { stepId?: string })[] = [];
  #step: { stepId?: string; waitFor?: Target['selector'] } = {};

  constructor(
    private readonly browser: BrowserTool,
    private readonly onRun: (sightings: Sighting[]) => void,
  ) {}

  async execute(request: BrowserRequest, signal?: AbortSignal): Promise<BrowserResult> {
    if ('secrets' in request) for (const secret of request.secrets) this.#secrets.add(secret);
    if (request.action === 'begin_run') this.#seen = [];
    if (request.action === 'begin_step') this.#step = request;
    if (request.action === 'end_run') {
      const answer = await ask(this.browser, request, signal);
      this.#endRun(answer.evidence.writes);
      return answer;
    }
    const timeoutMs = ('timeoutMs' in request && request.timeoutMs) || DEFAULT_TIMEOUT_MS;
    const look = async ({ target = PAGE, ...rest }: Question | { use: 'chosen'; target?: undefined }) => {
      const query: TrialQuery = { ...target, ...rest };
      const answer = await ask(this.browser, { action: 'try_target', target: query, timeoutMs }, signal).catch(
        (error) => {
          // A page on which no locator can be worked out must not fail the step. The generator warns of the gap.
          if (codeOf(error) !== 'browser_error') throw error;
        },
      );
      return answer?.trial.view;
    };

    // An input may take its element away, so that is located first. What a check looks for is there only afterwards.
    if (sendsInput(request.action)) {
      const use = INPUTS[request.action];
      const target = 'target' in request ? request.target : undefined;
      const question: Question = { use: target ? use : 'page', target };
      let view = await look(question);
      let timeLeft = {};
      const mayBeUnseen = request.action === 'upload' || (request.action === 'add_item' && request.again);
      if (target && !view?.element && !mayBeUnseen) {
        const selector = target.selector.source;
        try {
          await this.browser.execute({ action: 'wait_for_selector', selector, target, timeoutMs }, signal);
        } catch (error) {
          if (codeOf(error) !== 'not_found') throw error;
          // The input explains a missing target better than a wait does, with the near misses.
          timeLeft = { timeoutMs: Math.min(timeoutMs, LAST_TRY_MS) };
        }
        view = await look(question);
      }
      if (request.action === 'drag') {
        const place: Question = { use: 'see', target: request.to };
        this.#note(place, await look(place));
      }
      const result = await this.browser.execute({ ...request, ...timeLeft }, signal);
      if (use === 'choose' && view) view.inputs = (await look({ use: 'chosen' }))?.inputs;
      this.#note({ use, target }, view, use === 'choose' && 'value' in request ? request.value : undefined);
      return result;
    }
    const result = await this.browser.execute(request, signal);
    const question = this.#questionAfter(request);
    if (question) this.#note(question, await look(question));
    if (result.text) this.#extracted.add(result.text);
    return result;
  }

  #questionAfter(request: BrowserRequest): Question | undefined {
    const { waitFor } = this.#step;
    switch (request.action) {
      case 'wait_for_selector':
        return request.target && { use: 'see', target: request.target };
      case 'get_text':
        return request.target && { use: 'read', target: request.target };
      case 'expect': {
        const { target, hidden, text, value } = request;
        return { use: useOfCheck(hidden, text, value), target, expectedText: text, expectedValue: value };
      }
      case 'finish_step':
        return waitFor && { use: 'see', target: { selector: waitFor } };
      case 'check_row':
        // A replay checks only the postconditions.
        if (request.when === 'before') return undefined;
        return { use: request.present ? 'see' : 'gone', target: rowTarget(request.row) };
      case 'check_list_page':
        return { use: 'page' };
      default:
        return undefined;
    }
  }

  #note({ use, target }: Question, view: PlaywrightView | undefined, choice?: string): void {
    const texts = textsOf(target, choice);
    this.#seen.push({ use, address: addressOf(target), texts, view, writes: [], stepId: this.#step.stepId });
  }

  #endRun(writes: WriteRecord[]): void {
    for (const { stepId, method, path, status, verdict } of writes) {
      const cause = this.#seen.findLast((each) => each.stepId === stepId && isInput(each.use));
      if (!cause || status === null || verdict === 'refused') continue;
      const write = { method, path: this.#generalise(path) };
      if (!cause.writes.some((known) => known.method === method && known.path === write.path)) cause.writes.push(write);
    }
    this.onRun(this.#seen.map(({ stepId: _stepId, ...sighting }) => withoutSecrets(sighting, this.#secrets)));
  }

  /** The server may give an object another id on each run. A version, as in `/v1/`, stays. */
  #generalise(path: string): string {
    const varies = (part: string): boolean => /^(?!v\d+$).*\d/.test(part) || this.#extracted.has(part);
    const parts = path.split('/');
    const masked = this.#secrets.mask(path).split('/');
    // A secret that has a slash in it shifts the parts after it, which then differ too.
    return parts.map((part, at) => (varies(part) || part !== masked[at] ? '*' : part)).join('/');
  }
}

export function textsOf(target: Target | undefined, choice?: string): string[] {
  return [...literalsIn(target).map(({ value }) => value), ...(choice === undefined ? [] : [choice])];
}

/** A locator with a secret masked in it would find nothing, so it is dropped. */
export function withoutSecrets(sighting: Sighting, secrets: Secrets): Sighting {
  const { view, texts, address } = sighting;
  const isClean = (data: unknown): boolean => JSON.stringify(secrets.maskDeep(data)) === JSON.stringify(data);
  const kept = view && {
    ...view,
    element: isClean(view.element) ? view.element : undefined,
    inputs: isClean(view.inputs) ? view.inputs : undefined,
  };
  return {
    ...sighting,
    address: secrets.mask(address),
    texts: secrets.maskDeep(texts),
    view: isClean(view?.frame) ? kept : undefined,
  };
}

export function rowTarget(hasText: LiteralText): Target {
  const parts: SelectorPart[] = [{ kind: 'row', hasText }];
  return { selector: { source: formatSelector(parts), parts } };
}

/** Every literal text in a bound step or a part of one. */
export function literalsIn(data: unknown): { value: string; hasParameter: boolean }[] {
  if (typeof data !== 'object' || data === null) return [];
  if ('hasParameter' in data && 'value' in data)
    return [{ value: String(data.value), hasParameter: data.hasParameter === true }];
  return Object.values(data).flatMap(literalsIn);
}
