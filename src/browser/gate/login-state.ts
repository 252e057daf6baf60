import type { Deadline } from '../../core/deadline.js';
import type { Driver } from '../page/driver.js';
import { readStorage } from '../page/storage.js';
import type { StorageState } from '../page/storage-state.js';

/** The cookies and storage that a check starts from. */
export async function loginOf(driver: Driver, baseUrl: string | undefined, deadline: Deadline): Promise<StorageState> {
  const state = await readStorage(driver, driver.seed, deadline);
  const { chrome, contextId } = driver;
  const hasHistory = contextId === undefined && (!chrome.isOurs || chrome.options.profileDir !== undefined);
  if (!hasHistory || baseUrl === undefined) return state;
  const { origin } = new URL(baseUrl);
  const localStorage = await readLocalStorage(driver, origin, deadline);
  if (localStorage.length === 0) return state;
  return { ...state, origins: [...state.origins.filter((each) => each.origin !== origin), { origin, localStorage }] };
}

/** Local storage can be read only from its own origin. An empty page stands in for the console, which might write. */
async function readLocalStorage({ chrome, tab }: Driver, origin: string, deadline: Deadline) {
  const { session, targetId } = await chrome.newTab();
  session.on('Fetch.requestPaused', ({ requestId }) => {
    const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
    session.tell('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body: '' });
  });
  const read = async (): Promise<StorageState['origins'][number]['localStorage']> => {
    await Promise.all([
      session.send('Network.enable'),
      session.send('Network.setBypassServiceWorker', { bypass: true }),
      session.send('Fetch.enable'),
      session.send('Runtime.runIfWaitingForDebugger'),
    ]);
    await session.send('Page.navigate', { url: `${origin}/` });
    const expression = 'Object.entries(localStorage).map(([name, value]) => ({ name, value }))';
    const { result } = await session.send('Runtime.evaluate', { expression, returnByValue: true });
    return Array.isArray(result.value) ? result.value : [];
  };
  try {
    return await tab.answer(read(), deadline);
  } finally {
    chrome.connection.browser.tell('Target.closeTarget', { targetId });
  }
}
