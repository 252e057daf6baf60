import { noteAwaited } from './act/awaited.js';
import { followTarget } from './act/click.js';
import { wasDropRefused } from './act/drop.js';
import { disarm, installGuard } from './act/guard.js';
import { expect, gone, read, see } from './act/observe.js';
import { actOn, factsBeforeInput, readyKey, seeToggled, uploadField } from './act/prepare.js';
import { findStoppedSubmit, forgetPress, installSubmitWatch } from './act/submit.js';
import { activity, nextFrame, nextTask, timersPending } from './activity/activity.js';
import { reportDownloads } from './activity/downloads.js';
import {
  checkPage,
  dismissBanners,
  findPageError,
  findSpinner,
  ignoreShownErrors,
  recentWords,
  showsLogin,
  whileBusy,
} from './activity/page-signals.js';
import { cancelWait, NotYet, refresh, watch } from './activity/retry.js';
import { toolkit } from './bundles/toolkit.js';
import { Layers } from './dom/layers.js';
import { isWithin } from './dom/tree.js';
import { adoptFrame, matchInFrame, throughFrame } from './find/frames.js';
import { outlinePage } from './find/outline.js';
import { mayBeStale, requireSettled } from './find/pick.js';
import { findLists, listState, seeListPage } from './lists/lists.js';
import { readyListControl } from './lists/ready-control.js';
import { listsToRead, paint, scrollList, viewList } from './lists/view.js';
import type { Found, Goal, InputResult, PageApi, Query, Wait } from './protocol.js';
import { settings } from './settings.js';
import { focusSegment } from './widgets/dates.js';
import {
  awaitAnyOption,
  awaitClosed,
  awaitOption,
  beginFilter,
  closeDropdown,
  confirmChoice,
  scanOptions,
  waitForOption,
} from './widgets/dropdown.js';
import { pasteInEditor, readEditor } from './widgets/editors.js';
import {
  commitField,
  fieldToEnter,
  findLostValue,
  refocusFilled,
  releaseFields,
  whileFieldsReact,
} from './widgets/kept-values.js';
import { waitForUnwanted } from './widgets/multi-select.js';
import { commitChoice, confirmNativeChoice } from './widgets/native-select.js';

/** The script's entry: what Node can ask of one frame. */

const parsed = new Promise<void>((resolve) => {
  if (document.readyState !== 'loading') resolve();
  // Unlike the ready state, this event also waits for the deferred scripts, which attach the page's handlers.
  document.addEventListener('DOMContentLoaded', () => resolve());
  addEventListener('load', () => resolve());
});
let isParsed = false;
void parsed.then(() => {
  isParsed = true;
});

/** A page with a clock on it never stops changing. */
const RESTLESS_AFTER_MS = 300;

const stillLoading = new NotYet(() => ({ code: 'page_busy', found: 'the page is still loading' }));

/** A banner may be all that keeps the page from showing what is waited for. */
function pastBanners(result: Found | NotYet, wait: Wait): Found | NotYet {
  if (result instanceof NotYet) dismissBanners(undefined, wait);
  return result;
}

function attemptFor(query: Query, goal: Goal, wait: Wait): (layers: Layers) => Found | NotYet {
  if (goal.kind === 'see') return (layers) => pastBanners(see(query, goal, layers, wait), wait);
  if (goal.kind === 'expect') return (layers) => pastBanners(expect(query, goal, layers, wait), wait);
  if (goal.kind === 'toggled') return () => seeToggled(goal.checked, wait);
  if (goal.kind === 'gone') return (layers) => gone(query, goal, layers, wait);
  if (goal.kind === 'read') return (layers) => read(query, layers, wait);
  return actOn(query, goal, wait);
}

function fresh<Args extends unknown[], Result>(ask: (...args: Args) => Result): (...args: Args) => Result {
  return (...args) => {
    refresh();
    return ask(...args);
  };
}

async function afterInput(): Promise<InputResult> {
  const delivery = disarm();
  if (delivery !== 'missed') releaseFields();
  await nextTask();
  refresh();
  return { delivery, problem: findPageError(), stoppedSubmit: findStoppedSubmit() };
}

