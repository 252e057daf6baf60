import type { Deadline } from '../../core/deadline.js';
import type { Sighted, Survey, SurveyOrder } from '../../injected/bundles/protocol.js';
import type { Mode } from '../../injected/protocol.js';
import type { Target } from '../../selectors/types.js';
import { ignoreNavigation } from '../failure.js';
import { locate } from '../input/locate.js';
import { extraIn } from '../page/bundles.js';
import type { Driver } from '../page/driver.js';
import { searchFrames } from '../page/frame-search.js';
import { settle } from '../proof/settling.js';
import { isShown } from './when.js';

/** What a repair asks of the page. */

const ANYTHING = { kind: 'css', css: '*' } as const;

/** The best matches at this moment, in whichever frames. */
export async function sight(driver: Driver, target: Target, mode: Mode, deadline: Deadline): Promise<Sighted[]> {
  const { best } = await searchFrames(driver, target, mode, deadline);
  const inFrames = best.map(({ frame, query }) =>
    extraIn(driver, frame, 'inspect', deadline).sight(query, mode).catch(ignoreNavigation),
  );
  return (await Promise.all(inFrames)).flatMap((matches) => matches ?? []);
}

/**
 * The matches as soon as the target is there, else once the page has nothing left to do that could bring it.
 * Rejects with `page_busy` if the page does not come to rest.
 */
export async function awaitSight(driver: Driver, target: Target, mode: Mode, deadline: Deadline): Promise<Sighted[]> {
  const isThere = (matches: Sighted[]): boolean =>
    (mode === 'observe' ? matches.length > 0 : matches.length === 1 && !matches[0]?.behindDialog) &&
    !matches[0]?.ignoredContext;
  // A wait goes on for as long as its context names nothing. A row is kept, since the list may have to be read for it.
  const awaited = target.scope?.kind === 'row' ? target : { selector: target.selector };
  const look = () => sight(driver, target, mode, deadline.renewed());
  await locate(driver, awaited, { kind: 'see', orSettled: true }, { expected: target.selector.source, deadline });
  const first = await look();
  if (isThere(first)) return first;
  for (;;) {
    await isShown(driver, awaited, deadline.renewed());
    const matches = await look();
    const timers = { causedMs: 0, otherMs: 0, loadMs: deadline.remainingMs, dueWithinMs: deadline.remainingMs };
    if (isThere(matches) || deadline.expired) return matches;
    if (!(await driver.askPage(deadline.renewed(), 'timersPending', timers))) return look();
    const slice = { ...driver.limits.settle.full, ...timers, pageMs: driver.limits.delayedWriteSliceMs };
    await settle(driver, slice, deadline);
  }
}

export async function survey(driver: Driver, order: SurveyOrder, deadline: Deadline): Promise<Survey> {
  await driver.page(deadline);
  const { within } = order;
  // A selector may lead through frames, so each frame is told only its own part of it.
  const inside = within && { selector: { ...within, parts: [...within.parts, ANYTHING] } };
  const asked = inside
    ? (await searchFrames(driver, inside, 'act', deadline)).best.map(({ frame, query: { selector } }) => {
        const parts = selector.parts.slice(0, -1);
        return { frame, within: parts.length > 0 ? { ...selector, parts } : undefined };
      })
    : driver.tab.frames.all.flatMap((frame) => (frame.world && !frame.navigation ? { frame, within } : []));
  const surveys = await Promise.all(
    asked.map(({ frame, within }) =>
      extraIn(driver, frame, 'inspect', deadline)
        .survey({ ...order, within })
        .catch(ignoreNavigation),
    ),
  );
  const items = surveys.flatMap((each) => each?.items ?? []);
  return { items: driver.masks.secrets.maskDeep(items), showsContext: surveys.some((each) => each?.showsContext) };
}
