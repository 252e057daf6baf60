// The moves through one list. They are the runner's own doing, and never a step's input.

import type { Deadline } from '../../core/deadline.js';
import type { ListIdentity } from '../../injected/lists/identity.js';
import type { ListControl, ListMove, ListQuestion, ListView, Outcome, Wait } from '../../injected/protocol.js';
import { DocumentGone, ignoreNavigation, PageFailure } from '../failure.js';
import { insertText } from '../input/keyboard.js';
import { clickOn, resultOfInput } from '../input/pointer.js';
import type { Located, Progress } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import type { Frame } from '../page/frame-tree.js';
import { settle } from '../proof/settling.js';
import { describeOutcome } from '../proof/verdicts.js';

/** The list cannot be read to its end. The message says why. */
export class Unreadable extends Error {}

export const OUT_OF_TIME = 'the time ran out before the end of the list';

/** Repeats a wait in one frame, closing the banners that come up meanwhile. */
export type Retry = (frame: Frame, ask: (wait: Wait) => Promise<Outcome>, progress: Progress) => Promise<Located>;

export class ListCursor {
  /** When the first move was made. */
  #movedAt: number | undefined;

  constructor(
    private readonly driver: Driver,
    private readonly frameId: string,
    private readonly list: ListIdentity,
    private readonly deadline: Deadline,
    private readonly retry: Retry,
  ) {}

  view(question: Omit<ListQuestion, 'list'>): Promise<ListView> {
    return this.#inFrame((frame, time) => this.driver.ask(frame, time, 'viewList', { ...question, list: this.list }));
  }

  async click(control: ListControl): Promise<void> {
    this.#beginMove();
    const progress = this.#progress("the list's pager to take a click");
    await clickOn(this.driver, () => this.#ready(control, progress), progress).catch((error) => {
      const isInPage = error instanceof PageFailure && error.code === 'not_reachable';
      throw isInPage ? new Unreadable("the list's pager cannot be clicked") : error;
    });
    await this.rest();
  }

  /** Replaces what the search box holds. It sends no Enter, which might submit a form. False if it took no text. */
  async search(text: string): Promise<boolean> {
    const { driver } = this;
    this.#movedAt ??= performance.now();
    const progress = this.#progress("the list's search box to take text");
    const { frame, isMissing } = await this.#ready('search', progress, text);
    if (isMissing) return false;
    driver.beginInput('internal', text);
    await insertText(driver, text, progress.deadline);
    const { delivery } = await resultOfInput(driver, () => driver.ask(frame, progress.deadline, 'afterInput'), false);
    await this.rest(true);
    return delivery === 'hit';
  }

  /** True if it moved. The page has then had its frames, and its requests have been answered. */
  async scroll(move: ListMove): Promise<boolean> {
    const { driver } = this;
    if (this.#movedAt === undefined) driver.traffic.beginWork(true);
    this.#beginMove();
    const moved = await this.#inFrame((frame, time) => driver.ask(frame, time, 'scrollList', this.list, move));
    if (!moved) return false;
    await this.#paint();
    await this.#awaitAnswers();
    return true;
  }

  /** Waits until the page has done all that the moves began. Time that runs out never counts as that. */
  async rest(isPatient = false): Promise<void> {
    const { driver, deadline } = this;
    const { loading, full } = driver.limits.settle;
    for (;;) {
      await this.#awaitAnswers();
      await this.#paint();
      const isQuiet = await settle(driver, isPatient ? { ...full, otherMs: full.causedMs } : loading, deadline);
      const limits = { ...loading, frame: false };
      const isFrameQuiet =
        this.frameId === driver.tab.frames.main.id ||
        (await this.#inFrame((frame, time) => driver.ask(frame, time, 'quiet', limits, deadline.remainingMs)));
      if (isQuiet && isFrameQuiet && !this.#isLoading()) break;
      this.throwIfLate();
    }
    const { failedRead } = driver.traffic;
    if (failedRead?.toConsole) throw new Unreadable(`the list did not load: ${describeOutcome(failedRead)}`);
  }

  throwIfLate(): void {
    this.deadline.throwIfAborted();
    if (this.deadline.expired) throw new Unreadable(OUT_OF_TIME);
  }

  #beginMove(): void {
    this.throwIfLate();
    this.#movedAt ??= performance.now();
  }

  #isLoading(): boolean {
    return this.#movedAt !== undefined && this.driver.traffic.hasRequestSince(this.#movedAt);
  }

  async #awaitAnswers(): Promise<void> {
    if (!(await this.driver.until(() => !this.#isLoading(), this.deadline))) throw new Unreadable(OUT_OF_TIME);
  }

  async #paint(): Promise<void> {
    const waitMs = this.deadline.remainingMs;
    if (!(await this.#inFrame((frame, time) => this.driver.ask(frame, time, 'paint', waitMs))))
      throw new Unreadable(OUT_OF_TIME);
  }

  #progress(expected: string): Progress {
    return { expected, deadline: this.deadline.renewed(), isInternal: true };
  }

  #ready(control: ListControl, progress: Progress, text?: string): Promise<Located> {
    return this.#inFrame((frame, time) =>
      this.retry(
        frame,
        (wait) => this.driver.ask(frame, time, 'readyListControl', this.list, control, text, wait),
        progress,
      ),
    );
  }

  /** A pager made of links loads a new document for each page. */
  async #inFrame<T>(ask: (frame: Frame, time: Deadline) => Promise<T>): Promise<T> {
    const { driver } = this;
    for (const time = this.deadline.renewed(); !time.expired; ) {
      const main = await driver.page(time);
      const frame = main.id === this.frameId ? main : driver.tab.frames.get(this.frameId);
      if (!frame) throw new Unreadable('the frame of the list went away');
      await driver.until(() => frame === main || (frame.world !== undefined && !frame.navigation), time);
      const answer = await ask(frame, time).then((value) => ({ value }), ignoreNavigation);
      if (answer) return answer.value;
    }
    throw new DocumentGone();
  }
}
