import { SurroundingsError } from '../../core/errors.js';
import { shownAddress } from '../failure.js';
import type { Tabs } from '../page/tabs.js';
import type { Exchange } from './log.js';

/** Tells a console that is down (exit 3) from a workflow that is wrong (exit 1). */

const UNREACHABLE_ERRORS = /CONNECTION_REFUSED|INTERNET_DISCONNECTED|NAME_NOT_RESOLVED|UNREACHABLE/;

/** The error for a request that found nobody to answer it. */
export function outageOf({ networkError = '' }: Exchange, found: string): SurroundingsError | undefined {
  if (!UNREACHABLE_ERRORS.test(networkError)) return undefined;
  return new SurroundingsError('console_unreachable', `the console cannot be reached: ${found}`);
}

/** A run must neither continue nor pass on Chrome's error page, or on a page that the server answered with 5xx. */
export function throwIfErrorPage({ tab }: Tabs): void {
  const { status = 0, unreachableUrl, navigation } = tab.frames.main;
  if (navigation || (status < 500 && !unreachableUrl)) return;
  const cause = status < 500 ? '' : `: it answered ${status}`;
  throw new SurroundingsError('console_unreachable', `${shownAddress(tab.url)} could not be loaded${cause}`);
}
