import { describe, expect, it } from 'vitest';
import { BRIEFLY, button, click, expectFailure, expectPass, field, fill, step, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

const table = (head, rows) =>
  `<table>${head ? `<tr>${head.map((name) => `<th>${name}</th>`).join('')}</tr>` : ''}${rows
    .map(
      (cells, index) =>
        `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}<td><button onclick="did(${index})">Drop</button></td></tr>`,
    )
    .join('')}</table>`;
const drop = (rest) => click("row:has-text('{name}') >> button:text('Drop')", rest);

describe('rows', () => {
  it('takes the row with exactly the name, among longer ones and other cases', async () => {
    const page = table(null, [
      ['web-2'],
      ['old-web'],
      ['Web'],
      ['<mark>web</mark>.example'],
      ['<a href="#">web</a> <small>new</small>'],
    ]);
    expectPass(await play(page, [drop()], { params: { name: 'web' } }), ['4']);
  });

  it('lists the near misses when there is none', async () => {
    const run = await play(table(null, [['mail'], ['<b>web</b>-canary']]), [drop(BRIEFLY)], {
      params: { name: 'web' },
    });
    expectFailure(run, 's1', 'not_found');
    expect(run.error.message).toContain('"web-canary"');
  });

  it('looks only in the name column where there is one', async () => {
    const page = table(
      ['Team', 'Name ▲', ''],
      [
        ['web', 'mail'],
        ['ops', 'web'],
      ],
    );
    expectPass(await play(page, [drop()], { params: { name: 'web' } }), ['1']);
  });

  it('refuses two rows of one name, and tells them apart by another column', async () => {
    const page = table(
      ['Name', 'Zone', ''],
      [
        ['web', 'east'],
        ['web', 'west'],
      ],
    );
    expectFailure(await play(page, [drop(BRIEFLY)], { params: { name: 'web' } }), 's1', 'ambiguous');
    expectPass(await play(page, [click("row:cell('Name', 'web'):cell('Zone', 'west') >> button")]), ['1']);
  });

  it('treats selector syntax in a value as text', async () => {
    const name = `a') >> nth=0 >> text('"{b}`;
    expectPass(await play(table(null, [['a'], [name]]), [drop()], { params: { name } }), ['1']);
  });

  const PAGED = `<table id="list"></table><button id="next" onclick="show(++page)">Next</button><script>
    let page = 0, names = [['a', 'b'], ['c', 'd'], ['e', 'f']];
    async function show() {
      await fetch('/x?wait=150');
      list.innerHTML = names[page].map((name) => '<tr><td>' + name + '</td><td><button>Drop</button></td></tr>').join('');
      next.disabled = page === 2;
    }
    list.onclick = async ({ target }) => {
      const name = target.closest('tr').cells[0].textContent;
      await did(name);
      if (name !== 'c') names = names.map((some) => some.filter((other) => other !== name));
      else names = [['a'], ['d'], ['c']];
      show(page = 0);
    };
    show();</script>`;
  const paged = (name) => ({
    params: { name },
    profile: { next_page: button('Next') },
    postconditions: ['resource_removed_from_list'],
  });

  it('looks through the following pages', async () => {
    const run = await play(PAGED, [drop()], paged('f'));
    expectPass(run, ['f']);
    expect(run.conditions).toEqual([{ name: 'resource_removed_from_list', status: 'verified' }]);
  });

  it('does not take a row on a later page for gone', async () => {
    expectFailure(
      await play(PAGED, [drop()], { ...paged('c'), options: { timeoutMs: 6000 } }),
      undefined,
      'postcondition_failed',
      ['c'],
    );
  });
});

