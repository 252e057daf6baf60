import type { Deadline } from '../../core/deadline.js';
import type { InputResult, Outcome, Wait } from '../../injected/protocol.js';
import type { Target } from '../../workflow/bound-step.js';
import { ignoreNavigation, PageFailure } from '../failure.js';
import { typeText } from '../input/keyboard.js';
import { locate, retryInFrame } from '../input/locate.js';
import { clickOn, resultOfInput } from '../input/pointer.js';
import { type Located, nameOf } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import type { Frame } from '../page/frame-tree.js';
import { isNetworkQuiet, settle } from '../proof/settling.js';
import { fill, noteEdit, pressIn, sendKeys } from './typing.js';

/** How long an empty list gets, with nothing in flight, before it is taken for one that waits for typing. */
const EMPTY_LIST_MS = 700;
const INTERNAL_INPUT_MS = 1000;

/** The choice of one option in a list that is open or opening. */
class Choice {
  /** What the field held before it was typed in. */
  #beforeTyping: string | undefined;

  constructor(
    private readonly driver: Driver,
    private readonly frame: Frame,
    private readonly value: string,
    private readonly expected: string,
    private readonly deadline: Deadline,
  ) {}

  /** For a field that has been typed in already. */
  afterTyping(before: string): this {
    this.#beforeTyping = before;
    return this;
  }

