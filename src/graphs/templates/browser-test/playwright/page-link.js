/** @import { Frame, JSHandle, Page } from '@playwright/test' */
/** @import { Found, Goal, Outcome, PageApi, PageSettings, Point, Query, Wait } from '../../../../injected/protocol.js' */
/** @import { Traffic } from './traffic.js' */
import { expect } from '@playwright/test';

/** @typedef {{ frame: Frame, script: JSHandle }} World One document's script. It ends with that document. */
/** @typedef {World & Found} Located */

const TURN_MS = 250;
const SETTLE_LIMITS = { causedMs: 3000, otherMs: 500, stillMs: 50, frame: true };

/** Asks catwalk's script in each frame where a target is and whether it is ready, and sends the input. */
export class PageLink {
  timeoutMs = 10_000;
  /** @type {Wait['awaited']} The step's `waitFor`, whose matches are noted before its input. */
  awaited;
  /** @type {string | undefined} What went wrong outside any call. */
  pendingError;

  /** @param {Page} page @param {Traffic} traffic @param {PageSettings} settings */
  constructor(page, traffic, settings) {
    this.pages = [page];
    this.traffic = traffic;
    this.settings = settings;
    page.context().on('page', (opened) => this.pages.push(opened));
  }

  /** A tab that a click opens becomes the current one. */
  get page() {
    const page = this.pages.findLast((each) => !each.isClosed());
    if (!page) throw new Error('The tab was closed.');
    return page;
  }

  /** @returns {Promise<World>} */
  async world(frame = this.page.mainFrame()) {
    return { frame, script: await frame.evaluateHandle('catwalk') };
  }

  /**
   * @template {keyof PageApi} Method
   * @param {World} world @param {Method} method @param {Parameters<PageApi[Method]>} args
   * @returns {Promise<Awaited<ReturnType<PageApi[Method]>>>}
   */
  ask({ script }, method, ...args) {
    const call = { settings: this.settings, name: String(method), args: /** @type {unknown[]} */ (args) };
    return script.evaluate((api, { settings, name, args }) => api.configure(settings) ?? api[name](...args), call);
  }

  /** @template T @param {(world: World) => Promise<T>} question @returns {Promise<T>} */
  async askPage(question) {
    for (const end = Date.now() + this.timeoutMs; ; ) {
      const answer = await this.world()
        .then(question)
        .then((value) => ({ value }), ignoreNavigation);
      if (answer) return answer.value;
      if (Date.now() > end) throw new Error('The page keeps loading other pages.');
    }
  }

  /** Waits for the requests and the timers that the last input began. */
  async settle() {
    const end = Date.now() + this.timeoutMs / 2;
    do {
      await this.until(() => this.traffic.isQuiet || Date.now() > end);
      await this.askPage((world) => this.ask(world, 'quiet', SETTLE_LIMITS, SETTLE_LIMITS.causedMs));
    } while (!this.traffic.isQuiet && Date.now() < end);
  }

  /** @param {() => boolean} holds @returns {Promise<boolean>} Whether it came true in time. */
  async until(holds) {
    const end = Date.now() + this.timeoutMs;
    await expect.poll(() => holds() || Date.now() > end, { timeout: 0, intervals: [20] }).toBe(true);
    return holds();
  }

  /** A refused write names more of the cause than the banner that it led to. @param {string} found */
  failure(found) {
    return new Error([this.traffic.findRefusal(), found].filter(Boolean).join('; '));
  }

  /** @param {Query} query @param {Goal} goal */
  locate(query, goal, isInternal = false) {
    const isObserving = ['see', 'expect', 'gone', 'read'].includes(goal.kind);
    const awaited = isObserving || isInternal ? undefined : this.awaited;
    const subject = query.selector.source + (query.scope ? ` in "${query.scope.source}"` : '');
    return this.retry(subject, async (wait) => {
      const main = await this.world();
      const found = main.frame.childFrames().length > 0 ? await this.search(main, query, isObserving, awaited, 0) : [];
      const [best, rival] = found.sort((a, b) => a.standing - b.standing);
      const world = best?.world ?? main;
      if (rival?.standing === best?.standing && rival && !['see', 'expect', 'gone', 'scroll'].includes(goal.kind))
        return [world, { status: 'late', problem: { code: 'ambiguous', found: 'matches in several frames' } }];
      const outcome = await this.ask(world, 'waitForElement', best?.query ?? query, goal, {
        ...wait,
        awaited,
        isInternal,
      });
      // Gone from one frame is not yet gone from all.
      return [world, goal.kind === 'gone' && best && outcome.status === 'done' ? { status: 'late' } : outcome];
    });
  }

