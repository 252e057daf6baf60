/** The two worlds share nothing but the DOM, so they speak of timers through these events. */
export const TIMERS_ASKED = 'catwalk:timers-asked';
export const TIMER_FIRED = 'catwalk:timer-fired';
