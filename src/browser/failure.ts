import type { ErrorCode } from '../core/error-codes.js';
import { SurroundingsError, ToolError } from '../core/errors.js';

/**
 * What a step was doing: finding its target and acting, waiting for its `wait_for`, or waiting for a write's answer.
 */
export type Phase = 'action' | 'wait_for' | 'write';

export interface FailureFacts {
  /** Default: `action`. */
  phase?: Phase;
  /** What the page has in place of the one thing that was asked for: several matches, or a dropdown's options. */
  candidates?: string[];
  expected?: string;
  found: string;
  hint?: string;
  /** The earlier step that is at fault, where that came out late. */
  stepId?: string;
}

/** The page did not do or show what a step asked. */
export class PageFailure extends ToolError {
  constructor(
    code: ErrorCode,
    readonly facts: FailureFacts,
  ) {
    const { expected, found, hint } = facts;
    const lines = [expected ? `expected ${expected}\nfound: ${found}` : found, hint && `try: ${hint}`];
    super(code, lines.filter(Boolean).join('\n'));
  }
}

/** The document went away during a call. The call is made again, where that is safe, on the one that follows. */
export class DocumentGone extends ToolError {
  constructor() {
    super('page_navigated', 'the page navigated away in the middle of the step');
  }
}

/** An address as messages show it: its query and fragment may hold a token. */
export function shownAddress(url: string): string {
  const { origin, pathname } = URL.canParse(url) ? new URL(url) : { origin: 'null', pathname: '' };
  return origin === 'null' ? url.slice(0, 100) : origin + pathname;
}

export function loginRequired(pageUrl: string, baseUrl: string | undefined): SurroundingsError {
  const command = `catwalk login --base-url ${baseUrl ?? 'URL'}`;
  return new SurroundingsError(
    'login_required',
    `login required: the console asks for a login at ${shownAddress(pageUrl)}\ntry: ${command}, or attach to a logged-in Chrome with --cdp`,
  );
}

/** For `.catch`, where a page that has moved on leaves nothing to do. */
export function ignoreNavigation(error: unknown): undefined {
  if (error instanceof DocumentGone) return undefined;
  throw error;
}
