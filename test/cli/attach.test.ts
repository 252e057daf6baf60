import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli, tempFolder } from '../support/cli.js';
import { FILL, formWorkflow, OPEN, SAVE, startSmallSite } from '../support/small-site.js';
import { startPersonalChrome } from '../support/window.js';

/** A person who is logged in, and halfway through the same form in a tab of their own. */
async function setUp(files) {
  const [site, chrome] = await Promise.all([startSmallSite(), startPersonalChrome()]);
  await chrome.context.addCookies([{ name: 'session', value: 'theirs', url: site.url }]);
  await chrome.tab.goto(site.url);
  await chrome.tab.getByLabel('Name').fill('their draft');
  const cwd = tempFolder(files);
  const catwalk = (...args) => runCli([...args, '--base-url', site.url, '--cdp', chrome.url, '--json'], { cwd });
  const lastCookie = () => site.requests.findLast(({ url }) => url === '/save').cookie;
  async function expectUntouched() {
    await expect.poll(() => chrome.context.pages().length, { timeout: 30_000 }).toBe(1);
    expect(await chrome.tab.getByLabel('Name').inputValue()).toBe('their draft');
    expect(await chrome.context.cookies(site.url)).toMatchObject([{ value: 'theirs' }]);
  }
  return { site, chrome, cwd, catwalk, lastCookie, expectUntouched };
}

test("an attached run has the person's login, and leaves their tab, cookies and browser alone", async () => {
  const cookies = [{ name: 'session', value: 'stored', domain: '127.0.0.1' }];
  const files = { 'w.yaml': formWorkflow(), 'state.json': JSON.stringify({ cookies }) };
  const { site, catwalk, lastCookie, expectUntouched } = await setUp(files);
  await catwalk('run', 'w.yaml');
  expect([site.saved, lastCookie()]).toEqual([['shop'], 'session=theirs']);
  await catwalk('run', 'w.yaml', '--storage-state', 'state.json');
  expect(lastCookie()).toBe('session=stored');
  await expectUntouched();
});

test("a check has the person's login and storage, and their own tab and its frames write as ever", async () => {
  const steps = [
    OPEN,
    { id: 'stay', action: 'wait', selector: "text('theirs released')", wait_timeout_ms: 50_000 },
    FILL,
    SAVE,
  ];
  let isReleased = false;
  const waiting = `<script>setInterval(async () => {
    if ((await (await fetch('/state')).text()) === 'yes') document.querySelector('p').textContent = localStorage.token + ' released';
  }, 100)</script>`;
  const pages = ({ url }) => (url === '/state' ? (isReleased ? 'yes' : 'no') : undefined);
  const form = `<label>Name <input></label><button onclick="fetch('/save', { method: 'POST', body: 'ours' })">Save</button><p></p>`;
  const [site, chrome] = await Promise.all([
    startSmallSite((request) => (request.url === '/' ? form + waiting : pages(request))),
    startPersonalChrome(),
  ]);
  await chrome.context.addCookies([{ name: 'session', value: 'theirs', url: site.url }]);
  await chrome.tab.goto(`${site.url}/own`);
  await chrome.tab.evaluate("localStorage.token = 'theirs'");
  const cwd = tempFolder({ 'w.yaml': formWorkflow(steps) });
  const checking = runCli(['run', 'w.yaml', '--check', '--base-url', site.url, '--cdp', chrome.url, '--json'], { cwd });
  await expect
    .poll(() => site.requests.find(({ url }) => url === '/state')?.cookie, { timeout: 40_000 })
    .toBe('session=theirs');

  await chrome.tab.reload();
  await chrome.tab.evaluate(`(async () => {
    const frame = Object.assign(document.createElement('iframe'), { src: '/own' });
    await new Promise((loaded) => { frame.onload = loaded; document.body.append(frame) });
    await fetch('/save', { method: 'POST', body: 'tab' });
    await frame.contentWindow.eval("fetch('/save', { method: 'POST', body: 'frame' })");
  })()`);
  isReleased = true;
  const { code, json } = await checking;
  expect([code, json().status, site.saved], json().error?.message).toEqual([0, 'checked', ['tab', 'frame']]);
});

test('--from goes on in the tab that a failed run left, and only with the same parameters', async () => {
  const wrong = { ...SAVE, selector: "button:text('Sav')", wait_timeout_ms: 300 };
  const { site, cwd, catwalk, expectUntouched } = await setUp({ 'w.yaml': formWorkflow([OPEN, FILL, wrong]) });
  expect((await catwalk('run', 'w.yaml', '-p', 'name=first')).stderr).toContain('--from save');
  writeFileSync(join(cwd, 'w.yaml'), formWorkflow());
  const refused = await catwalk('run', 'w.yaml', '--from', 'save');
  expect([refused.code, site.saved]).toEqual([2, []]);
  expect(refused.stderr).toContain('name was "first" and is now "shop"');
  const { steps } = (await catwalk('run', 'w.yaml', '-p', 'name=first', '--from', 'save')).json();
  expect([steps.map(({ status }) => status), site.saved]).toEqual([['skipped', 'skipped', 'pass'], ['first']]);
  await expectUntouched();
});

test("a tab's note holds no secret, and one from before notes had parameters is refused", async () => {
  const wrong = { ...SAVE, selector: "button:text('Sav')", wait_timeout_ms: 300 };
  const params = { name: { secret: true } };
  const { site, cwd, catwalk } = await setUp({ 'w.yaml': formWorkflow([OPEN, FILL, wrong], { params }) });
  await catwalk('run', 'w.yaml', '-p', 'name=hunter2');
  const file = join(cwd, '.catwalk/runs/tabs/form.json');
  const { tabId, ...note } = JSON.parse(readFileSync(file, 'utf8'));
  expect(note).toEqual({ version: 2, workflowId: 'form', baseUrl: site.url, params: { name: '***' } });
  writeFileSync(file, JSON.stringify({ version: 1, workflowId: 'form', baseUrl: site.url, tabId }));
  const { code, stderr } = await catwalk('run', 'w.yaml', '-p', 'name=hunter2', '--from', 'save');
  expect([code, stderr]).toEqual([2, expect.stringContaining('did not note its parameters')]);
});

test("--from with no tab left opens the workflow's page anew, and warns", async () => {
  const { site, catwalk, expectUntouched } = await setUp({ 'w.yaml': formWorkflow() });
  const { warnings } = (await catwalk('run', 'w.yaml', '--from', 'fill')).json();
  expect([warnings, site.saved]).toEqual([[expect.stringContaining('no tab')], ['shop']]);
  await expectUntouched();
});

test("a login from the person's browser keeps none of their other sites' cookies", async () => {
  const { chrome, cwd, catwalk, expectUntouched } = await setUp({});
  await chrome.context.addCookies([{ name: 'mail', value: 'private', url: 'https://mail.test' }]);
  const { file } = (await catwalk('login', '--storage-state', 'state.json')).json();
  expect(JSON.parse(readFileSync(file, 'utf8')).cookies).toMatchObject([{ name: 'session' }]);
  const playwright = await chrome.context.browser().newContext({ storageState: join(cwd, 'state.json') });
  expect(await playwright.cookies()).toMatchObject([{ name: 'session', value: 'theirs' }]);
  await expectUntouched();
});
