import { TIMER_FIRED, TIMERS_ASKED } from '../activity/timer-events.js';

/**
 * The one script in the page's own world. A save that is debounced, or a field that is reset a moment later, shows
 * nowhere but in the page's timers; knowing them lets the runner wait for exactly that long, and otherwise not at all.
 * It must work on a page that has replaced built-ins, so it takes what it needs first and uses plain loops.
 */

const LONGEST_WATCHED_MS = 3000;
/** A chain of timers that goes on for longer is a poll or an animation, not an answer to the input. */
const LONGEST_CHAIN = 3;
/** A timer that is set again and again with no input in between is a poll. A long one is known sooner, as it costs more. */
const SHORT_MS = 500;
const REPEATS_OF_A_SHORT_POLL = 3;
const INPUT_EVENTS = ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'change', 'blur'];
const ROUTING_EVENTS = ['popstate', 'hashchange'];

const { apply } = Reflect;
const { Event: NativeEvent, Proxy: NativeProxy } = window;
const setNativeTimer = setTimeout.bind(window);
const dispatch = dispatchEvent.bind(window);

const pending: Record<number, { delayMs: number; caused: boolean }> = Object.create(null);
/** By delay: how often it was set unasked since the last input, and whether it is known for a poll's. */
let repeats: Record<number, number> = Object.create(null);
const polls: Record<number, boolean> = Object.create(null);
/** 1 while an input is handled, more in the timers that follow from it, 0 elsewhere. */
let link = 0;
let asked = false;

function forget(id: number): void {
  if (!pending[id]) return;
  delete pending[id];
  if (!asked) return;
  asked = false;
  dispatch(new NativeEvent(TIMER_FIRED));
}

function schedule(native: typeof setTimeout, self: unknown, args: unknown[]): number {
  const handler = args[0];
  const delayMs = typeof args[1] === 'number' || typeof args[1] === 'string' ? +args[1] || 0 : 0;
  if (typeof handler !== 'function' || delayMs > LONGEST_WATCHED_MS) return apply(native, self, args);
  const caused = link > 0 && link <= LONGEST_CHAIN;
  let nextLink = caused ? link + 1 : 0;
  args[0] = function (this: unknown, ...given: unknown[]): unknown {
    const outer = link;
    link = nextLink;
    nextLink = 0;
    try {
      return apply(handler, this, given);
    } finally {
      link = outer;
      forget(id);
    }
  };
  const id: number = apply(native, self, args);
  if (caused || !isPoll(delayMs)) pending[id] = { delayMs, caused };
  return id;
}

function isPoll(delayMs: number): boolean {
  const count = (repeats[delayMs] ?? 0) + 1;
  repeats[delayMs] = count;
  if (delayMs <= SHORT_MS) return count > REPEATS_OF_A_SHORT_POLL;
  polls[delayMs] ||= count > 1;
  return polls[delayMs];
}

/** What the page set by itself before an input is not its answer to that input. */
function dropUncaused(): void {
  repeats = Object.create(null);
  for (const id in pending) if (!pending[+id]?.caused) delete pending[+id];
}

function clear(native: typeof clearTimeout, self: unknown, args: [number]): void {
  apply(native, self, args);
  delete pending[args[0]];
}

window.setTimeout = new NativeProxy(setTimeout, { apply: schedule });
window.setInterval = new NativeProxy(setInterval, { apply: schedule });
window.clearTimeout = new NativeProxy(clearTimeout, { apply: clear });
window.clearInterval = new NativeProxy(clearInterval, { apply: clear });

function endInput(): void {
  link = 0;
}

function beginInput(event: Event): void {
  if (!event.isTrusted || link === 1) return;
  link = 1;
  dropUncaused();
  setNativeTimer(endInput);
}

for (const type of [...INPUT_EVENTS, ...ROUTING_EVENTS]) addEventListener(type, beginInput, true);

addEventListener(TIMERS_ASKED, (event) => {
  const limits = (event as CustomEvent<string>).detail.split(' ');
  for (const id in pending) {
    const timer = pending[+id];
    const limitMs = +(limits[timer?.caused ? 0 : 1] ?? 0);
    if (!timer || limitMs === 0 || timer.delayMs > limitMs) continue;
    asked = true;
    event.preventDefault();
    return;
  }
});
