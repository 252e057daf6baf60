import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readSnapshot } from '../../src/cli/inspect/read-snapshot.js';
import { CatalogWorkflowRunner, CdpBrowserTool } from '../../src/runner/public.js';
import { parseSelector } from '../../src/selectors/parse.js';
import { tempFolder } from '../support/cli.js';
import { button, click, field, fill, select, servePages, step, workflowOf } from '../support/pages.js';

const timeoutMs = 30_000;
let browser: CdpBrowserTool;
beforeAll(async () => {
  browser = await CdpBrowserTool.launch();
});
afterAll(() => browser?.close());

async function newTab() {
  const tab = await browser.newContext();
  onTestFinished(() => tab.close());
  return tab;
}

async function play(pages, steps, options = {}, rest = {}) {
  const [site, tab] = [await servePages(pages), await newTab()];
  const settings = { baseUrl: site.url, screenshotDir: tempFolder(), timeoutMs, ...options };
  const result = await new CatalogWorkflowRunner(tab, {}).run(workflowOf(steps, rest), settings);
  return { result, tab, site };
}

async function reopen(path) {
  const tab = await newTab();
  await tab.execute({ action: 'open_snapshot', snapshot: readSnapshot(path), timeoutMs });
  return tab;
}

const controlsOf = async (tab) => (await tab.execute({ action: 'inspect', timeoutMs })).inspection.controls;
const countOf = async (tab, selector) =>
  (await tab.execute({ action: 'try_target', target: { selector: parseSelector(selector) }, timeoutMs })).trial.count;
const css = (text) => (_request, response) => response.writeHead(200, { 'content-type': 'text/css' }).end(text);
/** Fails at once, by a rule. */
const FAILING = click('a:no-such-class');
const inFrame = (index) => step('wait', `iframe >> nth=${index} >> ${button('Framed')}`);

const RICH = {
  '/': `<link rel="stylesheet" href="/own.css"><link rel="stylesheet" href="OTHER/far.css"><style id="empty"></style>
    <style>:not(:defined) { display: none } .menu a { display: none } .menu:hover a { display: inline }</style>
    <label>Name <input value="old"></label> <label>Cleared <input id="cleared" value="old"></label>
    <label>Notes <textarea>old</textarea></label> <label>Kind <select><option selected>A<option>B</select></label>
    <label><input type="checkbox" checked> Was on</label> <label><input type="checkbox" id="mixed"> Mixed</label>
    <div class="menu">More <a href="/more">Under the pointer</a></div> <span onclick="say('x')">Pressable</span>
    ${['own', 'far', 'imported', 'inserted', 'adopted'].map((name) => `<button class="${name}">Hidden ${name}</button>`).join('')}
    <x-card><button>Slotted</button></x-card> <p id="odd"></p>
    <iframe src="/inner"></iframe> <iframe src="OTHER/inner"></iframe>
    <script>
      const sheet = (text) => { const made = new CSSStyleSheet(); made.replaceSync(text); return [made]; };
      $('#empty').sheet.insertRule('.inserted { display: none }');
      document.adoptedStyleSheets = sheet('.adopted { display: none }');
      customElements.define('x-card', class extends HTMLElement {});
      const root = $('x-card').attachShadow({ mode: 'open' });
      root.innerHTML = '<button>Shadowed</button><button class="off">Hidden inside</button><slot></slot>';
      root.adoptedStyleSheets = sheet('.off { display: none }');
      $('#odd').appendChild(document.createElement('div')).innerHTML = '<button>Nested</button>';
      $('#cleared').value = '';
      $('#mixed').indeterminate = true;
    </script>`,
  '/inner': `<button>Framed</button> <input aria-label="Port"><script>$('input').value = location.hostname</script>`,
  '/own.css': css('.own { display: none }'),
  '/far.css': css('@import "deep.css"; .far { display: none }'),
  '/deep.css': css('.imported { display: none }'),
};

test('a snapshot has the same controls, in the same state, as the page on which the step failed', async () => {
  const { result, tab, site } = await play(RICH, [
    inFrame(0),
    inFrame(1),
    fill(field('Name'), 'né <b> & "new" -->'),
    fill(field('Notes'), 'one\ntwo'),
    select("combobox[name='Kind']", 'B'),
    step('uncheck', "checkbox[name='Was on']"),
    step('hover', '.menu'),
    FAILING,
  ]);
  const paths = result.steps.flatMap(({ snapshotPath }) => snapshotPath ?? []);
  expect(paths.map((path) => basename(path))).toEqual(['test-8-s8.snapshot.html']);
  expect(statSync(paths[0]).mode & 0o777).toBe(0o600);
  const live = await controlsOf(tab);
  const names = live.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['Under the pointer', 'Pressable', 'Shadowed', 'Slotted', 'Framed']));
  expect(names.join()).not.toContain('Hidden');
  site.close();

  const copy = await reopen(paths[0]);
  expect(await controlsOf(copy)).toEqual(live);
  for (const selector of ['p > div > button', 'a[href="/more"]']) expect(await countOf(copy, selector)).toBe(1);
});

