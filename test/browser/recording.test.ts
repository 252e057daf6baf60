import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { tempFolder } from '../support/cli.js';
import { button, click, field, fill, select, servePages, step } from '../support/pages.js';
import { SOON, usePerson } from '../support/recording.js';

const { record, chrome } = usePerson();

const recordOn = async (pages, act) => {
  const site = await servePages(pages);
  return { site, ...(await record(site.url, (page, more) => act(page, { ...more, url: site.url }))) };
};
const press = (key) => ({ action: 'key-press', key });
async function keys(page, ...names) {
  for (const name of names) await page.keyboard.press(name);
}

const DROPDOWN = `<label id="l">Zone</label> <button id="box" role="combobox" aria-labelledby="l" aria-expanded="false">east</button>
  <div id="list" role="listbox" hidden style="position:absolute;background:white">
    <div role="option" id="o0">east</div><div role="option" id="o1">west</div><div role="option" id="o2">north</div></div>
  <script>
    let at = 0;
    const show = (open) => { list.hidden = !open; box.ariaExpanded = open; };
    box.onclick = () => show(list.hidden);
    list.onclick = ({ target }) => { box.textContent = target.textContent; show(false); };
    box.onkeydown = (event) => {
      if (event.key === 'Escape') show(false);
      if (event.key === 'ArrowDown') box.setAttribute('aria-activedescendant', 'o' + ++at);
      if (event.key === 'Enter' && !list.hidden) { event.preventDefault(); $('#o' + at).click(); }
    };
  </script>`;

