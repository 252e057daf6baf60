import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { ROOT, runCli, tempFolder } from '../../support/cli.js';
import { appliedWrites, startConsole } from '../../support/console.js';
import { servePages } from '../../support/pages.js';
import { runPlaywright } from '../../support/playwright.js';
import { startSmallSite } from '../../support/small-site.js';
import { DONE, preflight, runSpec, step, verdict } from './script.js';

const CATALOG = ['--catalog', join(ROOT, 'catalog')];
const LISTED = { description: 'The health check is listed', expected: 'shop' };
const read = (cwd, name) => readFileSync(join(cwd, 'tests', name), 'utf8');
const expectPass = ({ code, output, stdout }) => expect(code, output ?? stdout).toBe(0);
const call = (workflow, params) => ({ server: 'browser', tool: 'run_workflow', input: { workflow, params } });

describe('the two generated files', { timeout: 240_000 }, () => {
  it('pass with no model, and fail where the save does nothing or is refused', async () => {
    const site = await startConsole();
    const flags = ['--base-url', site.url, '--timeout', '5000'];
    const closed = { description: 'The form is closed', expected: 'No form' };
    const { code, cwd, stdout } = await runSpec(
      [
        preflight(LISTED, closed),
        step({ action: 'navigate', url: site.listUrl('health-check') }),
        step({ action: 'click', selector: "tab:text('Add Health Check')" }),
        step({ action: 'fill', selector: "textbox[name='Name']", value: 'shop' }),
        step({
          action: 'select',
          selector: 'listbox',
          context: 'Health Check Parameters section',
          value: 'TCP HealthCheck',
        }),
        step({ action: 'click', selector: "button:text('Add Health Check')", context: 'footer' }),
        step({ action: 'assert', selector: "row:has-text('shop')", description: LISTED.description }),
        step({ action: 'assert', selector: "textbox[name='Name']", state: 'hidden', description: closed.description }),
        verdict,
      ],
      flags,
    );
    expect(code, stdout).toBe(0);
    const made = site.find('health-check', 'shop');
    expect(JSON.stringify(made)).toContain('TCP');
    const checks = parse(read(cwd, 'spec.yaml')).steps.filter(({ action }) => action === 'assert');
    expect(checks.map(({ description }) => description)).toEqual([LISTED.description, closed.description]);

    const replays = {
      workflow: () =>
        runCli(['run', 'tests/spec.yaml', ...flags], { cwd }).then((run) => ({ code: run.code, output: run.stdout })),
      script: () => runPlaywright(cwd),
    };
    const script = read(cwd, 'spec.spec.js');
    expect(script).toContain("await page.getByRole('tab', { name: 'Add Health Check', exact: true }).click();");
    expect(script.match(/^import .*/gm)).toEqual([expect.stringContaining("from '@playwright/test'")]);
    expect(script.length).toBeLessThan(6000);
    const missingRow = { workflow: "row:has-text('shop')", script: `Error: ${LISTED.description}` };
    for (const [kind, replay] of Object.entries(replays)) {
      site.reset();
      expectPass(await replay());
      expect(site.find('health-check', 'shop')).toEqual({ ...made, modified: expect.any(String) });
      expect(await replay()).toEqual({ code: 1, output: expect.stringContaining('refused with 409') });

      site.reset();
      site.seedDecoys('health-check', 'shop');
      site.settings.dropWrites = true;
      expect(await replay()).toEqual({ code: 1, output: expect.stringContaining(missingRow[kind]) });
    }
  });

  it('go to the page that a failed step had opened', async () => {
    const site = await startSmallSite();
    const miss = { id: 'miss', action: 'click', selector: '#none', wait_timeout_ms: 50 };
    const { code, cwd, stdout } = await runSpec(
      [
        preflight(),
        step({ action: 'navigate', url: '/pools' }),
        // biome-ignore lint/suspicious/noThenProperty: the format's name for sub-steps
        step({ action: 'navigate', url: '/checks', then: [miss] }),
        step({ action: 'click', selector: "button:text('Save')" }),
        { answer: DONE },
      ],
      ['--base-url', site.url],
    );

    expect(code, stdout).toBe(0);
    expect(parse(read(cwd, 'spec.yaml')).steps.map(({ url }) => url)).toEqual(['/pools', '/checks', undefined]);
    expect(read(cwd, 'spec.spec.js')).toMatch(/\/pools.*\/checks.*Save/s);
  });

  it('name a refused write whose banner shows at once, and take an answer that is never read', async () => {
    const refuse = `const request = new XMLHttpRequest(); request.open('POST', '/put', false); request.send();
      document.body.append('We found 1 error')`;
    let [status, save] = [200, `fetch('/put', { method: 'POST' }).then(() => document.body.append('Saved'))`];
    const site = await servePages({
      '/': (_request, response) =>
        response.writeHead(200, { 'content-type': 'text/html' }).end(`<button onclick="${save}">Save</button>`),
      '/put': (_request, response) => response.writeHead(status, { 'cache-control': 'no-store' }).end('{}'),
    });
    const saved = { description: 'It says so', expected: 'Saved' };
    const { code, cwd, stdout } = await runSpec(
      [
        preflight(saved),
        step({ action: 'navigate', url: site.url }),
        step({ action: 'click', selector: "button:text('Save')" }),
        step({ action: 'assert', selector: "text('Saved')", description: saved.description }),
        verdict,
      ],
      ['--base-url', site.url],
    );
    expect(code, stdout).toBe(0);
    expectPass(await runPlaywright(cwd));

    [status, save] = [409, refuse];
    const named = expect.stringMatching(/POST \/put was refused with 409.*We found 1 error/);
    expect(await runCli(['run', 'tests/spec.yaml', '--base-url', site.url], { cwd })).toMatchObject({
      code: 1,
      stdout: named,
    });
    expect(await runPlaywright(cwd)).toEqual({ code: 1, output: named });

    save = `document.body.append('Saved')`;
    expect(await runPlaywright(cwd)).toEqual({ code: 1, output: expect.stringContaining('POST /put was not sent') });
  });

  it("hold the catalog's workflows that the agent ran, and no secret", async () => {
    const site = await startConsole({ login: true, pageSize: 3 });
    const env = { CATWALK_PARAM_PASSWORD: site.credentials.password, CATWALK_PARAM_CODE: site.credentials.code };
    const prepare = () => {
      site.reset();
      site.seedDecoys('origin-pool', 'shop');
    };
    prepare();
    const { code, cwd, stdout } = await runSpec(
      [
        preflight({ description: 'It is listed', expected: 'shop' }, { description: 'It is gone', expected: 'shop' }),
        call('session/login', {}),
        call('origin-pool/create', { name: 'shop' }),
        call('origin-pool/delete', { name: 'shop' }),
        verdict,
      ],
      [...CATALOG, '--base-url', site.url, '--allow-origin', site.loginUrl],
      { env },
    );
    expect(code, stdout).toBe(0);
    expect(read(cwd, 'spec.yaml') + read(cwd, 'spec.spec.js')).not.toContain(site.credentials.password);

    prepare();
    expectPass(await runCli(['run', 'tests/spec.yaml', ...CATALOG, '--base-url', site.url], { cwd, env }));
    prepare();
    expect((await runPlaywright(cwd)).output).toMatch(/Set CATWALK_PARAM_(PASSWORD|CODE)/);
    expectPass(await runPlaywright(cwd, env));
    expect(appliedWrites(site)).toEqual(['POST origin-pool shop', 'DELETE origin-pool shop']);
  });

  it('do every action alike, in frames too, and keep text as text', async () => {
    const odd = `a'b"c \`\${1 + 1}\` \\ {{name}} </script> */`;
    const inner = `<label>Inner <input oninput="parent.inner = value"></label><button onclick="parent.pressed = true">Press</button>`;
    const site = await startSmallSite(({ url }) => (url === '/inner' ? inner : EVERY_CONTROL));
    const assertion = {
      description: `It says "saved"\n*/ \`\${process.exit(7)}\` {name}`,
      expected: 'Saved\u2028throw 1',
    };
    const cwd = tempFolder({
      'spec.txt': `Go to ${site.url}.`,
      'catalog/workflows/.keep': '',
      'catalog/key.pem': 'key',
    });
    const env = { SITE_PIN: 'pin-4711-x' };
    const { code, stdout } = await runSpec(
      [
        { answer: { title: odd, assertions: [assertion] } },
        step({ action: 'navigate', url: site.url, description: 'Open\nthrow 1' }),
        step({ action: 'extract', selector: '#id', as: 'id' }),
        step({ action: 'fill', selector: "textbox[name='Name']", context: 'Second section', value: `${odd} {id}` }),
        step({ action: 'fill', selector: "textbox[name='PIN']", value: '{SITE_PIN}' }),
        step({ action: 'fill-list', selector: "textbox[name='Tags']", values: ['x y', 'z'] }),
        step({ action: 'select', selector: "listbox[name='Size']", value: 'Large' }),
        step({ action: 'check', selector: "checkbox[name='On']" }),
        step({ action: 'uncheck', selector: "checkbox[name='Off']" }),
        step({ action: 'hover', selector: "text('Row {id}')" }),
        step({ action: 'upload', selector: 'input[type=file]', value: 'key.pem' }),
        step({ action: 'fill', selector: "textbox[name='Inner']", value: 'deep' }),
        step({ action: 'click', selector: "iframe >> button:text('Press')" }),
        step({ action: 'key-press', key: 'Esc' }),
        step({ action: 'scroll', selector: "button:text('Save')" }),
        step({ action: 'screenshot' }),
        step({ action: 'click', selector: "button:text('Save')", dialog: 'accept' }),
        step({ action: 'assert', selector: 'output', expected_text: 'Saved', description: assertion.description }),
        verdict,
      ],
      ['--secret', 'SITE_PIN'],
      { cwd, env },
    );
    expect(code, stdout).toBe(0);
    expect(read(cwd, 'spec.yaml') + read(cwd, 'spec.spec.js')).not.toContain(env.SITE_PIN);

    expectPass(await runCli(['run', 'tests/spec.yaml'], { cwd, env: { CATWALK_PARAM_SITE_PIN: env.SITE_PIN } }));
    expectPass(await runPlaywright(cwd, env));
    const fields = ['', `${odd.replace('{{name}}', '{name}')} n7`, env.SITE_PIN, '', true, false, 'key.pem', 'Large'];
    const saved = { fields, tags: ['x y', 'z'], hovered: true, inner: 'deep', pressed: true, key: 'Escape' };
    expect(site.saved.map((body) => JSON.parse(body))).toEqual([saved, saved, saved]);
  });
});

