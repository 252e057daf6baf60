import { Deadline, LATE } from '../../core/deadline.js';
import { loginRequired, PageFailure } from '../failure.js';
import type { Tabs } from '../page/tabs.js';
import { describeOutcome, isForConsole, outageOf } from './outage.js';
import { settle } from './settling.js';
import { CANCELLED, type Exchange, keyOf } from './traffic.js';

/** A step has not passed until the console has accepted the writes that it caused. */

const WORDS_TIMEOUT_MS = 1500;
const BODY_FOLLOWS_MS = 500;
const UNANSWERED_HINT =
  'look in the console before you run it again, since it may have been applied. If it is only a query or a long poll, list it under reads in site.yaml';

const isInFlight = ({ status, isOver }: Exchange): boolean => status === null && !isOver;

function hasGoneWrong({ status, isOver, networkError, type, cause }: Exchange): boolean {
  if (status !== null) return status >= 400;
  // Nobody hears the answer to a beacon, and a search as you type withdraws its own queries.
  return isOver && type !== 'Ping' && !(cause?.kind === 'typing' && networkError === CANCELLED);
}

/** A POST of what a step typed, with no click or key: a search, a check of the name, or a field that saves itself. */
function isOfTyping({ method, search, body = '', cause }: Exchange): boolean {
  const text = cause?.text;
  if (method !== 'POST' || !text) return false;
  const sent = `${search}&${body}`;
  const fields = [...new URLSearchParams(sent).values()];
  return sent.includes(JSON.stringify(text).slice(1, -1)) || fields.some((field) => field.includes(text));
}

/** The fields, of JSON or of a form, that a page renews when it tries a write again. */
const RENEWED =
  /(csrf|xsrf|authenticity|nonce|attempt|retry|timestamp|version|request_?id|\b_?token)\w*("\s*:\s*("[^"]*"|\d+)|=[^&\s]*)/gi;
/** With no body, it is the query that names the object. */
const contentOf = ({ search, body }: Exchange): string => (body || search).replace(RENEWED, '');

function isRepeatOf(write: Exchange, later: Exchange): boolean {
  return keyOf(later) === keyOf(write) && contentOf(later) === contentOf(write);
}

/** Whether it went wrong, and the page has not sent the same one again. */
function isLost(write: Exchange, at: number, writes: Exchange[]): boolean {
  return hasGoneWrong(write) && !writes.slice(at + 1).some((later) => isRepeatOf(write, later));
}

function uncleared({ traffic, run }: Tabs): Exchange[] {
  return traffic.writes.slice(run.clearedWrites);
}

export function findRefusal(driver: Tabs): Exchange | undefined {
  return uncleared(driver)
    .filter(isLost)
    .find((write) => isForConsole(driver, write) && !isOfTyping(write));
}

/** What was typed and refused is a warning while a click or a key may yet save it. With none to follow, it is lost. */
export async function throwIfTypingUnsaved(driver: Tabs, deadline: Deadline): Promise<void> {
  const writes = driver.traffic.writesSinceLastPress.filter(
    (write) => isOfTyping(write) && isForConsole(driver, write),
  );
  const lost = writes.find(isLost);
  if (lost) throw await conclude(driver, lost, deadline);
}

async function wordsOfAnswer({ session, id }: Exchange, deadline: Deadline): Promise<string | undefined> {
  const answer = await deadline.race(session.send('Network.getResponseBody', { requestId: id }));
  const { message, error } = answer === LATE ? { message: undefined, error: undefined } : JSON.parse(answer.body);
  return [message, error, error?.message].find((words) => typeof words === 'string' && words.length < 1000);
}