  async make(confirm = true): Promise<void> {
    const { driver, value, deadline, expected } = this;
    try {
      const isSearched = await this.#search();
      const progress = { expected, deadline };
      const find = (): Promise<Located> =>
        this.#retry((wait) => driver.ask(this.frame, deadline, 'waitForOption', value, isSearched, wait), deadline);
      const { point } = await clickOn(driver, find, progress);
      if (point) noteEdit(driver);
      // It was chosen already, so no click has closed the list.
      if (!point && confirm) return await this.#undo().catch(() => deadline.throwIfAborted());
    } catch (error) {
      if (error instanceof PageFailure) await this.#undo().catch(() => {});
      throw error;
    }
    if (!confirm) return;
    const proof = deadline.renewed();
    const taken = await this.#retry((wait) => driver.ask(this.frame, proof, 'confirmChoice', value, wait), proof).catch(
      ignoreNavigation,
    );
    if (taken?.open) await close(driver, this.frame, deadline.renewed()).catch(ignoreNavigation);
  }

  /** Types into the dropdown's field, or with `next` into the one that has the focus. False where there is none. */
  async type(next: boolean): Promise<boolean> {
    const { driver, frame, deadline } = this;
    const { ready, before } = await driver.ask(frame, deadline, 'beginFilter', next, next ? deadline.remainingMs : 0);
    if (!ready) return false;
    this.#beforeTyping ??= before;
    await this.#enter(this.value, deadline);
    return true;
  }

  /** A list whose request is still open when the time is up has not been seen whole. */
  #unlessLate(): true {
    if (this.deadline.expired && this.driver.traffic.awaitedSince !== undefined) throw this.#outOfTime();
    return true;
  }

  #outOfTime(): PageFailure {
    const expected = `${this.expected} within ${Math.round(this.deadline.timeoutMs)} ms`;
    const found = 'the time ran out before the whole list had been searched';
    return new PageFailure('option_not_found', { expected, found, hint: 'give the step a longer wait_timeout_ms' });
  }

  async #enter(text: string, deadline: Deadline): Promise<void> {
    this.driver.beginInput('typing', text);
    await typeText(this.driver, text, deadline);
    await this.driver.ask(this.frame, deadline, 'afterInput');
  }

  #retry(ask: (wait: Wait) => Promise<Outcome>, deadline: Deadline): Promise<Located> {
    return retryInFrame(this.driver, this.frame, ask, { expected: this.expected, deadline });
  }

  #shows(waitMs: number, isFetching = false): Promise<boolean> {
    const { driver, frame, deadline, value } = this;
    return driver.ask(frame, deadline, 'awaitOption', value, Math.min(waitMs, deadline.remainingMs), isFetching);
  }

  /** The page watches for the option, and Node for the end of the requests that may bring it. */
  async #showsWhileFetching(isAnswered: () => boolean): Promise<boolean> {
    const { driver, frame, deadline } = this;
    while (!isAnswered() && !deadline.expired) {
      const stop = driver.changes.listen(() => isAnswered() && driver.tell(frame, 'endWait'));
      if (await this.#shows(INTERNAL_INPUT_MS, true).finally(stop)) return true;
    }
    return false;
  }

  /** Waits for the option while the page is at work, so that one that arrives is taken at once. */
  async #showsWhileLoading(): Promise<boolean> {
    const { driver, deadline } = this;
    const limits = {
      ...driver.limits.settle.full,
      requestMs: Math.max(driver.limits.settle.full.requestMs, 0.8 * deadline.timeoutMs),
    };
    const pageTime = deadline.atMost(driver.limits.settle.full.pageMs);
    do {
      if (await this.#showsWhileFetching(() => isNetworkQuiet(driver, limits))) return true;
      if (await this.#shows(pageTime.remainingMs)) return true;
    } while (!isNetworkQuiet(driver, limits) && !deadline.expired);
    return false;
  }

  /** Looks for the option. Typing corrupts some dropdowns, so it is tried last. True if the whole list was searched. */
  async #search(): Promise<boolean> {
    const { driver, frame, value, deadline } = this;
    while (!deadline.expired) {
      if (await this.#showsWhileLoading()) return false;
      const { found, count, grew, isWhole } = await driver.ask(
        frame,
        deadline,
        'scanOptions',
        value,
        deadline.remainingMs,
      );
      if (found) return true;
      if (grew || !isWhole) continue;
      if (this.#beforeTyping !== undefined) return this.#unlessLate();
      if (
        count === 0 &&
        (await driver.ask(frame, deadline, 'awaitAnyOption', Math.min(EMPTY_LIST_MS, deadline.remainingMs / 2)))
      )
        continue;
      if (!(await this.type(false))) return this.#unlessLate();
    }
    if (await this.#shows(0)) return false;
    throw this.#outOfTime();
  }

  async #undo(): Promise<void> {
    const { driver, frame } = this;
    const deadline = this.deadline.renewed().atMost(INTERNAL_INPUT_MS);
    if (this.#beforeTyping !== undefined && (await driver.ask(frame, deadline, 'beginFilter', false, 0)).ready) {
      await this.#enter(this.#beforeTyping, deadline);
    }
    await close(driver, frame, this.deadline.renewed());
  }
}

async function close(driver: Driver, frame: Frame, deadline: Deadline): Promise<void> {
  const expected = 'the dropdown to close';
  const find = async (): Promise<Located> => ({ frame, ...(await driver.ask(frame, deadline, 'closeDropdown')) });
  const located = await clickOn(driver, find, { expected, deadline });
  if (located.open) await pressIn(driver, located, 'Escape', deadline, false);
  while (!(await driver.ask(frame, deadline.renewed(), 'awaitClosed', INTERNAL_INPUT_MS))) {
    if (deadline.expired) throw new PageFailure('not_reachable', { expected, found: 'its list stays open' });
  }
}

/** Makes a multi-select hold exactly `values`. They are chosen first, since some refuse to be left with none. */
export async function selectOnly(driver: Driver, target: Target, values: string[], deadline: Deadline): Promise<void> {
  for (const value of values) await select(driver, target, value, deadline.renewed());
  const expected = `${nameOf(target)} to hold exactly ${JSON.stringify(values)}`;
  const removed: string[] = [];
  for (;;) {
    const progress = { expected, deadline: deadline.renewed() };
    const open = (): Promise<Located> => locate(driver, target, { kind: 'open', value: '', only: values }, progress);
    const { frame, entry, text: left } = await clickOn(driver, open, progress);
    if (entry) return left === undefined ? undefined : noteEdit(driver);
    await settle(driver, driver.limits.settle.full, progress.deadline);
    const ask = (wait: Wait): Promise<Outcome> =>
      driver.ask(frame, progress.deadline, 'waitForUnwanted', values, removed, wait);
    const { point, text = '' } = await clickOn(driver, () => retryInFrame(driver, frame, ask, progress), progress);
    if (!point) return close(driver, frame, deadline.renewed());
    removed.push(text);
    noteEdit(driver);
    await settle(driver, driver.limits.settle.full, deadline.renewed());
  }
}

export async function select(driver: Driver, target: Target, value: string, deadline: Deadline): Promise<void> {
  await choose(driver, target, value, deadline, false);
}

/** With `unlessTypable`, does nothing to a control that takes text, and says so. */
async function choose(
  driver: Driver,
  target: Target,
  value: string,
  deadline: Deadline,
  unlessTypable: boolean,
): Promise<'typable' | undefined> {
  const progress = { expected: `one ${nameOf(target)} to choose "${value}" in`, deadline };
  const find = (): Promise<Located> => locate(driver, target, { kind: 'open', value, unlessTypable }, progress);
  const located = await clickOn(driver, find, progress);
  if (located.entry === 'type') return 'typable';
  if (located.entry) {
    await chooseNatively(driver, located, find, target, deadline);
    return;
  }
  if (!located.point && !located.open) return;
  await new Choice(
    driver,
    located.frame,
    value,
    `the option "${value}" in ${nameOf(target)}`,
    deadline.renewed(),
  ).make();
}

async function chooseNatively(
  driver: Driver,
  first: Located,
  find: () => Promise<Located>,
  target: Target,
  deadline: Deadline,
): Promise<void> {
  const expected = `${nameOf(target)} to keep "${first.text}"`;
  const pending = [first];
  if (first.choice) noteEdit(driver, { field: nameOf(target), ...first.choice, isChoice: true });
  const send = (located: Located): Promise<InputResult> => {
    if (located.entry === 'arrow') return pressIn(driver, located, 'ArrowDown', deadline);
    if (located.box) driver.beginInput('press');
    return resultOfInput(driver, () => driver.ask(located.frame, deadline, 'commitChoice'), false);
  };
  await sendKeys(driver, async () => pending.pop() ?? find(), send, { expected, deadline });
  const proof = deadline.renewed();
  const problem = await driver.ask(first.frame, proof, 'confirmNativeChoice').catch(ignoreNavigation);
  if (problem) throw new PageFailure(problem.code, { ...problem, expected });
}

export async function selectLabel(driver: Driver, target: Target, label: string, deadline: Deadline): Promise<void> {
  const [, key = label, value] = /^(.+?)\s*=\s*(.+)$/s.exec(label) ?? [];
  // A dropdown that is a button has its search field, if any, in its list.
  if (value === undefined && (await choose(driver, target, key, deadline, true)) !== 'typable') return;
  const { frame, text = '' } = await fill(driver, target, key, 'open', deadline);
  const choiceOf = (text: string): Choice =>
    new Choice(driver, frame, text, `the option "${text}" under ${nameOf(target)}`, deadline.renewed());
  await choiceOf(key)
    .afterTyping(text)
    .make(value === undefined);
  if (value === undefined) return;
  await settle(driver, driver.limits.settle.brief, deadline.renewed());
  const second = choiceOf(value);
  if (!(await second.type(true))) {
    throw new PageFailure('not_found', {
      expected: `a field for the value of "${key}" to take the focus`,
      found: 'none did',
    });
  }
  await second.make(false);
}
