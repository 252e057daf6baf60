import type { toolkit } from './toolkit.js';

declare const catwalk: { toolkit: typeof toolkit };

/** The main script, as a later bundle sees it. To import a module that keeps state would make a second copy of it. */
export const engine = catwalk.toolkit;