async function explain(driver: Tabs, write: Exchange, signal: AbortSignal | undefined): Promise<Error> {
  const { status, cause } = write;
  const deadline = new Deadline(WORDS_TIMEOUT_MS, signal);
  const quietly = <T>(work: Promise<T>): Promise<T | undefined> => work.catch(() => undefined);
  if (await quietly(driver.askPage(deadline, 'showsLogin')))
    return loginRequired(driver.tab.url, driver.run.setup.baseUrl);
  const alarm = await quietly(driver.askPage(deadline, 'check'));
  const shown = driver.run.lastAlert ?? (await quietly(driver.askPage(deadline, 'recentWords')));
  const onPage = alarm?.code === 'page_error' ? alarm.found : shown && `the page says "${shown}"`;
  const answered = status === null ? undefined : await quietly(wordsOfAnswer(write, deadline));
  const words = [onPage, answered && !onPage?.includes(answered) && `the answer says "${answered}"`];
  const found = [describeOutcome(write), ...words].filter(Boolean).join('; ');
  const outage = outageOf(write, found);
  if (outage) return outage;
  return new PageFailure(status === null ? 'write_unanswered' : 'write_refused', {
    phase: 'write',
    expected: 'the console to accept what the step sent',
    found,
    hint: status === null ? UNANSWERED_HINT : undefined,
    stepId: cause?.stepId,
  });
}

/** A page that shows its error has given up; any other may be about to try again. */
async function awaitRepeat(driver: Tabs, deadline: Deadline): Promise<void> {
  await settle(driver, driver.limits.settle.loading, deadline);
  if (findRefusal(driver) && !(await driver.askPage(deadline, 'check')))
    await settle(driver, driver.limits.settle.retry, deadline);
}

/** Throws for a refused write, once the page has had its chance to send it again. */
export async function throwIfRefused(driver: Tabs, deadline: Deadline): Promise<void> {
  for (let refusal = findRefusal(driver); refusal; refusal = findRefusal(driver)) {
    const grace = new Deadline(Math.max(deadline.remainingMs, BODY_FOLLOWS_MS), deadline.signal);
    await awaitRepeat(driver, grace).catch(() => grace.throwIfAborted());
    if (driver.fault) throw driver.fault;
    if (findRefusal(driver) === refusal || deadline.expired)
      throw await conclude(driver, findRefusal(driver) ?? refusal, deadline);
  }
}

async function conclude(driver: Tabs, write: Exchange, { signal }: Deadline): Promise<Error> {
  driver.run.clearedWrites = driver.traffic.writes.length;
  return explain(driver, write, signal);
}

/** Waits for the writes in flight, and for those that follow from them. `leaving` waits for other origins' too. */
export async function awaitWrites(driver: Tabs, deadline: Deadline, leaving = false): Promise<void> {
  const counts = (write: Exchange): boolean => leaving || (write.type !== 'Ping' && isForConsole(driver, write));
  const { run, traffic } = driver;
  while (uncleared(driver).some(counts)) {
    const batch = uncleared(driver).filter(counts);
    const count = traffic.writes.length;
    // A page that has shown its wait_for with the answers in hand has reacted to them already.
    const hasReacted = run.waitFor !== undefined && !batch.some(isInFlight);
    await driver.until(() => !batch.some(isInFlight), deadline);
    const unanswered = batch.find((write) => isInFlight(write) && write.type !== 'Ping' && isForConsole(driver, write));
    // One that began just now has not had its time: the page sends them without end.
    if (unanswered && performance.now() - unanswered.startedAt < deadline.timeoutMs / 2) return;
    if (unanswered) throw await conclude(driver, unanswered, deadline);
    if (!hasReacted) await driver.until(() => batch.every(({ isOver }) => isOver), deadline.atMost(BODY_FOLLOWS_MS));
    run.warnings.push(...batch.filter((write) => hasGoneWrong(write) && isOfTyping(write)).map(describeOutcome));
    await throwIfRefused(driver, deadline);
    if (!hasReacted) await settle(driver, driver.limits.settle.answer, deadline);
    run.isUnchecked = true;
    if (traffic.writes.length > count && !deadline.expired) continue;
    const open = traffic.writes.findIndex(
      (write, at) => at >= run.clearedWrites && (at >= count || (!leaving && isInFlight(write))),
    );
    run.clearedWrites = open < 0 ? count : open;
    return;
  }
}
