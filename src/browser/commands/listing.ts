// Questions about a whole list, asked of a page that has come to rest.

import type { Deadline } from '../../core/deadline.js';
import type { ListIdentity } from '../../injected/lists/identity.js';
import type { ListState } from '../../injected/protocol.js';
import { quoteText } from '../../selectors/quote.js';
import type { LiteralText, Selector, Target } from '../../selectors/types.js';
import { PageFailure } from '../failure.js';
import { locate, retryFor } from '../input/locate.js';
import { findRow, NARROWED, NO_LIST, readRows } from '../lists/reader.js';
import type { Driver } from '../page/driver.js';
import { settle } from '../proof/settling.js';
import type { RowAnswer } from '../requests.js';
import { placeOf } from './viewing.js';

const NOT_LOADED = 'the list did not load';

export function rowSelector(row: LiteralText): Selector {
  return { source: `row:has-text(${quoteText(row.value)})`, parts: [{ kind: 'row', hasText: row }] };
}

/** A request that outlasts the wait is a long poll only if the list is there without it. */
function hasNotLoaded({ traffic }: Driver, { hasRows }: ListState): boolean {
  return !hasRows && (traffic.awaitedSince !== undefined || traffic.failedRead !== undefined);
}

/** For a row that the page, in this state, does not show. An empty list may have taken its table along. */
export async function lookForRow(
  driver: Driver,
  row: LiteralText,
  state: ListState,
  deadline: Deadline,
  only?: ListIdentity,
): Promise<RowAnswer> {
  const unknown = (why: string): RowAnswer => ({ answer: 'unknown', why, searched: '' });
  if (state.covered) return unknown('a dialog lies over the list');
  if (hasNotLoaded(driver, state)) return unknown(NOT_LOADED);
  const found = await findRow(
    driver,
    { selector: rowSelector(row), name: row.value },
    deadline,
    retryFor(driver),
    only,
  );
  if (found.answer !== 'unknown' || found.why !== NO_LIST) return found;
  const isForRow = (text: string): boolean => row.value.toLowerCase().includes(text.trim().toLowerCase());
  if (!state.searches.every(isForRow)) return unknown(NARROWED);
  return only || state.isEmptyList || state.lists.length > 0 ? { answer: 'no', searched: '' } : found;
}

export async function isListed(driver: Driver, row: LiteralText, deadline: Deadline): Promise<RowAnswer> {
  const progress = { expected: `the list to tell of "${row.value}"`, deadline, readsNoLists: true };
  const { isMissing } = await locate(
    driver,
    { selector: rowSelector(row) },
    { kind: 'see', orSettled: true },
    progress,
  );
  if (!isMissing) return { answer: 'yes' };
  return lookForRow(driver, row, await driver.askPage(deadline.renewed(), 'listState'), deadline.renewed());
}

export async function listRows(driver: Driver, deadline: Deadline, target?: Target): Promise<Record<string, string>[]> {
  const place = target && (await placeOf(driver, target, deadline));
  for (;;) {
    const isQuiet = await settle(driver, driver.limits.settle.full, deadline);
    const state = await driver.askPage(deadline.renewed(), 'listState');
    if (isQuiet && !hasNotLoaded(driver, state))
      return state.isEmptyList ? [] : readRows(driver, deadline.renewed(), retryFor(driver), place);
    if (deadline.expired || driver.traffic.failedRead)
      throw new PageFailure('page_busy', { expected: 'a list to read', found: NOT_LOADED });
  }
}