const api: PageApi = {
  configure(next) {
    const isNewRun = settings.run !== 0 && settings.run !== next.run;
    Object.assign(settings, { consoleOrigin: undefined }, next);
    if (!isNewRun) return;
    refresh();
    ignoreShownErrors();
    forgetPress();
    releaseFields();
  },
  endWait: cancelWait,
  cancel() {
    cancelWait();
    disarm();
  },
  noteFragment() {
    readyKey(undefined, () => true);
    forgetPress();
    releaseFields();
  },
  parsed: (waitMs) =>
    Promise.race([parsed.then(() => true), new Promise<boolean>((late) => setTimeout(late, waitMs, false))]),
  async waitForElement(query, goal, wait) {
    const attempt = attemptFor(query, goal, wait);
    const outcome = await watch(wait, () => (isParsed ? attempt(checkPage()) : stillLoading));
    return { ...outcome, lists: isParsed && settings.watchedRows.length > 0 ? findLists() : undefined };
  },
  followTarget,
  afterInput,
  wasDropRefused,
  beforeKey: (wait) =>
    watch(wait, () => {
      const obstacle = isParsed ? (whileBusy(checkPage(), wait) ?? whileFieldsReact(wait)) : stillLoading;
      if (obstacle) return obstacle;
      if (mayBeStale(document.documentElement)) requireSettled('brief', wait);
      noteAwaited(wait.awaited);
      const facts = factsBeforeInput(wait);
      refocusFilled();
      readyKey(undefined, () => true);
      return facts;
    }),
  beforeEnter: (wait) =>
    watch(wait, () => {
      const field = fieldToEnter();
      readyKey(field, (hit) => isWithin(hit, field));
      return {};
    }),
  focusSegment,
  pasteInEditor,
  readEditor,
  commitField,
  commitChoice() {
    commitChoice();
    return afterInput();
  },
  confirmNativeChoice,
  awaitOption,
  awaitAnyOption,
  waitForOption,
  scanOptions,
  beginFilter,
  confirmChoice,
  closeDropdown,
  awaitClosed,
  waitForUnwanted,
  async quiet(limits, waitMs) {
    if (limits.frame) await nextFrame();
    const restlessAt = performance.now() + RESTLESS_AFTER_MS;
    const outcome = await watch({ waitMs, explain: false }, () => {
      const isStable = performance.now() >= Math.min(activity.changedAt + limits.stillMs, restlessAt);
      return isParsed && isStable && !timersPending(limits) && !findSpinner(new Layers()) ? {} : stillLoading;
    });
    return outcome.status === 'done';
  },
  check: fresh(() => findPageError() ?? findLostValue()),
  stoppedSubmit: fresh(findStoppedSubmit),
  timersPending,
  showsLogin: fresh(showsLogin),
  outlinePage: fresh(outlinePage),
  recentWords: fresh(recentWords),
  listState: fresh(listState),
  listsToRead: fresh(listsToRead),
  viewList: fresh(viewList),
  readyListControl(list, control, text, wait) {
    const attempt = readyListControl(list, control, text);
    return watch(wait, () => {
      dismissBanners(undefined, { ...wait, isInternal: false });
      return attempt(checkPage());
    });
  },
  scrollList: fresh(scrollList),
  paint,
  waitForListPage: (wait) => watch(wait, () => (isParsed ? pastBanners(seeListPage(checkPage()), wait) : stillLoading)),
  extra: (method, ...args) => toolkit.extras[method]?.(...args),
  matchInFrame,
  throughFrame,
  localStorage() {
    if (!/^https?:/.test(origin)) return undefined;
    return { origin, localStorage: Object.entries(localStorage).map(([name, value]) => ({ name, value })) };
  },
};

installGuard();
reportDownloads();
installSubmitWatch();
Object.assign(globalThis, { catwalk: { ...api, toolkit, adoptFrame, uploadField: () => uploadField } });