  /**
   * @param {World} world @param {Query} query @param {boolean} isObserving @param {Wait['awaited']} awaited
   * @param {number} depth
   * @returns {Promise<{ world: World, query: Query, standing: number }[]>}
   */
  async search(world, query, isObserving, awaited, depth) {
    const children = world.frame.childFrames();
    for (const [index, child] of children.entries()) {
      const owner = { id: String(index), element: await child.frameElement() };
      await world.script.evaluate((api, { id, element }) => api.adoptFrame(id, element), owner);
    }
    const { best, frames, binding } = await this.ask(
      world,
      'matchInFrame',
      query,
      isObserving ? 'observe' : 'act',
      awaited,
    );
    const standing = best && Number(best.ignoredContext) * 1e6 + (depth + best.depth) * 100 + best.rank;
    const found = standing === undefined ? [] : [{ world, query, standing }];
    for (const inner of frames) {
      const child = children[Number(inner.frameId)];
      if (!child?.url()) continue;
      const inside = await this.search(await this.world(child), inner.query, isObserving, awaited, depth + inner.depth);
      found.push(...inside.filter((each) => !binding || each.standing < 1e6));
    }
    return found;
  }

  /**
   * Repeats an attempt in the page until it is done, hopeless or late.
   * @param {string} subject @param {(wait: Wait) => Promise<[World, Outcome]>} attempt @returns {Promise<Located>}
   */
  async retry(subject, attempt) {
    /** @type {Wait['settled']} */
    let settled;
    for (const end = Date.now() + this.timeoutMs; ; ) {
      if (this.pendingError) throw new Error(this.pendingError);
      const isLast = Date.now() + TURN_MS >= end;
      const wait = { waitMs: TURN_MS, explain: isLast, networkQuiet: this.traffic.isQuiet, settled };
      const [world, outcome] = (await attempt(wait).catch(ignoreNavigation)) ?? [];
      if (world && outcome?.status === 'done') return { ...outcome, frame: world.frame, script: world.script };
      if (outcome?.status === 'unsettled' && settled !== 'full') {
        await this.settle();
        settled = 'full';
      } else if (outcome?.status === 'stopped' || isLast) {
        const found = (outcome && 'problem' in outcome && outcome.problem?.found) || 'the page was not ready in time';
        throw this.failure(`${subject}: ${found}`);
      } else if (outcome?.status === 'dismiss' || outcome?.status === 'next-page') {
        await this.click(() => this.locate({ selector: outcome.selector }, { kind: 'click' }, true));
        settled = undefined;
      }
    }
  }

  /**
   * Sends an input once. Only one that the page's guard swallowed, and so never arrived, is sent again.
   * @param {() => Promise<Located>} find @param {(located: Located) => Promise<unknown>} send
   * @param {(located: Located) => ReturnType<PageApi['afterInput']>} conclude
   */
  async input(find, send, conclude = (located) => this.ask(located, 'afterInput')) {
    for (const end = Date.now() + this.timeoutMs; Date.now() < end; ) {
      const located = await find();
      this.traffic.hadInput = true;
      if ((await send(located)) === 'needless') return located;
      const { delivery = 'hit', problem } = (await conclude(located).catch(ignoreNavigation)) ?? {};
      if (problem) throw this.failure(problem.found);
      if (delivery === 'slipped') throw new Error('The target moved away between the press and the release.');
      if (delivery === 'hit') return located;
    }
    throw new Error('The target was covered, or lost the focus, at every try.');
  }

  /** @param {() => Promise<Located>} find Where it gives no point, nothing needs clicking. */
  click(find) {
    return this.input(find, async ({ frame, point }) => {
      if (!point) return 'needless';
      const { x, y } = await this.inTab(frame, point);
      return this.page.mouse.click(x, y).catch(ignoreNavigation);
    });
  }

  /** @param {Frame} frame @param {Point} point @returns {Promise<Point>} */
  async inTab(frame, point) {
    const parent = frame.parentFrame();
    if (!parent) return point;
    const id = String(parent.childFrames().indexOf(frame));
    const outer = await this.ask(await this.world(parent), 'throughFrame', id, point, false);
    if (!outer) throw new Error('The frame that holds the target is covered.');
    return this.inTab(parent, outer);
  }
}

/** @param {Error} error @returns {undefined} */
export function ignoreNavigation(error) {
  if (!/context was destroyed|Cannot find context|navigat|detached|has been closed/i.test(error.message)) throw error;
}