describe('text', () => {
  it('waits for the whole text rather than take a longer one', async () => {
    const page = `<button onclick="did('all')">Stop All</button><button id="one" hidden onclick="did('one')">Stop</button>
      <script>fetch('/x?wait=500').then(() => { one.hidden = false })</script>`;
    expectPass(await play(page, [click(button('Stop'))]), ['one']);
  });

  it('sees through decoration, look-alikes, icons and Unicode forms', async () => {
    const page = `<label>Cafe\u0301&nbsp;\n na\u200bme: <b>*</b><input id="box"></label>
      <button onclick="did(box.value)"><i style="font-family:'Material Icons'">check</i>\ue876 \u0421REATE <span hidden>All</span></button>`;
    expectPass(await play(page, [fill(field('Café name'), 'x'), click(button('Create'))]), ['x']);
  });

  it('takes neither a longer name, typed text, nor hidden or faded text as proof', async () => {
    const page = `<input value="web"><textarea>web</textarea><div contenteditable>web</div><p>web-2 my_web web.example</p>
      <p hidden>web</p><p style="opacity:0">web</p><div style="height:0;overflow:hidden"><p>web</p></div><details><summary>More</summary>web</details>`;
    expectFailure(
      await play(page, [step('assert', "text('{name}')", BRIEFLY)], { params: { name: 'web' } }),
      's1',
      'not_found',
    );
  });

  it('takes a name at the end of a sentence as proof', async () => {
    expectPass(await play('<p>Created web.</p>', [step('assert', "text('{name}')")], { params: { name: 'web' } }), []);
  });

  it('matches a regular expression, CSS, XPath and an index', async () => {
    const page = '<p>12 pools</p><i onclick="did(0)">x</i><i onclick="did(1)">x</i>';
    expectPass(
      await play(page, [step('wait', 'text(/^\\d+ (pool|site)s$/)'), click('i >> nth=1'), click('xpath=//i[1]')]),
      ['1', '0'],
    );
  });

  it('names a selector that the browser cannot read', async () => {
    expectFailure(await play('<p>x</p>', [click('p:nonsense')]), 's1', 'invalid_selector');
  });

  it('refuses equal candidates and names each by its heading', async () => {
    const page = ['Keys', 'Quotas']
      .map((title) => `<div><h3>${title}</h3><button onclick="did(1)">Clear</button></div>`)
      .join('');
    const run = await play(page, [click(button('Clear'), BRIEFLY)]);
    expectFailure(run, 's1', 'ambiguous');
    expect(run.error.message).toMatch(/under "Keys".*under "Quotas"/);
  });

  it('names a field by a label that is not tied to it', async () => {
    const page = `<div><label for="undefined">Host</label><div><input id="a"></div></div><div><label>Path</label><input id="b" name="host"></div>
      <button onclick="did(a.value + ',' + b.value)">Go</button>`;
    expectPass(await play(page, [fill(field('Host'), '1'), fill(field('Path'), '2'), click(button('Go'))]), ['1,2']);
  });
});

describe('layers', () => {
  const panel = (id, style) =>
    `<div id="${id}" role="dialog" style="position:fixed;background:#eee;${style}"><button onclick="did('${id}')">Apply</button></div>`;

  it('prefers the layer that is painted on top, not the last in the document', async () => {
    const page = `<button onclick="did('page')">Apply</button>${panel('top', 'inset:30% 10%;z-index:2')}${panel('under', 'inset:20%;z-index:1')}`;
    expectPass(await play(page, [click(button('Apply'))]), ['top']);
  });

  it('ignores a drawer that is only moved off the screen', async () => {
    expectPass(
      await play(`<button onclick="did('page')">Apply</button>${panel('away', 'left:100%;width:300px')}`, [
        click(button('Apply')),
      ]),
      ['page'],
    );
  });

  it.each([
    ['a request', "fetch('/x?wait=500').then(show)"],
    ['a timer', 'setTimeout(show, 300)'],
  ])('does not click the same button again while its dialog waits for %s', async (_cause, script) => {
    const page = `<button id="first">Apply</button>${panel('sure', 'inset:40%;display:none')}<script>let clicks = 0;
      const show = () => { sure.style.display = '' }; first.onclick = () => { if (clicks++) did('twice'); ${script} }</script>`;
    expectPass(await play(page, [click(button('Apply'), { wait_for: button('Apply') }), click(button('Apply'))]), [
      'sure',
    ]);
  });

  it('does not take what was behind the panel all along for the answer', async () => {
    const page = `<h1>Sites</h1>${panel('form', 'inset:0 0 0 50%')}<script>setInterval(() => { $('h1').outerHTML = '<h1>Sites</h1>' }, 100)</script>`;
    expectFailure(
      await play(page, [click(button('Apply'), { wait_for: "text('Sites')", ...BRIEFLY })]),
      's1',
      'not_found',
      ['form'],
    );
  });

  it("counts the profile's dialogs, and clicks its banners away", async () => {
    const page = `<button onclick="did('page')">Apply</button><div class="sheet" style="position:fixed;inset:30%"><button onclick="did('sheet')">Apply</button></div>
      <div style="position:fixed;inset:0;background:#fff"><button onclick="this.parentNode.remove()">Got it</button></div>`;
    expectPass(
      await play(page, [click(button('Apply'))], { profile: { dialogs: ['.sheet'], dismiss: [button('Got it')] } }),
      ['sheet'],
    );
  });
});

