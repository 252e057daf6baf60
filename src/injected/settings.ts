import type { PageSettings } from './protocol.js';

/** The masks look for secrets before a document's first paint, which is before Node has sent it anything. */
const UNTIL_CONFIGURED: Omit<PageSettings, 'limits'> = {
  profile: { busy: [], errors: [], dismiss: [], login: [], dialogs: [] },
  secrets: [],
  watchedRows: [],
  loginStops: false,
  run: 0,
};

/** Node sends these ahead of its first question to a document, and only its questions use the limits. */
export const settings = { ...UNTIL_CONFIGURED } as PageSettings;
