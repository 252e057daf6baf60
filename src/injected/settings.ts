import type { PageSettings } from './protocol.js';

/** Node sends these ahead of its first question to a document. */
export const settings = { run: 0 } as PageSettings;