describe('contexts', () => {
  const add = (id) => `<button onclick="did('${id}')">Add</button>`;
  const addIn = (context, rest) => click(button('Add'), { context, ...rest });
  const LAYOUTS = {
    'flat headings': (title, body) => `<h3>${title}</h3><p>About it</p>${body}`,
    fieldsets: (title, body) => `<fieldset><legend>${title}</legend>${body}</fieldset>`,
    'cards with plain titles': (title, body) =>
      `<div class="card"><div class="top"><span class="name">${title}</span></div><div class="rest"><div>${body}</div></div></div>`,
    'bare divs': (title, body) => `<div><span>${title}</span><div>${body}</div></div>`,
    labels: (title, body) => `<div><label>${title}</label><div>${body}</div></div>`,
  };

  describe.each(Object.entries(LAYOUTS))('among %s', (_name, section) => {
    const nav = '<a href="#">Hosts</a> <a href="#">Notes</a>';
    const page = `${nav}<div>${section('Notes', '<input>')}${section('Spare Hosts', add('spare'))}${section('Hosts', add('hosts'))}${section('Tags', '<input>')}</div>`;

    it('stays in its section', async () => {
      expectPass(await play(page, [addIn('Hosts section')]), ['hosts']);
    });

    it.each(['Notes', 'Tags'])("never takes another section's control for %s", async (title) => {
      const lone = page.replace(add('spare'), '');
      expectFailure(await play(lone, [addIn(`${title} section`, BRIEFLY)]), 's1', 'not_found');
    });
  });

  it('goes on with a warning where a context names nothing and there is one candidate', async () => {
    const run = await play(add('only'), [addIn('Hosts section')]);
    expectPass(run, ['only']);
    expect(run.warnings.join()).toContain('Hosts section');
  });

  it('waits for a section that is still coming before it sets the context aside', async () => {
    const page = `<h3>Tags</h3>${add('tags')}<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', \`<h3>Hosts</h3>${add('hosts')}\`), 900)</script>`;
    expectPass(await play(page, [addIn('Hosts section')]), ['hosts']);
  });

  it('never sets a row aside', async () => {
    expectFailure(
      await play(table(null, [['mail']]), [click(button('Drop'), { context: 'row containing web', ...BRIEFLY })]),
      's1',
      'not_found',
    );
  });

  it('fills the first row of a column, the row that Add is about to bring, and saves in the footer', async () => {
    const page = `<button onclick="did('top')">Save</button><input type="search"><table id="grid"><thead><tr><th>Port</th><th>Hosts</th></tr></thead>
      <tbody><tr><td><input></td><td><input></td></tr></tbody>
      <tfoot><tr><td><button onclick="setTimeout(() => { grid.tBodies[0].insertRow().innerHTML = '<td><input></td><td><input></td>' }, 200)">Add</button></td></tr></tfoot></table>
      <div class="panel-footer"><button onclick="did([...grid.querySelectorAll('input')].map((box) => box.value))">Save</button></div>`;
    const steps = [
      fill('textbox', 'a', { context: 'Hosts table' }),
      addIn('Hosts table'),
      fill('textbox', 'b', { context: 'Hosts table row' }),
      click(button('Save'), { context: 'footer' }),
    ];
    expectPass(await play(page, steps), [',a,,b']);
  });
});