describe('recording a person', () => {
  it('writes a form as its final values, and keeps a password in the page', async () => {
    const form = `<h1>Pool</h1><form onsubmit="event.preventDefault(); did('saved')">
      <p><label>Name <input></label> <label>Key <input type="password" id="key"></label>
      <p><label>Size <select><option>small<option>large</select></label> <label><input type="checkbox"> TLS</label>
      <p><label><input type="radio" name="p" checked> TCP</label><label><input type="radio" name="p"> UDP</label>
      <label><input type="radio" name="p"> QUIC</label> <button>Save</button></form>
      <div data-catwalk-bar><button>Undo</button></div>`;
    const { written, steps, gestures } = await recordOn(form, async (page) => {
      await page.getByText('Pool').click();
      await page.getByLabel('Name').click();
      await keys(page, 'a', 'x', 'Backspace', 'Tab');
      await page.keyboard.type('hunter2');
      await page.evaluate(() => Object.assign(document.querySelector('#key'), { type: 'text' }));
      await keys(page, '3', 'Tab', 'ArrowDown');
      await page.getByText('TLS').click();
      await keys(page, 'Tab', 'ArrowDown', 'ArrowDown');
      await page.getByText('Undo').click();
      await page.getByText('Save').dispatchEvent('pointerdown');
      await page.getByLabel('Name').click();
      await keys(page, 'End');
      await page.keyboard.insertText('pp');
      await keys(page, 'Enter');
    });
    expect(written).toEqual([
      step('fill', field('Key')),
      select("combobox[name='Size']", 'large'),
      step('check', "checkbox[name='TLS']"),
      step('check', "radio[name='QUIC']"),
      fill(field('Name'), 'app'),
      press('Enter'),
    ]);
    expect(steps[0]).toMatchObject({ label: 'Key', isSecret: true });
    expect(JSON.stringify(gestures)).not.toContain('hunt');
  });

  it('writes a choice by keys as one select, and nothing for a dropdown that was only opened', async () => {
    const { written } = await recordOn(`${DROPDOWN}<button onclick="did('x')">Go</button>`, async (page) => {
      await page.getByRole('combobox').click();
      await keys(page, 'Escape');
      await page.getByText('Go').click();
      await keys(page, 'Shift+Tab', 'Enter', 'ArrowDown', 'ArrowDown', 'Enter');
    });
    expect(written).toEqual([click(button('Go')), select("combobox[name='Zone']", 'north')]);
  });

  it('writes a day that was picked in a calendar as a fill', async () => {
    const calendar = `<label>Due <input id="due" onclick="days.hidden = false"></label>
      <div id="days" hidden style="position:absolute;height:90px"><button>Next month</button>
      <button onclick="due.value = '2031-03-15'; days.hidden = true">15</button></div>`;
    const { written } = await recordOn(calendar, async (page) => {
      await page.getByLabel('Due').click();
      await page.getByText('Next month').click();
      await page.getByText('15').click();
    });
    expect(written).toEqual([fill(field('Due'), '2031-03-15')]);
  });

  it('names a row, and keeps the clicks and keys that did something', async () => {
    const list = `<table><tr><th>Name<th></tr><tr><td>app-2<td><button>Delete</button></tr>
      <tr><td>app<td><button onclick="confirm('Sure?')">Delete</button></tr></table>
      <button onclick="prompt('Name?')">Rename</button> <button ondblclick="say('twice')">Open</button>
      <button aria-haspopup="menu" onclick="menu.showPopover()">More</button>
      <div id="menu" popover role="menu"><button role="menuitem">Copy</button></div>
      <p id="plain">Details</p><p oncontextmenu="event.preventDefault(); say('menu')">Node</p>
      <b onclick="box.showModal()">Edit</b><dialog id="box">Editing</dialog> <button>Twin</button><button>Twin</button>
      <input type="file" id="file" hidden><button onclick="file.click()">Attach</button>
      <script>plain.addEventListener('click', () => say('shown'))</script>`;
    const { written, steps } = await recordOn(list, async (page) => {
      page.on('dialog', (dialog) => (dialog.type() === 'prompt' ? dialog.accept('new') : dialog.dismiss()));
      await page.getByText('Delete').last().click();
      await page.getByText('Rename').click();
      await page.getByText('Open').dblclick();
      await page.getByText('More').click();
      await keys(page, 'Escape', 'Escape');
      await page.getByText('Details').click();
      await page.getByText('Node').click({ button: 'right' });
      await page.getByText('Edit', { exact: true }).click();
      await keys(page, 'Escape');
      await page.getByText('Twin').last().click();
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('Attach').click()]);
      await chooser.setFiles(join(tempFolder({ 'a.pem': 'x' }), 'a.pem'));
    });
    expect(written).toEqual([
      click(`row:has-text('app') >> ${button('Delete')}`, { dialog: 'dismiss' }),
      click(button('Rename'), { dialog: 'accept', value: 'new' }),
      click(button('Open'), { count: 2 }),
      click("text('Details')"),
      click("text('Node')", { button: 'right' }),
      click("text('Edit')"),
      press('Escape'),
      click(`${button('Twin')} >> nth=1`),
      step('upload', button('Attach'), { values: ['a.pem'] }),
    ]);
    expect(steps[0].row).toBe('app');
    expect(steps.filter(({ byPosition }) => byPosition)).toHaveLength(1);
  });

  it('follows frames, tabs and navigation', async () => {
    const pages = {
      '/': '<label>Name <input></label><iframe title="Billing" src="OTHER/frame"></iframe><a href="/two">Two</a>',
      '/frame': '<label>Name <input></label>',
      '/two': `<button onpointerdown="location = '/three'">Leave</button>`,
      '/three':
        '<button onclick="history.back()">Back</button><a href="/four" target="_blank">New</a><button>Stay</button>',
      '/four': '<button>Done</button>',
    };
    const { written, site } = await recordOn(pages, async (page, { stepsSoFar, seen, url }) => {
      await seen('iframe >> textbox');
      await page.frameLocator('iframe').getByLabel('Name').pressSequentially('ab');
      await vi.waitFor(() => expect(stepsSoFar()).toMatchObject([{ value: 'ab' }]), SOON);
      await page.getByText('Two').click();
      await page.getByText('Leave').click();
      await page.getByText('Back').click();
      await page.getByText('Leave').waitFor();
      await page.goto(`${url}/three`);
      const [tab] = await Promise.all([chrome.context.waitForEvent('page'), page.getByText('New').click()]);
      await seen(button('Done'));
      await tab.getByText('Done').click();
      await tab.reload();
      await vi.waitFor(() => expect(stepsSoFar()[7]).toEqual({ action: 'navigate', url: `${url}/four` }), SOON);
      await page.getByText('Stay').click();
    });
    expect(written).toEqual([
      fill(`iframe[title='Billing'] >> ${field('Name')}`, 'ab'),
      click("link:text('Two')"),
      click(button('Leave')),
      click(button('Back')),
      { action: 'navigate', url: `${site.url}/three` },
      click("link:text('New')"),
      click(button('Done')),
      // A run stays in the newest tab, so it goes to the first tab's address there.
      { action: 'navigate', url: `${site.url}/three` },
      click(button('Stay')),
    ]);
  });
});
