import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatInspection } from '../../src/browser/capture/control-lines.js';
import { BRIEFLY, button, click, field, fill } from '../support/pages.js';
import { useTabs } from '../support/watching.js';

const { open } = useTabs();

async function inspect(pages, ready = 'body') {
  const opened = await open(pages);
  await opened.run([ready].flat().map((selector) => ({ action: 'wait', selector })));
  const { inspection } = await opened.tab.execute({ action: 'inspect', timeoutMs: 40_000 });
  const lines = formatInspection(inspection);
  return { ...opened, ...inspection, text: lines.join('\n'), steps: parse(lines.join('\n')) };
}

const addresses = (controls) =>
  controls.map(({ selector, context }) => (context ? `${selector} in ${context}` : selector));

test('controls are named by their words, then by section, table or row, and by CSS or a count last', async () => {
  const { controls } = await inspect(`<label>Name <input></label> <button hidden>Hidden</button>
    <section><h2>Origins</h2><button>Add</button></section> <section><h2>Routes</h2><button>Add</button></section>
    <table><tr><th>Domain</th></tr><tr><td><input></td></tr><tr><td><input></td></tr></table>
    <table><tr><th>Name</th><th></th></tr><tr><td><a href="#">app</a></td><td><button>Delete</button></td></tr></table>
    <div><button data-testid="close">×</button> <a href="#">More</a> <a href="#">More</a></div>
    <div style="cursor: pointer"><b>Card</b></div>`);
  expect(addresses(controls)).toEqual([
    "textbox[name='Name']",
    "button:text('Add') in Origins section",
    "button:text('Add') in Routes section",
    'textbox in Domain table',
    'textbox in Domain table row',
    "link:text('app')",
    "row:has-text('app') >> button:text('Delete')",
    "[data-testid='close']",
    "link:text('More') >> nth=0",
    "link:text('More') >> nth=1",
    "text('Card')",
  ]);
});

test('each line, pasted into a workflow, reaches its own control: in frames, in shadow roots, with any text', async () => {
  const save = (id) => `<button onclick="did('${id}')">Save</button>`;
  const { run, site, steps } = await inspect(
    {
      '/': `${save('top')} <button onclick="did('odd')">It's "{name}" >> a\\b # c</button> <div id="host"></div>
        <iframe title="Near" src="/near"></iframe> <iframe title="Far" src="OTHER/far"></iframe>
        <script>$('#host').attachShadow({ mode: 'open' }).innerHTML = \`${save('shadow')}\`</script>`,
      '/near': `<p>Near is here</p>${save('near')}`,
      '/far': `<p>Far is here</p>${save('far')}`,
    },
    ["text('Near is here')", "text('Far is here')"],
  );
  expect((await run(steps)).error).toBeUndefined();
  expect(site.done).toEqual(['top', 'odd', 'shadow', 'near', 'far']);
});

test('the top layer comes first, and state is given but no password', async () => {
  const { controls, text } =
    await inspect(`<button>Behind</button> <div role="dialog" style="position: fixed; inset: 0">
    <label>Port <input value="80" required></label> <label>PIN <input type="password" value="hunter2"></label>
    <label>API token <input value="abc123"></label> <label><input type="checkbox" checked> TLS</label>
    <label>Mode <select><option>Fast<option selected>Safe</select></label> <button disabled>Save</button></div>`);
  expect(controls).toMatchObject([
    { role: 'textbox', name: 'Port', action: 'fill', value: '80', required: true },
    { name: 'PIN', value: '***' },
    { name: 'API token', value: '***' },
    { name: 'TLS', action: 'check', checked: true },
    { action: 'select', value: 'Safe', options: ['Fast', 'Safe'] },
    { name: 'Save', disabled: true },
    { name: 'Behind', behindDialog: true },
  ]);
  expect(text).not.toMatch(/hunter2|abc123/);
  expect(text).toMatch(/# Behind the open dialog:\n- \{ id: behind,/);
});

test("an earlier run's secret is in no value, name or selector", async () => {
  const { run, tab } = await open(
    `<label>Note <input oninput="$('button').textContent = 'Copy ' + value"></label><button></button>`,
  );
  await run([fill(field('Note'), '{token}')], { params: { token: 'zebra-42' } }, { params: { token: {} } });
  await tab.execute({
    action: 'begin_run',
    profile: { busy: [], errors: [], dismiss: [], login: [], dialogs: [], origins: [], reads: [] },
    secrets: [],
  });
  const { inspection } = await tab.execute({ action: 'inspect' });
  expect(inspection.controls).toMatchObject([{ value: '***' }, { name: 'Copy ***' }]);
  expect(JSON.stringify(inspection)).not.toContain('zebra');
});

const ROWS = `<table><tr><th>Name</th><th></th></tr></table> <button>After</button> <script>
  $('tbody').insertAdjacentHTML('beforeend', Array.from({ length: 3000 }, (_, n) =>
    '<tr><td>pool-' + n + '-a</td><td><button>Delete</button></td></tr>').join(''));
</script>`;

test('of 3,000 rows it lists the first few, counts the rest and goes on', async () => {
  const { controls, omitted } = await inspect(ROWS);
  expect(addresses(controls).slice(-2)).toEqual(["row:has-text('pool-4-a') >> button:text('Delete')", button('After')]);
  expect(omitted).toBe(2995);
});

const offered = ({ error }) => addresses(parse(error.message.split('the nearest controls:')[1]));

test('a target that is not found, or not alone, brings the nearest controls', async () => {
  const { run } = await open(`<label>Port <input></label> <label>Host name <input></label> <a href="#">Help</a>
    <section><h2>Origins</h2><button>Add</button></section> <section><h2>Routes</h2><button>Add</button></section>`);
  expect(offered(await run([fill(field('Hostname'), 'x', BRIEFLY)]))).toEqual([field('Host name'), field('Port')]);
  expect(offered(await run([click(button('Add'), BRIEFLY)]))).toEqual([
    "button:text('Add') in Origins section",
    "button:text('Add') in Routes section",
  ]);
});

test('the nearest control may be far down a list', async () => {
  const { tab, run } = await open(ROWS);
  await run([]);
  const selector = {
    source: '',
    parts: [
      { kind: 'row', hasText: { value: 'pool-2718' } },
      { kind: 'role', role: 'button' },
    ],
  };
  const { trial } = await tab.execute({ action: 'try_target', target: { selector }, timeoutMs: 40_000 });
  expect(trial.nearby[0].selector).toBe("row:has-text('pool-2718-a') >> button:text('Delete')");
});
