import { describe, expect, it, onTestFinished } from 'vitest';
import { CdpBrowserTool } from '../../src/runner/public.js';
import { literal } from '../../src/selectors/text-match.js';
import { button, click, expectFailure, expectPass, servePages, step, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

/** `draw` is the page's own. With `keeps`, the console takes the delete and moves the row to the list's end. */
const list = (html, script, { count = 9, keeps = false } = {}) => `${html}<script>
  let names = Array.from({ length: ${count} }, (_, at) => 'pool-' + at), page = 0;
  const row = (name) => '<tr style="height:30px"><td>' + name + '<td>up<td><button data-name="' + name + '">Drop</button>';
  addEventListener('click', async ({ target: { dataset: { name } } }) => {
    if (!name) return;
    await did(name);
    names = [...names.filter((other) => other !== name), ...(${keeps} ? [name] : [])];
    draw();
  });
  ${script}
  draw();</script>`;
const TABLE = '<table><thead><tr><th>Name<th>State<th></thead><tbody id="rows"></tbody></table>';

const paged = (pager, options, before = '') =>
  list(
    `${before}${TABLE}<div id="pager"></div>`,
    `const go = async (to) => { await fetch('/page?n=' + to); page = to; draw(); };
    const to = (words, at, more = '') => '<button ' + more + (at < 0 || at >= pages ? ' disabled' : '') + ' onclick="go(' + at + ')">' + words + '</button>';
    let pages, narrow = () => true;
    function draw() {
      const shown = names.filter((name) => narrow(name));
      pages = Math.ceil(shown.length / 3);
      rows.innerHTML = shown.slice(page * 3, page * 3 + 3).map(row).join('');
      pager.innerHTML = ${pager};
    }`,
    options,
  );
const NAMELESS = `'<span>Page ' + (page + 1) + ' of ' + pages + '</span>' + to('', page - 1, 'style="height:20px"') + to('', page + 1, 'style="height:20px"')`;
const PAGERS = {
  'two nameless buttons': NAMELESS,
  'named arrows': `to('‹', page - 1, 'aria-label="Go to previous page"') + to('›', page + 1, 'aria-label="Go to next page"')`,
  'Previous and Next': `to('Previous', page - 1) + to('Next', page + 1)`,
  'numbers alone': `Array.from({ length: pages }, (_, at) => to(at + 1, at, at === page ? 'aria-current="page"' : '')).join('')`,
};

const growing = (html, asks, options) =>
  list(
    html,
    `let loaded = 10, isLoading = false;
    async function more() {
      if (isLoading || loaded >= names.length) return;
      isLoading = true;
      await fetch('/more?wait=100');
      [loaded, isLoading] = [loaded + 10, false];
      draw();
    }
    function draw() {
      rows.innerHTML = names.slice(0, loaded).map(row).join('');
      if (window.ask) ask.hidden = loaded >= names.length;
    }
    ${asks}`,
    { count: 55, ...options },
  );
const LONG_LISTS = {
  'a button for more': (options) =>
    growing(`${TABLE}<button id="ask" onclick="more()">Load more</button>`, '', options),
  'an endless list': (options) =>
    growing(
      `<div style="height:200px;overflow:auto">${TABLE}<p id="end">&nbsp;</p></div>`,
      'new IntersectionObserver((seen) => seen.at(-1).isIntersecting && setTimeout(more, 100)).observe(end);',
      options,
    ),
  'a virtual list': (options) =>
    list(
      `<div id="view" style="height:200px;overflow:auto;overflow-anchor:none" onscroll="draw()"><div id="track" style="box-sizing:border-box">${TABLE}</div></div>`,
      `function draw() {
        const first = Math.floor(view.scrollTop / 32);
        Object.assign(track.style, { height: names.length * 32 + 40 + 'px', paddingTop: first * 32 + 'px' });
        rows.innerHTML = names.slice(first, first + 9).map(row).join('');
      }`,
      { count: 55, ...options },
    ),
};

const drop = (rest) => click("row:has-text('{name}') >> button:text('Drop')", rest);
const removal = (name, rest) => ({
  params: { name },
  operation: 'delete',
  postconditions: ['resource_removed_from_list'],
  ...rest,
});
function expectRemoved(run, name) {
  expectPass(run, [name]);
  expect(run.conditions.map(({ status }) => status)).toEqual(['verified']);
}

describe('a pager', () => {
  it.each(Object.entries(PAGERS))('is known by %s', async (_kind, pager) => {
    expectRemoved(await play(paged(pager), [drop()], removal('pool-7')), 'pool-7');
  });

  it('is turned back for a row on an earlier page', async () => {
    const steps = [drop(), click("row:has-text('pool-1') >> button:text('Drop')")];
    expectPass(await play(paged(NAMELESS), steps, { params: { name: 'pool-7' } }), ['pool-7', 'pool-1']);
  });

  it("is not a wizard's Next button", async () => {
    const page = paged(`'<button onclick="did(1)">Next</button>'`);
    const run = await play(page, [], { params: { name: 'pool-7' }, preconditions: ['resource_exists: {name}'] });
    expectPass(run, []);
    expect(run.conditions).toMatchObject([{ status: 'unchecked', reason: expect.stringContaining('next_page') }]);
  });

  it('shows the name that a wait_for asks for after a write', async () => {
    const add = `<button onclick="did('add').then(() => { names.push('shop'); draw(); })">Add</button>`;
    const steps = [click(button('Add'), { wait_for: "text('{name}')" })];
    expectPass(await play(paged(NAMELESS, { count: 7 }, add), steps, { params: { name: 'shop' } }), ['add']);
  });

  it('is counted in the message for a missing row', async () => {
    const run = await play(paged(NAMELESS), [], {
      params: { name: 'shop' },
      preconditions: ['resource_exists: {name}'],
    });
    expect(run.error).toMatchObject({
      code: 'precondition_failed',
      message: expect.stringContaining('Read 9 rows on 3 pages'),
    });
  });
});

describe.each(Object.entries(LONG_LISTS))('%s', (_kind, pageOf) => {
  it('is read to the row, and then to its end', async () => {
    expectRemoved(await play(pageOf(), [drop()], removal('pool-33')), 'pool-33');
  });

  it('is not taken to lack a row at its far end', async () => {
    const steps = [drop({ wait_timeout_ms: 20_000 })];
    const run = await play(pageOf({ keeps: true }), steps, removal('pool-1', { options: { timeoutMs: 4000 } }));
    expect(run.done).toEqual(['pool-1']);
    expect(run.conditions[0].status).not.toBe('verified');
  });
});

describe('a search box', () => {
  const box = (test) => `<input type="search" oninput="narrow = (name) => ${test}; page = 0; draw()">`;
  const BY_NAME = box('name.includes(this.value)');

  it("of the list is used, and the site's is not", async () => {
    const before = `<header><input type="search" oninput="did('site')"></header>${BY_NAME}`;
    expectRemoved(await play(paged("''", { count: 500 }, before), [drop()], removal('pool-499')), 'pool-499');
  });

  it('refutes a precondition, and says what was searched', async () => {
    const rest = { params: { name: 'shop' }, preconditions: ['resource_exists: {name}'] };
    const run = await play(paged(NAMELESS, { count: 500 }, BY_NAME), [], rest);
    expect(run.error).toMatchObject({
      code: 'precondition_failed',
      message: expect.stringContaining('Searched the list for "shop"'),
    });
  });

  it('sends queries that are no writes of a step', async () => {
    const search = BY_NAME.replace('draw()', "draw(); fetch('/query', { method: 'POST', body: this.value })");
    const steps = [click(button('Note')), step('assert', "row:has-text('{name}')")];
    const page = paged(NAMELESS, {}, `${search}<button>Note</button>`);
    const run = await play(page, steps, { params: { name: 'pool-7' }, operation: 'read' });
    expectPass(run, []);
    expect(run.writes).toEqual([]);
  });

  it('is not believed where it searches another column', async () => {
    const page = paged(NAMELESS, {}, box("'up'.includes(this.value)"));
    expectRemoved(await play(page, [drop()], removal('pool-7')), 'pool-7');
  });
});

describe('the profile', () => {
  it('names rows that are cards', async () => {
    const page = list(
      '<div id="rows"></div>',
      `function draw() {
        rows.innerHTML = names.map((name) => '<div class="card"><h3>' + name + '</h3><button data-name="' + name + '">Drop</button></div>').join('');
      }`,
    );
    expectRemoved(await play(page, [drop()], removal('pool-4', { profile: { rows: '.card' } })), 'pool-4');
  });

  const namesakes = (...spaces) =>
    `<table><tr><th>Name<th>Space<th></tr>${spaces
      .map(
        (space) =>
          `<tr><td>shop<td>${space}<td><button onclick="did('${space}').then(() => this.closest('tr').remove())">Drop</button>`,
      )
      .join('')}</table>`;
  const inSpace = { params: { name: 'shop', space: 'demo' }, profile: { row_match: { Space: '{space}' } } };
  const open = { action: 'navigate', url: '/?space={space}' };

  it('tells namesakes apart by row_match', async () => {
    expectRemoved(await play(namesakes('shared', 'demo'), [open, drop()], removal('shop', inSpace)), 'demo');
  });

  it('keeps a step off a namesake', async () => {
    const run = await play(namesakes('shared'), [open, drop({ wait_timeout_ms: 1200 })], inSpace);
    expectFailure(run, 's2', 'not_found');
    expect(run.error.message).toContain('not "demo" under Space');
  });

  it('leaves rows alone where the address does not use the parameter', async () => {
    expectPass(await play(namesakes('shared'), [drop()], inSpace), ['shared']);
  });
});

it('returns all rows by column heading, and tells whether one is listed', async () => {
  const site = await servePages(paged(NAMELESS));
  const tool = await CdpBrowserTool.launch();
  onTestFinished(() => tool.close());
  const ask = (request) => tool.execute({ timeoutMs: 30_000, ...request });
  await ask({ action: 'goto', url: site.url });
  expect((await ask({ action: 'find_row', row: literal('pool-8') })).listed).toEqual({ answer: 'yes' });
  expect((await ask({ action: 'read_rows' })).rows).toEqual(
    Array.from({ length: 9 }, (_, at) => ({ Name: `pool-${at}`, State: 'up' })),
  );
  expect((await ask({ action: 'find_row', row: literal('shop') })).listed).toMatchObject({ answer: 'no' });
});
