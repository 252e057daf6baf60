import { describe, it } from 'vitest';
import { BRIEFLY, button, click, expectFailure, expectPass, fill, step, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

const add = (id) => `<button onclick="did('${id}')">Add</button>`;
const PANEL = 'role="dialog" style="position:fixed;inset:0 0 0 50%;background:#fff"';

describe('an index', () => {
  it('counts within the context', async () => {
    const page = `<h3>Tags</h3>${add('tag')}<h3>Hosts</h3>${add('first')}${add('second')}`;
    const steps = [click(`${button('Add')} >> nth=1`, { context: 'Hosts section' })];
    expectPass(await play(page, steps), ['second']);
  });

  it('counts within the top layer', async () => {
    const page = `${add('page')}<div ${PANEL}>${add('first')}${add('second')}</div>`;
    expectPass(await play(page, [click(`${button('Add')} >> nth=1`)]), ['second']);
  });

  it('counts in the order of the page', async () => {
    const page = `<input type="button" value="Add" onclick="did('first')">${add('second')}`;
    expectPass(await play(page, [click("text('Add') >> nth=0")]), ['first']);
  });
});

describe('the footer', () => {
  it('is not the page that has one', async () => {
    const page = `<div class="page has-footer">${add('top')}<footer>${add('footer')}</footer></div>`;
    expectPass(await play(page, [click(button('Add'), { context: 'footer' })]), ['footer']);
  });

  it("may be a dialog's row of actions", async () => {
    const page = `<div ${PANEL}>${add('top')}<div class="DialogActions-root">${add('footer')}</div></div>`;
    expectPass(await play(page, [click(button('Add'), { context: 'footer' })]), ['footer']);
  });
});

it.each(['<label>Search <input></label>', '<input placeholder="Type to filter…">', '<input name="search">'])(
  'does not take %s for a bare textbox',
  async (search) => {
    const page = `<h3>Hosts</h3>${search}<input onchange="did('host')">`;
    expectPass(await play(page, [fill('textbox', 'a', { context: 'Hosts section' })]), ['host']);
  },
);

it('does not take a button of a dialog that has faded out as proof', async () => {
  const page = `<div role="dialog" style="opacity:0;pointer-events:none">${add('never')}</div>`;
  expectFailure(await play(page, [step('assert', button('Add'), BRIEFLY)]), 's1', 'not_found');
});

it('finds an expected name that a badge follows', async () => {
  const page = '<h1><span>web</span><span style="margin-left:8px">active</span></h1>';
  const steps = [step('assert', 'h1', { expected_text: '{name}' })];
  expectPass(await play(page, steps, { params: { name: 'web' } }), []);
});
