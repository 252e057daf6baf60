import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { findChrome } from '../../src/browser/cdp/find-chrome.js';
import { loggedInState, startConsole } from '../support/console.js';

// The console is what the runner is judged on, so its own habits are pinned with another driver.
let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: await findChrome() });
});
afterAll(() => browser?.close());

async function openList(site, kind) {
  const page = await browser.newPage({ storageState: loggedInState(site) });
  onTestFinished(() => page.close());
  await page.goto(site.listUrl(kind));
  await page.getByRole('tab', { name: 'Add' }).waitFor();
  return page;
}

async function openForm(site, kind) {
  const page = await openList(site, kind);
  await page.getByRole('tab', { name: 'Add' }).click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('shop');
  return page;
}

const field = (page, key) => page.locator(`[ves-e2e-test='${key}']`);

async function refusal(page) {
  await page.locator('.save-btn').click();
  return page.locator('.banner').innerText();
}

describe("the practice console's pages", () => {
  it('ignore a click that a script makes up', async () => {
    const page = await openList(await startConsole(), 'app-firewall');
    await page.getByRole('tab').dispatchEvent('click');
    expect(await page.getByRole('dialog').count()).toBe(0);
    await page.getByRole('tab').click();
    expect(await page.getByRole('dialog').getAttribute('aria-modal')).toBe('false');
    expect(await page.getByText('Add App Firewall').count()).toBe(2);
  });

  it('take a value only when its input is left', async () => {
    const page = await openForm(await startConsole(), 'app-firewall');
    await page.getByRole('textbox', { name: 'Description' }).evaluate((box) => {
      box.value = 'never focused';
      for (const type of ['input', 'change']) box.dispatchEvent(new Event(type, { bubbles: true }));
    });
    await page.getByRole('tab', { name: 'JSON' }).click();
    expect(JSON.parse(await page.locator('pre').innerText())).toMatchObject({ name: 'shop', description: '' });
  });

  it('let typing corrupt a fixed choice', async () => {
    const site = await startConsole();
    const page = await openForm(site, 'app-firewall');
    await field(page, 'enforcement_mode').getByRole('listbox').fill('Monitor');
    expect(await page.getByRole('option').count()).toBe(0);
    expect(await refusal(page)).toBe('We found 1 error\nEnforcement Mode has no option "Monitor".');
    expect(site.writes).toEqual([]);
  });

  it('revert a table cell on Enter', async () => {
    const page = await openForm(await startConsole(), 'http-load-balancer');
    await page.getByPlaceholder('Domains').fill('shop.example.com');
    await page.keyboard.press('Enter');
    expect(await page.getByPlaceholder('Domains').inputValue()).toBe('');
  });

  it('count every error of a form, and send nothing', async () => {
    const site = await startConsole();
    expect(await refusal(await openForm(site, 'origin-pool'))).toMatch(/^We found 2 errors\nOrigin Servers.*\nPort/);
    expect(site.writes).toEqual([]);
  });

  it("offer a namespace's own objects in a dropdown, filtered by what is typed", async () => {
    const site = await startConsole();
    site.seedDecoys('app-firewall', 'waf');
    const page = await openForm(site, 'http-load-balancer');
    await field(page, 'waf').getByRole('listbox').click();
    await page.getByRole('option', { name: 'Enable' }).click();
    await field(page, 'app_firewall').getByRole('listbox').fill('/waf');
    await page.getByRole('option').first().waitFor();
    expect(await page.getByRole('option').allInnerTexts()).toEqual(['demo/waf-2', 'demo/waf2']);
  });

  it('add a label by key and then value, and hide advanced fields behind a switch', async () => {
    const site = await startConsole();
    const page = await openForm(site, 'health-check');
    await page.getByText('Add Label').click();
    for (const name of ['env', 'prod']) await page.getByRole('option', { name, exact: true }).click();
    expect(await page.getByLabel('Jitter Percent').first().isVisible()).toBe(false);
    await page.getByRole('switch').click();
    await page.getByRole('spinbutton', { name: 'Jitter Percent' }).fill('10');
    await page.locator('.save-btn').click();
    await page.getByRole('cell', { name: 'shop' }).waitFor();
    expect(site.find('health-check', 'shop')).toMatchObject({ labels: ['env=prod'], jitter_percent: 10 });
  });

  it("page a list, keep a row's actions out of view and show markup as text", async () => {
    const site = await startConsole({ pageSize: 2 });
    for (const name of ['a', 'b', 'c']) site.seed('app-firewall', name, { description: `<b>${name}</b>` });
    const page = await openList(site, 'app-firewall');
    const next = page.locator('volterra-table-pager button').last();
    await next.click();
    expect(await page.getByRole('cell').allInnerTexts()).toEqual(expect.arrayContaining(['c', '<b>c</b>']));
    expect(await next.isDisabled()).toBe(true);
    expect((await field(page, 'row-action-dropdown').boundingBox()).x).toBeGreaterThan(page.viewportSize().width);
  });

  it('go to the login by themselves when the session expires', async () => {
    const site = await startConsole({ login: true, pollMs: 50 });
    const page = await openList(site, 'origin-pool');
    site.expireSessions();
    await page.locator('#kc-form-login').waitFor();
    expect(new URL(page.url()).origin).toBe(site.loginUrl);
  });
});
