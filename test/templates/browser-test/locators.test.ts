import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ROOT, runCli, tempFolder } from '../../support/cli.js';
import { startConsole } from '../../support/console.js';
import { runPlaywright } from '../../support/playwright.js';
import { startScriptedModel } from '../../support/scripted-model.js';
import { startSmallSite } from '../../support/small-site.js';
import { preflight, runSpec, step, verdict } from './script.js';

const SAVED = { description: 'It says so', expected: 'Saved' };
const CHECK = step({ action: 'assert', selector: "text('Saved')", description: SAVED.description });
const scriptIn = (cwd) => readFileSync(join(cwd, 'tests/spec.spec.js'), 'utf8');

async function expectReplay(cwd) {
  const { code, output } = await runPlaywright(cwd);
  expect(code, `${output}\n${scriptIn(cwd)}`).toBe(0);
}

describe("a generated test's locators", { timeout: 240_000 }, () => {
  it('find in Playwright the very elements that the steps used', async () => {
    const site = await startSmallSite(({ url }) => (url === '/tab' ? SECOND_TAB : LOOK_ALIKES));
    const click = (selector, context?) => step({ action: 'click', selector, context });
    const { code, cwd, stdout, stderr } = await runSpec(
      [
        preflight(SAVED),
        step({ action: 'navigate', url: site.url }),
        step({ action: 'fill', selector: "textbox[name='City']", value: 'Oslo' }),
        step({ action: 'assert', selector: "textbox[name='City']", expected_value: 'Oslo' }),
        step({ action: 'check', selector: "checkbox[name='Agree']" }),
        step({ action: 'select', selector: "listbox[name='Colour']", value: 'Red' }),
        step({ action: 'selectLabel', selector: "textbox[name='Owner']", value: 'ann' }),
        click("button:text('Add')"),
        click("row:has-text('shop') >> button"),
        click("button:text('Remove')", 'dialog'),
        click("button:text('Twin') >> nth=1"),
        click("link:text('More')"),
        click("button:text('Save')"),
        CHECK,
        verdict,
      ],
      ['--base-url', site.url],
    );
    expect(code, stdout).toBe(0);
    expect(stdout + stderr).toContain("finds button:text('Twin') >> nth=1 only by its position");
    expect(stdout + stderr).not.toContain('was not tried');

    await expectReplay(cwd);
    const done = ['city Oslo', 'agree', 'Red', 'ann', 'add', 'edit shop', 'inner remove', 'second twin'];
    expect(site.saved.map((body) => JSON.parse(body))).toEqual([done, done]);
  });

  it('fail where a delete does nothing, though the row is on a later page', async () => {
    const site = await startConsole({ pageSize: 4 });
    const prepare = () => {
      site.reset();
      site.seedDecoys('origin-pool', 'shop');
      for (const name of ['b', 'c', 'shop']) site.seed('origin-pool', name);
    };
    prepare();
    const input = { workflow: 'origin-pool/delete', params: { name: 'shop' } };
    const { code, cwd, stdout } = await runSpec(
      [
        preflight({ description: 'It is gone', expected: 'shop' }),
        { server: 'browser', tool: 'run_workflow', input },
        verdict,
      ],
      ['--catalog', join(ROOT, 'catalog'), '--base-url', site.url],
    );
    expect(code, stdout).toBe(0);

    prepare();
    await expectReplay(cwd);
    expect(site.find('origin-pool', 'shop')).toBeUndefined();
    prepare();
    site.settings.dropWrites = true;
    expect(await runPlaywright(cwd)).toEqual({
      code: 1,
      output: expect.stringContaining('toHaveCount(expected) failed'),
    });
  });

  it("are noted by a user's own node that names the browser skill, as the template's node does", async () => {
    const site = await startSmallSite(() => PLAIN_FORM);
    const graph = `import { executeLiveNode, generateScriptNode, SKILLS, WorkflowGraph } from 'catwalk-runner';
      console.error('skills:', JSON.stringify(executeLiveNode.skills));
      export default new WorkflowGraph()
        .addNode('preflight', { execute: () => (${JSON.stringify(preflight(SAVED).answer)}) })
        .addNode('mine', { skills: [SKILLS.BROWSER], prompt: 'Save it.', outputSchema: executeLiveNode.outputSchema })
        .addNode('generate_script', generateScriptNode)
        .setEntryPoint('preflight').addEdge('preflight', 'mine').addEdge('mine', 'generate_script')
        .addEdge('generate_script', 'END');`;
    const cwd = tempFolder({ 'graph.mjs': graph });
    const save = step({ action: 'click', selector: "button:text('Save')" });
    const { env } = await startScriptedModel([step({ action: 'navigate', url: site.url }), save, CHECK, verdict]);
    const args = ['graph', 'run', 'graph.mjs', '--agent', 'cursor', '--base-url', site.url];
    const { code, stdout, stderr } = await runCli(args, { cwd, env });
    expect(code, stdout + stderr).toBe(0);
    expect(stderr).toContain('skills: ["browser","memory"]');
    expect(stdout + stderr).not.toContain('was not tried');
    expect(readFileSync(join(cwd, 'tests/a-test.spec.js'), 'utf8')).toContain("await expectWrite(page, ['POST /");
  });

  it('are translated from the selectors, with a warning, for a recording that has none', async () => {
    const site = await startSmallSite(() => PLAIN_FORM);
    const steps = [
      { action: 'navigate', url: site.url },
      { action: 'fill', selector: "textbox[name='City']", context: 'Home section', value: 'Oslo' },
      { action: 'click', selector: "button:text('Save')" },
      { action: 'assert', selector: "text('Saved')", description: SAVED.description },
    ].map((each, at) => ({ step: { id: `step-${at}`, ...each }, passed: true, wrote: at === 2, params: [] }));
    const graph = `import { generateScriptNode, WorkflowGraph } from 'catwalk-runner';
      export const Old = new WorkflowGraph()
        .addNode('preflight', { execute({ state }) {
          state.set('browserSteps', ${JSON.stringify(steps)});
          return ${JSON.stringify(preflight(SAVED).answer)};
        } })
        .addNode('generate_script', generateScriptNode)
        .setEntryPoint('preflight').addEdge('preflight', 'generate_script').addEdge('generate_script', 'END');`;
    const cwd = tempFolder({ '.catwalk/graph.js': graph, 'spec.txt': 'Do it.' });
    const { code, stdout, stderr } = await runSpec([], ['--workflow', 'Old'], { cwd });
    expect(code, stdout + stderr).toBe(0);
    expect(stdout + stderr).toContain('was not tried on the page');

    await expectReplay(cwd);
    expect(site.saved).toEqual(['|Oslo']);
  });
});

