// A save that is debounced or waits out an undo delay, or a field that is reset a moment later, shows nowhere but in
// the page's timers. Knowing them lets the runner wait for exactly that long, and otherwise not at all.

import { TIMER_FIRED, TIMER_MARKS, TIMERS_ASKED } from '../../activity/page-events.js';

/** A longer timer is about the session, not about an input. */
const LONGEST_WATCHED_MS = 60_000;
/** A chain of timers that goes on for longer is a poll, an animation or a countdown. */
const LONGEST_CHAIN = 3;
/**
 * A timer that is set again and again with no input in between is a poll. A long one is known sooner, as it costs more.
 */
const SHORT_MS = 500;
const REPEATS_OF_A_SHORT_POLL = 3;
const FIRST_EVENTS = ['pointerdown', 'keydown'];
const LATER_EVENTS = ['pointerup', 'click', 'keyup', 'input', 'change', 'blur', 'popstate', 'hashchange'];

/** Where the code that is running comes from. */
interface Origin {
  /** 1 while an input is handled, more in the timers that follow from it, 0 elsewhere. */
  link: number;
  /** How many inputs there had been when its chain began. */
  input: number;
}

interface Timer extends Origin {
  delayMs: number;
  dueAt: number;
  /** It is an interval that has fired before. */
  isRepeating: boolean;
}

type Caller = (handler: () => unknown, self: unknown, args: unknown[]) => unknown;

const { apply } = Reflect;
const { Event: NativeEvent, Proxy: NativeProxy } = window;
const setNativeTimer = setTimeout.bind(window);
const dispatch = dispatchEvent.bind(window);
const now = performance.now.bind(performance);

const pending: Record<number, Timer> = Object.create(null);
/** By delay: how often it was set unasked since the last input, and whether it is known for a poll's. */
let repeats: Record<number, number> = Object.create(null);
const polls: Record<number, boolean> = Object.create(null);
let inputs = 0;
let running: Origin | undefined;
let asked = false;

/** A function takes the name of its key, which no minifier changes. */
const marked: Record<string, Caller> = {
  [TIMER_MARKS.background]: (handler, self, args) => apply(handler, self, args),
  [TIMER_MARKS['earlier-input']]: (handler, self, args) => apply(handler, self, args),
};

function callerFor({ link, input }: Origin): Caller {
  if (input === inputs) return apply;
  return marked[TIMER_MARKS[link === 0 && input === 0 ? 'background' : 'earlier-input']] ?? apply;
}

const isCaused = ({ link, isRepeating }: Timer): boolean => link > 0 && link <= LONGEST_CHAIN && !isRepeating;

function isPoll(delayMs: number): boolean {
  const count = (repeats[delayMs] ?? 0) + 1;
  repeats[delayMs] = count;
  if (delayMs <= SHORT_MS) return count > REPEATS_OF_A_SHORT_POLL;
  polls[delayMs] ||= count > 1;
  return polls[delayMs];
}

function schedule(native: typeof setTimeout, self: unknown, args: unknown[], isInterval: boolean): number {
  const handler = args[0];
  const delayMs = typeof args[1] === 'number' || typeof args[1] === 'string' ? +args[1] || 0 : 0;
  if (typeof handler !== 'function') return apply(native, self, args);
  const { link, input } = running ?? { link: 0, input: inputs };
  const timer: Timer = { link, input, delayMs, dueAt: now() + delayMs, isRepeating: false };
  args[0] = function (this: unknown, ...given: unknown[]): unknown {
    const outer = running;
    running = { input, link: link === 0 ? 0 : timer.isRepeating ? LONGEST_CHAIN + 1 : link + 1 };
    try {
      return callerFor(timer)(handler as () => unknown, this, given);
    } finally {
      running = outer;
      timer.isRepeating = isInterval;
      if (!isInterval || link === 0) delete pending[id];
      if (asked) {
        asked = false;
        dispatch(new NativeEvent(TIMER_FIRED));
      }
    }
  };
  const id: number = apply(native, self, args);
  if (delayMs <= LONGEST_WATCHED_MS && (link > 0 || !isPoll(delayMs))) pending[id] = timer;
  return id;
}

function clear(native: typeof clearTimeout, self: unknown, args: [number]): void {
  apply(native, self, args);
  delete pending[args[0]];
}

window.setTimeout = new NativeProxy(setTimeout, { apply: (native, self, args) => schedule(native, self, args, false) });
window.setInterval = new NativeProxy(setInterval, {
  apply: (native, self, args) => schedule(native, self, args, true),
});
window.clearTimeout = new NativeProxy(clearTimeout, { apply: clear });
window.clearInterval = new NativeProxy(clearInterval, { apply: clear });

function endInput(): void {
  running = undefined;
}

function beginInput(event: Event, isFirstEvent: boolean): void {
  if (!event.isTrusted || (running?.link === 1 && !isFirstEvent)) return;
  if (isFirstEvent) inputs++;
  running = { link: 1, input: inputs };
  repeats = Object.create(null);
  // What the page set by itself before an input is not its answer to that input.
  for (const id in pending) {
    const timer = pending[+id];
    if (timer && !isCaused(timer) && (timer.link === 0 || timer.input !== inputs)) delete pending[+id];
  }
  setNativeTimer(endInput);
}

for (const type of FIRST_EVENTS) addEventListener(type, (event) => beginInput(event, true), true);
for (const type of LATER_EVENTS) addEventListener(type, (event) => beginInput(event, false), true);

function counts(timer: Timer, causedMs: number, otherMs: number, dueWithinMs: number): boolean {
  // A countdown is a long chain or an interval, so this takes in all that descends from an input.
  if (timer.link > 0 && dueWithinMs > 0 && timer.dueAt - now() <= dueWithinMs) return true;
  if (timer.link > LONGEST_CHAIN || timer.isRepeating) return false;
  const limitMs = timer.link > 0 ? causedMs : otherMs;
  return limitMs > 0 && timer.delayMs <= limitMs;
}

addEventListener(TIMERS_ASKED, (event) => {
  const limits = (event as CustomEvent<string>).detail.split(' ');
  for (const id in pending) {
    const timer = pending[+id];
    if (!timer || !counts(timer, +(limits[0] ?? 0), +(limits[1] ?? 0), +(limits[2] ?? 0))) continue;
    asked = true;
    event.preventDefault();
    return;
  }
});
