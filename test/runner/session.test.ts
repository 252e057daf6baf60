import { writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { loginFile, saveLogin } from '../../src/session/saved-login.js';
import { BrowserSession } from '../../src/session/session.js';
import { tempFolder } from '../support/cli.js';
import { startSmallSite } from '../support/small-site.js';

const loginAs = (value) => ({ cookies: [{ name: 'user', value, domain: '127.0.0.1' }], origins: [] });

function open(options) {
  const session = new BrowserSession({ env: { CATWALK_HOME: tempFolder() }, ...options });
  onTestFinished(() => session.close());
  return session;
}

async function cookieSentBy(browser, site) {
  await browser.execute({ action: 'goto', url: `${site.url}/page` });
  return site.requests.findLast(({ url }) => url === '/page').cookie;
}

test('callers share one browser, and a dead one is replaced once, with the login as it is by then', async () => {
  const site = await startSmallSite();
  const env = { CATWALK_HOME: tempFolder() };
  saveLogin(site.url, loginAs('ann'), env);
  const session = open({ baseUrl: `${site.url}/prefix`, env });
  const [first, same] = await Promise.all([session.browser(), session.browser()]);
  expect(same).toBe(first);
  expect(await cookieSentBy(first, site)).toBe('user=ann');
  expect(await cookieSentBy(await session.newContext(), site)).toBe('user=ann');

  await first.close();
  saveLogin(site.url, loginAs('bob'), env);
  const [second, alsoSecond] = await Promise.all([session.browser(), session.browser()]);
  expect(alsoSecond).toBe(second);
  expect(await cookieSentBy(second, site)).toBe('user=bob');

  await session.close();
  expect(second.isAlive).toBe(false);
  await expect(session.browser()).rejects.toMatchObject({ code: 'session_closed' });
});

test("one caller's abort does not take the browser from another", async () => {
  const session = open({});
  const aborted = session.browser(AbortSignal.abort());
  const patient = session.browser();
  await expect(aborted).rejects.toMatchObject({ code: 'aborted' });
  expect((await patient).isAlive).toBe(true);
});

test('needs no Chrome until it is used, and tries again after a failure', async () => {
  const session = open({ chrome: '/none' });
  const errors = [await session.browser().catch((error) => error), await session.browser().catch((error) => error)];
  expect(errors[0].code).toBe('chrome_not_found');
  expect(errors[1]).not.toBe(errors[0]);
});

test('each origin has a login of its own', () => {
  const origins = ['https://a.test', 'http://a.test', 'https://a.test:8443', 'https://a.test-8443', 'http://[::1]:1'];
  expect(new Set(origins.map((origin) => loginFile(origin, {}))).size).toBe(origins.length);
});

test.each([
  ['cut short', '{"cookies": [{"value": "hunter2', /this is not JSON.*catwalk login --base-url https:\/\/a.test/],
  ['of a later version', '{"version": 2, "cookies": []}', /another version of catwalk/],
])('a login file that is %s is refused', (_name, content, message) => {
  const env = { CATWALK_HOME: tempFolder() };
  writeFileSync(saveLogin('https://a.test', loginAs('ann'), env), content);
  expect(() => new BrowserSession({ baseUrl: 'https://a.test', env })).toThrow(message);
});