test('modal dialogs keep their order, a popover stays open, and what was scrolled stays so', async () => {
  const page = `<button>Save</button> <dialog id="top"><button>Save</button><div popover="manual"><a href="#">Tip</a></div>
    <div id="list" style="height: 50px; overflow: auto"><p style="height: 500px">Long</p></div></dialog>
    <dialog id="under"><button>Save</button><button>Lower</button></dialog>
    <script>$('#under').showModal(); $('#top').showModal(); $('[popover]').showPopover(); $('#list').scrollTop = 120</script>`;
  const { result, tab } = await play(page, [step('wait', "link:text('Tip')"), FAILING]);
  const { snapshotPath } = result.steps.at(-1);
  const copy = await reopen(snapshotPath);
  expect(await controlsOf(copy)).toEqual(await controlsOf(tab));
  expect([await countOf(copy, '#top:modal'), await countOf(copy, 'div:popover-open')]).toEqual([1, 1]);
  const again = join(tempFolder(), 'again.snapshot.html');
  await copy.execute({ action: 'snapshot', path: again, timeoutMs });
  expect(readFileSync(again, 'utf8')).toContain('"scroll":{"left":0,"top":120}');
});

test('no secret is written, wherever the page has put it', async () => {
  const pages = {
    '/': `<meta name="csrf-token" content="LEAK-meta"><meta name="other" content="LEAK-any-meta">
      <input type="hidden" name="state" value="LEAK-hidden"><input type="hidden" name="_csrf" value="LEAK-form">
      <a href="/out?t=LEAK-meta&u=LEAK-form&access_token=LEAK-query" data-api-key="LEAK-attribute">Out</a>
      <a href="javascript:go('LEAK-link')" onclick="go('LEAK-handler')" data-props='{"token":"LEAK-json"}'>Go</a>
      <input type="password" aria-label="Old" value="LEAK-password"> <b title="LEAK-password">Kept words</b>
      <label>Client secret <input value="LEAK-labelled"></label> <!-- LEAK-comment -->
      <code id="issued"><i>LEAK-</i>issued</code> <button data-copy="LEAK-issued">Copy</button>
      <label>Key <input id="key"></label> <button id="show">Show</button> <div id="out"></div> <div id="host"></div>
      <iframe src="OTHER/inner"></iframe> <template>LEAK-template</template> <noscript>LEAK-noscript</noscript>
      <script>
        // LEAK-script
        onmessage = () => say('Done');
        $('#show').onclick = () => {
          const { value } = $('#key');
          const encoded = encodeURIComponent(value);
          $('#out').innerHTML = [...value].map((letter) => '<i>' + letter + '</i>').join('\\n') + '<p>' + btoa(value) +
            '</p><img src="/x?k=' + encoded + '"><style>u::after { content: "' + value + '" }</style><textarea></textarea>';
          $('textarea').value = document.title = $('#out').dataset.echo = value;
          $('#host').attachShadow({ mode: 'open' }).append(value);
          history.pushState(null, '', '/keys/' + encoded);
          frames[0].postMessage(value, '*');
        };
      </script>`,
    '/inner': `<button>Framed</button><script>onmessage = ({ data }) => { say(data); parent.postMessage('', '*') }</script>`,
  };
  const key = 'LEAK/é&Zq';
  const steps = [inFrame(0), fill(field('Key'), '{api_key}'), click(button('Show'), { wait_for: "text('Done')" })];
  const { result } = await play(
    pages,
    [...steps, step('extract', '#issued', { as: 'token' })],
    { trace: true, params: { api_key: key } },
    { params: { api_key: {} } },
  );
  expect([result.error, result.warnings]).toEqual([undefined, []]);
  expect(result.steps).toHaveLength(5);
  for (const { snapshotPath } of result.steps) {
    const text = readFileSync(snapshotPath, 'utf8');
    expect(text).toContain('Kept words');
    expect(text).not.toMatch(/<script/);
    expect(text.match(/.{0,60}LEAK.{0,20}/g)).toBeNull();
    expect(text.replace(/<[^>]*>|\s/g, '')).not.toContain('LEAK');
    expect(text).not.toContain(btoa(key));
  }
});

test('a run that passes leaves no snapshot, and one that cannot be written only warns', async () => {
  const screenshotDir = tempFolder();
  const steps = [step('wait', button('Go'))];
  expect((await play('<button>Go</button>', steps, { screenshotDir })).result.status).toBe('pass');
  expect(readdirSync(screenshotDir)).toEqual([]);

  mkdirSync(join(screenshotDir, 'test-1-s1.snapshot.html'));
  const { result } = await play('<button>Go</button>', steps, { screenshotDir, trace: true });
  expect([result.status, result.steps[1].snapshotPath]).toEqual(['pass', undefined]);
  expect(result.warnings).toEqual([expect.stringContaining('no snapshot: the snapshot cannot be written')]);
});
