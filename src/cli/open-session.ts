import { type Log, openLog } from '../core/log.js';
import { checkOutputFolder } from '../files/output-path.js';
import { BrowserSession } from '../session/session.js';
import type { Settings } from './settings.js';

export interface OpenedSession {
  session: BrowserSession;
  log: Log;
}

/** What `BROWSER_FLAGS` and the base URL ask for. No browser starts until the session is used. */
export async function openSession(settings: Settings, tabId?: string): Promise<OpenedSession> {
  const { baseUrl, headed, cdp, profile, storageState, chrome, insecure } = settings;
  const log = await openLog(settings.logLevel);
  const session = new BrowserSession({ baseUrl, headed, cdp, tabId, profile, storageState, chrome, insecure, log });
  if (profile !== undefined) checkOutputFolder(profile, '--profile');
  return { session, log };
}
