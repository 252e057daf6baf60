import { describe, expect, it } from 'vitest';
import { BRIEFLY, button, click, expectFailure, expectPass, field, fill, step, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

const READ = { operation: 'read' };
const SAVE = click(button('Save'));
const form = (html) => `<form onsubmit="event.preventDefault(); did(new URLSearchParams(new FormData(this)))">
  ${html}<button>Save</button></form>`;
const update = (html, set, before = [], options = {}) =>
  play(form(html), [...before, SAVE], { operation: 'update', options: { set, ...options } });

const PORT = '<p><label>Port <input name="port" value="80"></label>';
const TWINS = ['Front', 'Back']
  .map((side) => `<div><span>${side}</span><div><label>Port <input name="${side}" value="80"></label></div></div>`)
  .join('');
const KINDS = `${PORT}
  <p><label for="m">Mode:</label> <select id="m" name="mode"><option>Slow<option>Fast</select>
  <p><label for="z">Zones</label> <select id="z" name="zone" multiple><option selected>a<option>b<option>c</select>
  <p><label><input type="checkbox" name="tls"> Use TLS</label>
  <fieldset><legend>Size</legend><label><input type="radio" name="size" value="s" checked> Small</label>
    <label><input type="radio" name="size" value="l"> Large</label></fieldset>`;
const SEGMENTS = `<div role="group" aria-label="Expires">
  <span role="spinbutton" aria-valuemax="12" tabindex="0">1</span>/<span role="spinbutton" aria-valuemax="31" tabindex="0">31</span>/<span role="spinbutton" aria-valuemax="9999" tabindex="0">2031</span></div>`;
const EDITOR = `<div id="editor" style="position:relative; font:14px/20px monospace; white-space:pre; width:400px; display:flex"><textarea
  aria-label="Rules" style="position:absolute; width:1px; height:1px; opacity:0"></textarea><div><div>1</div><div>2</div><div>3</div></div><div
  style="flex:1"><div><b>a</b>: 1</div><div><br></div><div>  42</div></div></div>`;

describe('reading by label', () => {
  it.each([
    ['controls', KINDS, { Port: '80', Mode: 'Slow', Zones: 'a', 'Use TLS': 'false', Size: 'Small' }],
    ['twins', TWINS, { 'Front > Port': '80', 'Back > Port': '80' }],
    ['twins with no section', PORT + PORT, { 'Port #1': '80', 'Port #2': '80' }],
    [
      'a definition list',
      '<dl><dt>Hosts<dd>a<dd>b<dt>__proto__<dd>&lt;i></dl>',
      JSON.parse('{"Hosts":"a, b","__proto__":"<i>"}'),
    ],
    [
      'a two-column table',
      '<table><tr><th>Port<td>80 <button>Copy</button><tr><th>State<td>—</table>',
      { Port: '80', State: '' },
    ],
    ['captions with a colon', '<p><b>Port:</b> 80</p><p>Some prose.</p>', { Port: '80' }],
    [
      'repeated pairs',
      '<div><div><b>Port</b><span>80</span></div><div><b>State</b><span>up</span></div></div>',
      { Port: '80', State: 'up' },
    ],
    ['only the top dialog', `${PORT}<dialog open><dl><dt>State<dd>up</dl></dialog>`, { State: 'up' }],
    [
      'no search box, navigation or hidden field',
      `<input type="search" aria-label="Find"><nav>${PORT}</nav><div hidden>${PORT}</div>`,
      {},
    ],
    [
      'no secret',
      '<label>Code <input type="password" value="hunter2"></label><dl><dt>API Token<dd>abc<dt>Secret Name<dd>n</dl>',
      { Code: '***', 'API Token': '***', 'Secret Name': 'n' },
    ],
    ['a date in segments and a code editor', SEGMENTS + EDITOR, { Expires: '2031-01-31', Rules: 'a: 1\n\n  42' }],
    [
      'the lines that an editor has drawn, and marks the rest',
      EDITOR.replace('display:flex', 'display:flex; height:60px; overflow:auto').replace(
        'flex:1',
        'flex:1; height:900px',
      ),
      { Rules: 'a: 1\n\n  42\n…' },
    ],
    [
      'radio buttons whose caption points at the first',
      '<label for="a">Size</label><div><label><input id="a" type="radio" name="s"> S</label><label><input type="radio" name="s" checked> L</label></div>',
      { Size: 'L' },
    ],
    [
      'a label without its asides, and a field that only fends off autofill',
      '<label>Zone <span aria-hidden="true">On</span><input autocomplete="new-password" value="a"></label>',
      { Zone: 'a' },
    ],
    ['a frame', `<iframe srcdoc='${PORT}'></iframe>`, { Port: '80' }],
  ])('a read with no extract gives %s', async (_, html, fields) => {
    const run = await play(html, [], READ);
    expectPass(run, []);
    expect(run.data).toEqual({ fields });
  });

  it('extract and assert read a date in segments and a code editor', async () => {
    const steps = [
      step('assert', field('Expires'), { expected_value: '2031-01-31' }),
      step('assert', field('Rules'), { expected_text: '42' }),
      step('extract', '#editor', { as: 'rules' }),
    ];
    const run = await play(SEGMENTS + EDITOR, steps, READ);
    expectPass(run, []);
    expect(run.outputs).toEqual({ rules: 'a: 1\n\n  42' });
    expect(run.data).toBeUndefined();
  });

  it('a selector picks the list or the part of the page, and secrets are masked', async () => {
    const table = (id) =>
      `<table id="${id}"><thead><tr><th>Name<th>Of<th>Note<tbody><tr><td>x<td>${id}<td>hunter2</table>`;
    const steps = [step('extract', '#b', { rows: true, as: 'pools' }), step('extract', 'dl', { fields: true })];
    const page = `${table('a')}${table('b')}${PORT}<dl><dt>Note<dd>is hunter2</dl>`;
    const run = await play(page, steps, { ...READ, params: { password: 'hunter2' } });
    expect(run.data, run.error?.message).toEqual({
      pools: [{ Name: 'x', Of: 'b', Note: '***' }],
      fields: { Note: 'is ***' },
    });
  });

  it('a view that cannot be read does not fail a read', async () => {
    const run = await play('<p class="spin">Wait', [], {
      ...READ,
      profile: { busy: ['.spin'] },
      options: { timeoutMs: 1500 },
    });
    expectPass(run, []);
    expect(run.warnings.join()).toMatch(/could not be read/);
  });
});

describe('setting by label', () => {
  it('types, chooses and checks as each field needs', async () => {
    const run = await update(KINDS, { port: 81, Mode: 'Fast', Zones: ['b', 'c'], 'Use TLS': 'yes', Size: 'Large' });
    expectPass(run, ['port=81&mode=Fast&zone=b&zone=c&tls=on&size=l']);
    expect(run.set.map(({ label, old, new: now }) => `${label}: ${old} to ${now}`)).toEqual([
      'Port: 80 to 81',
      'Mode: Slow to Fast',
      'Zones: a to b, c',
      'Use TLS: false to true',
      'Size: Small to Large',
    ]);
  });

  it('one value is all that a multi-select then holds', async () => {
    expectPass(await update(KINDS, { Zones: 'b' }), ['port=80&mode=Slow&zone=b&size=s']);
  });

  it('so too where the multi-select does not show its choices', async () => {
    const option = (name, isOn) =>
      `<div role="option" aria-selected="${isOn}" onclick="ariaSelected = ariaSelected !== 'true'">${name}</div>`;
    const page = `<label for="zones">Zones</label>
      <button id="zones" role="combobox" aria-controls="list" aria-expanded="false" onclick="show(list.hidden)">Choose</button>
      <div id="list" role="listbox" aria-multiselectable="true" hidden>${option('north', true)}${option('south', false)}</div>
      <button onclick="did([...list.querySelectorAll('[aria-selected=true]')].map((it) => it.textContent))">Save</button>
      <script>
        const show = (isOpen) => { list.hidden = !isOpen; zones.ariaExpanded = isOpen; };
        addEventListener('keydown', ({ key }) => key === 'Escape' && show(false));
      </script>`;
    expectPass(await play(page, [SAVE], { options: { set: { Zones: 'south' } } }), ['south']);
  });

  it('tells twins apart by their section, and refuses to guess', async () => {
    expectPass(await update(TWINS, { 'Back > Port': 81 }), ['Front=80&Back=81']);
    const run = await update(TWINS, { Port: 81 });
    expectFailure(run, 'set-fields', 'ambiguous');
    expect(run.error.message).toContain('"Front > Port", "Back > Port"');
  });

  it.each([
    [{ Prot: 1 }, 'not_found', /nearest are "Port"/],
    [{ 'Use TLS': 'maybe' }, 'value_refused', /true or false/],
    [{ Size: 'Huge' }, 'option_not_found', /"Small", "Large"/],
    [{ Port: [1, 2] }, 'value_refused', /takes one/],
  ])('fails before the save for %j', async (fields, code, message) => {
    const run = await play(form(KINDS), [{ action: 'set', fields, ...(code === 'not_found' && BRIEFLY) }, SAVE]);
    expectFailure(run, 's1', code);
    expect(run.error.message).toMatch(message);
  });

  it('fails where a later field undoes an earlier one', async () => {
    const page = `${PORT}<label><input type="checkbox" onchange="form.port.value = 443"> TLS</label>`;
    expectFailure(await update(page, { Port: 81, TLS: true }), 'set-fields', 'value_not_kept');
  });

  it('an update whose fields all hold saves nothing, also under strict, but a create saves', async () => {
    const set = { Port: 80, Mode: 'Slow', Zones: ['a'], 'Use TLS': false, Size: 'Small' };
    const run = await update(KINDS, set, [], { strict: true });
    expectPass(run, []);
    expect(run.changed).toBe(false);
    expectPass(await play(form(PORT), [SAVE], { options: { set: { Port: 80 } } }), ['port=80']);
  });

  it.each([
    ['typed', fill(field('Note'), 'x'), 'port=80&note=x'],
    ['clicked', click('[type=checkbox]'), 'port=80&note=&tls=on'],
  ])('it saves all the same what its own steps %s', async (_, own, sent) => {
    const page = `${PORT}<label>Note <input name="note"></label><input type="checkbox" name="tls">`;
    expectPass(await update(page, { Port: 80 }, [own]), [sent]);
  });

  it('what goes into a password field is a secret, whatever its label', async () => {
    const page = `<label>Code <input type="password" name="code" value="old-one" onchange="console.error(value); echo.value = value"></label>
      <label>Echo <input id="echo"></label>`;
    const heard = [];
    const options = { set: { Code: 'hunter2' }, onStepStart: (definition) => heard.push(definition) };
    const { done, ...run } = await play(form(page), [SAVE, { action: 'extract', fields: true }], { options });
    expect(done).toEqual(['code=hunter2']);
    expect(run.set).toMatchObject([{ old: '***', new: '***', changed: true }]);
    expect(run.data.fields).toEqual({ Code: '***', Echo: '***' });
    expect(JSON.stringify([run, heard])).not.toMatch(/hunter2|old-one/);
  });
});