const EVERY_CONTROL = `<!doctype html><p id="id">n7</p><p onmouseover="hovered = true">Row n7</p>
<section><h2>First</h2><label>Name <input></label></section><section><h2>Second</h2><label>Name <input></label></section>
<label>PIN <input type="password"></label>
<label>Tags <input onkeydown="if (event.key === 'Enter') { tags.push(value); value = ''; }"></label>
<label><input type="checkbox"> On</label><label><input type="checkbox" checked> Off</label><input type="file">
<label>Size <select><option>Small<option>Larger<option>Large</select></label><iframe src="/inner"></iframe>
<p style="margin-top: 2000px"><button>Save all</button><button onclick="confirm('Sure?') && save()">Save</button><output></output>
<script>
  var tags = [], hovered, inner, pressed, key;
  onkeydown = (event) => (key = event.key);
  document.querySelector('iframe').onload = ({ target }) => (target.contentWindow.onkeydown = onkeydown);
  const stateOf = (field) => field.files?.[0].name ?? (field.type === 'checkbox' ? field.checked : field.value);
  async function save() {
    const fields = [...document.querySelectorAll('input, select')].map(stateOf);
    await fetch('/save', { method: 'POST', body: JSON.stringify({ fields, tags, hovered, inner, pressed, key }) });
    document.querySelector('output').textContent = 'Saved';
  }
</script>`;
