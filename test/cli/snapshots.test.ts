import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findChrome } from '../../src/browser/cdp/find-chrome.js';
import { namesFile } from '../../src/cli/inspect/read-snapshot.js';
import { runCli, tempFolder } from '../support/cli.js';
import { FILL, formWorkflow, OPEN, startSmallSite } from '../support/small-site.js';

const PATIENT = ['--timeout', '40000'];

/** Whatever loads it as it is asks the server for several things. */
const pageOf = (origin) => `<!doctype html><title>Form</title><link rel="stylesheet" href="${origin}/asset">
  <body style="background: url(${origin}/asset)"><img src="${origin}/asset">
  <iframe src="${origin}/asset"></iframe> <object data="${origin}/asset"></object> <video poster="${origin}/asset"></video>
  <section><h2>Pool</h2><label>Name <input></label> <button>Save</button></section>
  <section><h2>Route</h2><button>Save</button></section>`;

test("a failure's snapshot is inspected and shown elsewhere, and asks the console for nothing", async () => {
  const site = await startSmallSite(({ url }) => (url === '/' ? pageOf(site.url) : 'asset'));
  const broken = { id: 'save', action: 'click', selector: 'button:no-such-class' };
  const cwd = tempFolder({ 'form.yaml': formWorkflow([OPEN, FILL, broken]) });
  const files = ['--trace', '--report', 'report.html', '--junit', 'junit.xml', '--screenshot-dir', 'out'];
  const run = await runCli(['run', 'form.yaml', '--base-url', site.url, ...files, ...PATIENT], { cwd });
  expect(run.code).toBe(1);
  expect(run.stdout + run.stderr).toMatch(/^Snapshot: catwalk inspect \S+form-2-save\.snapshot\.html$/m);
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain('[[ATTACHMENT|out/form-2-save.snapshot.html]]');

  const elsewhere = tempFolder();
  copyFileSync(join(cwd, 'out/form-2-save.snapshot.html'), join(elsewhere, 'page.html'));
  copyFileSync(join(cwd, 'report.html'), join(elsewhere, 'report.html'));
  rmSync(join(cwd, 'out'), { recursive: true });
  site.requests.length = 0;

  const inspect = (...flags) => runCli(['inspect', 'page.html', '--json', ...flags, ...PATIENT], { cwd: elsewhere });
  expect((await inspect()).json()).toMatchObject({
    url: `${site.url}/`,
    controls: [{ name: 'Name', value: 'shop' }, { name: 'Save' }, { context: 'Route section' }],
  });
  const tried = await inspect('--try', "button:text('Save')", '--context', 'Route section');
  expect([tried.code, tried.json().count]).toEqual([0, 1]);

  const browser = await chromium.launch({ executablePath: findChrome() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(elsewhere, 'page.html')).href);
  expect([await page.title(), await page.getByLabel('Name').inputValue()]).toEqual(['Form', 'shop']);
  await page.goto(pathToFileURL(join(elsewhere, 'report.html')).href);
  expect(await page.locator('iframe[sandbox=""]').count()).toBe(3);
  await page.locator('.failure .snapshot summary').click();
  await page.locator('.failure iframe').scrollIntoViewIfNeeded();
  expect(await page.frameLocator('.failure iframe').getByLabel('Name').inputValue()).toBe('shop');
  expect(site.requests).toEqual([]);
}, 180_000);

test.each([
  [['gone.snapshot.html'], 'file_not_found', 'gone.snapshot.html'],
  [['plain.html'], 'not_a_snapshot', 'is no snapshot'],
  [['damaged.html'], 'not_a_snapshot', 'damaged snapshot'],
  [['plain.html', '--click', 'button'], 'usage', 'needs a live page'],
])('inspect %j is refused', async (args, code, words) => {
  const cwd = tempFolder({ 'plain.html': '<p>Hi', 'damaged.html': '<p>\n<!--catwalk-snapshot {"version":1}-->' });
  const refused = await runCli(['inspect', ...args, '--json'], { cwd });
  expect([refused.code, refused.json().error]).toMatchObject([2, { code, message: expect.stringContaining(words) }]);
});

test.each([
  ['/pools', false],
  ['/tmp', false],
  ['/pools/index.html', false],
  ['console.example/index.html', false],
  ['/gone/a.snapshot.html', true],
  ['./gone', true],
])('with a base URL, %s names a file: %s', (address, isFile) => {
  expect(namesFile(address, 'https://console.example')).toBe(isFile);
});