const LOOK_ALIKES = `<!doctype html><style>.icon::before { content: '+' } [role=option] { cursor: pointer }</style>
<div><label>Street</label><input></div><div><label>City *</label><input onchange="did('city ' + value)"></div>
<label><input type="checkbox" hidden onchange="did('agree')"><span>Agree</span></label>
<div role="combobox" aria-label="Colour" tabindex="0" onclick="offer(this, ['Dark red', 'Red'])">Choose</div>
<input aria-label="Owner" oninput="offer(this, ['anna', 'ann'])">
<p><button class="icon" onclick="did('add')">Add</button><button>Add all</button><button onclick="did('outer')">Remove</button>
<table><tr><th>Name<th>Note<th>
<tr><td>shop-2<td>shop<td><button onclick="did('wrong row')">Edit</button>
<tr><td>shop<td><td><button onclick="did('edit shop'); ask.show()">Edit</button></table>
<dialog id="ask"><button onclick="did('inner remove'); ask.close()">Remove</button></dialog>
<p><button onclick="did('first twin')">Twin</button><button onclick="did('second twin')">Twin</button>
<a href="/tab" target="_blank" rel="opener">More</a>
<script>
  var done = [], did = (what) => done.push(what);
  function offer(control, texts) {
    document.querySelector('ul')?.remove();
    const list = document.body.appendChild(document.createElement('ul'));
    list.role = 'listbox';
    list.innerHTML = texts.map((text) => '<li role="option">' + text).join('');
    list.onclick = ({ target }) => {
      did((control['value' in control ? 'value' : 'textContent'] = target.textContent));
      list.remove();
    };
  }
</script>`;

const saving = (body) =>
  `<button onclick="fetch('/save', { method: 'POST', body: ${body} }).then(() => document.body.append('Saved'))">Save</button>`;

const SECOND_TAB = `<!doctype html>${saving('JSON.stringify(opener.done)')}`;

const PLAIN_FORM = `<!doctype html><section><h2>Work</h2><label>City</label><input id="work"></section>
<section><h2>Home</h2><label>City</label><input id="home"></section>${saving("work.value + '|' + home.value")}`;
