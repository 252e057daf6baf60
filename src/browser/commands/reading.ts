import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Deadline } from '../../core/deadline.js';
import { messageOf, ToolError } from '../../core/errors.js';
import type { Goal, PageOutline } from '../../injected/protocol.js';
import type { ExpectedText, Target } from '../../workflow/bound-step.js';
import type { SiteProfile } from '../../workflow/site-profile.js';
import { locate } from '../input/locate.js';
import { nameOf } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import { RunState } from '../page/run-state.js';
import { settle } from '../proof/settling.js';
import type { Diagnosis, LoginState } from '../requests.js';
import { namesObject, noteCheck } from './checks.js';

export async function waitFor(driver: Driver, target: Target, deadline: Deadline): Promise<void> {
  const progress = { expected: `${nameOf(target)} to show`, deadline };
  noteCheck(driver, await locate(driver, target, { kind: 'see' }, progress), target);
}

export async function getText(driver: Driver, target: Target, deadline: Deadline): Promise<string> {
  const { text = '' } = await locate(
    driver,
    target,
    { kind: 'read' },
    { expected: `one ${nameOf(target)} to read`, deadline, readsValue: true },
  );
  return driver.masks.noteRead(text);
}

export interface Expectation {
  hidden: boolean;
  text?: ExpectedText;
  value?: string;
}

export async function expect(
  driver: Driver,
  target: Target,
  { hidden, text, value }: Expectation,
  deadline: Deadline,
): Promise<void> {
  const wants = [text && `the text "${text.value}"`, value !== undefined && `the value "${value}"`].filter(Boolean);
  const state = hidden ? 'be gone' : wants.length > 0 ? `have ${wants.join(' and ')}` : 'show';
  const goal: Goal = hidden ? { kind: 'gone' } : { kind: 'expect', text, value };
  const found = await locate(driver, target, goal, { expected: `${nameOf(target)} to ${state}`, deadline });
  // What is gone cannot say since when, so its going is news only if it was the object itself.
  const isObjectGone =
    hidden && (namesObject(driver, target) || target.selector.parts.some(({ kind }) => kind === 'row'));
  noteCheck(driver, isObjectGone ? { age: 'new' } : found, { target, text, value });
}

export async function screenshot(
  driver: Driver,
  path: string | undefined,
  deadline: Deadline,
): Promise<{ path?: string; data?: string }> {
  if (!(await driver.until(() => !driver.tab.frames.main.navigation, deadline))) throw driver.tab.stillLoading();
  const { tab } = driver;
  const { data } = await driver.masks.during(deadline, () =>
    tab.answer(tab.session.send('Page.captureScreenshot', { format: 'png' }), deadline),
  );
  if (path === undefined) return { data };
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, data, 'base64');
  } catch (error) {
    throw new ToolError('output_unwritable', `the screenshot cannot be written: ${messageOf(error)}`);
  }
  return { path };
}

export function diagnose({ run, tab }: Driver, nearby: string[]): Diagnosis {
  return { pageUrl: tab.url, consoleErrors: [...run.consoleErrors], nearby };
}

export async function outlinePage(driver: Driver, awaitsLoad: boolean, deadline: Deadline): Promise<PageOutline> {
  if (awaitsLoad) await settle(driver, driver.limits.settle.loading, deadline);
  return driver.askPage(deadline.renewed(), 'outlinePage');
}

export async function loginState(
  driver: Driver,
  profile: SiteProfile,
  baseUrl: string,
  deadline: Deadline,
): Promise<LoginState> {
  driver.run = new RunState(driver.limits.page, { profile, baseUrl, secrets: [] });
  try {
    const isAtRest = await settle(driver, driver.limits.settle.full, deadline);
    const loginShown = await driver.askPage(deadline.renewed(), 'showsLogin');
    return { url: driver.tab.url, loginShown, settled: isAtRest || !deadline.expired };
  } catch {
    // A person who logs in may pass through pages that are slow or fail, and that is no error.
    deadline.throwIfAborted();
    if (driver.fault) throw driver.fault;
    await driver.until(() => !driver.tab.frames.main.unreachableUrl, deadline);
    return { url: driver.tab.url, loginShown: false, settled: false };
  }
}
