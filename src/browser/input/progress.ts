import type { Deadline } from '../../core/deadline.js';
import type { Found, Problem, Query } from '../../injected/protocol.js';
import { loginRequired, PageFailure, type Phase } from '../failure.js';
import type { Frame } from '../page/frame-tree.js';
import type { Tabs } from '../page/tabs.js';

export interface Located extends Found {
  frame: Frame;
}

/** One wait of a step: what it is for, and how long it may take. */
export interface Progress {
  /** For the message: what the step wanted. */
  expected: string;
  deadline: Deadline;
  phase?: Phase;
  /** What it finds is stored unchecked, so it must not be a placeholder that is about to be replaced. */
  readsValue?: boolean;
  /** It ends with an element that is ready for an input. */
  isInput?: boolean;
  /** The runner's own doing, such as closing a banner, and no step of the workflow. */
  isInternal?: boolean;
  /** Only what is shown counts: no list is read for a missing row. */
  readsNoLists?: boolean;
  /** It succeeds where the row is missing, so a list that cannot be read to its end fails it. */
  provesAbsence?: boolean;
}

export function nameOf({ selector, scope }: Query): string {
  return scope ? `${selector.source} in "${scope.source}"` : selector.source;
}

export function failureOf(driver: Tabs, problem: Problem, { expected, phase }: Partial<Progress> = {}): Error {
  if (problem.code === 'login_required') return loginRequired(driver.tab.url, driver.run.setup.baseUrl);
  return new PageFailure(problem.code, {
    ...problem,
    phase,
    expected: problem.stepId ? 'the value to stay' : expected,
  });
}
