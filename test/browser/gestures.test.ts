import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BasicToolAdapter } from '../../src/browser/basic-tool.js';
import { tempFolder } from '../support/cli.js';
import { BRIEFLY, button, click, expectFailure, expectPass, step, usePages } from '../support/pages.js';

const play = usePages();

describe('drag', () => {
  const drag = (to, rest) => step('drag', "text('Card')", { to: `text('${to}')`, ...rest });
  const NATIVE = `<p draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</p><p>Locked</p>
    <p style="margin-top: 2000px" ondragover="event.preventDefault()" ondrop="did(event.dataTransfer.getData('text/plain'))">Done</p>`;
  const POINTER = `<p onpointerdown="held = true; event.preventDefault()">Card</p><p>Doing</p><p>Done</p><script>let held, moves = 0;
    onpointermove = ({ buttons }) => { if (held && buttons) moves++ };
    onpointerup = ({ target }) => { if (moves > 2) did(target.textContent) }</script>`;

  it('drops natively, on a place that is out of view', async () => {
    expectPass(await play(NATIVE, [drag('Done')]), ['card']);
  });

  it('moves the pointer with its button held', async () => {
    expectPass(await play(POINTER, [drag('Done')]), ['Done']);
  });

  it('fails where the place does not take the drop', async () => {
    expectFailure(await play(NATIVE, [drag('Locked')]), 's1', 'value_refused');
  });

  it('picks nothing up where the place is missing', async () => {
    expectFailure(await play('<p onpointerdown="did(1)">Card</p>', [drag('Done', BRIEFLY)]), 's1', 'not_found');
  });
});

describe('click', () => {
  const GO = button('Go');

  it('double-clicks and right-clicks', async () => {
    const page = `<button ondblclick="did('double')" oncontextmenu="did('menu'); return false">Go</button>`;
    expectPass(await play(page, [click(GO, { count: 2 }), click(GO, { button: 'right' })]), ['double', 'menu']);
  });

  it('keeps the second press from what the first put under the pointer', async () => {
    const page = `<button onclick="trap.hidden = false">Go</button>
      <button id="trap" hidden style="position: fixed; inset: 0; width: 100%" onclick="did('trap')">Delete</button>`;
    expectFailure(await play(page, [click(GO, { count: 2 })]), 's1', 'input_unconfirmed');
  });

  it('answers a prompt with its value', async () => {
    const page = `<button onclick="did(prompt('Name?', 'old'))">Go</button>`;
    expectPass(await play(page, [click(GO, { value: 'new' })]), ['new']);
  });

  it.each([
    ['asks nothing', '', 'dialog_missing'],
    ['asks for a yes instead', "confirm('Sure?') && did(1)", 'unexpected_dialog'],
  ])('with a value fails where the page %s', async (_what, script, code) => {
    expectFailure(await play(`<button onclick="${script}">Go</button>`, [click(GO, { value: 'new' })]), 's1', code);
  });
});

describe('upload', () => {
  const upload = (rest) =>
    step('upload', button('Import'), { value: join(tempFolder({ zone: 'A' }), 'zone'), ...rest });

  it('gives the file to the chooser that a button opens', async () => {
    const page = `<button onclick="const input = document.createElement('input'); input.type = 'file';
      input.onchange = () => input.files[0].text().then(did).then(() => say('Read')); input.click()">Import</button>`;
    expectPass(await play(page, [upload({ wait_for: "text('Read')" })]), ['A']);
  });

  it('fails where the button opens none', async () => {
    expectFailure(await play('<button>Import</button>', [upload(BRIEFLY)]), 's1', 'not_editable');
  });
});

it.each([
  { action: 'click', gesture: 'double' },
  { action: 'click', gesture: 'right' },
  { action: 'click', promptText: '' },
  { action: 'drag' },
])('a basic tool refuses %o', async (request) => {
  const tool = new BasicToolAdapter({ execute: async () => ({}) });
  await expect(tool.execute({ selector: 'a', ...request })).rejects.toMatchObject({ code: 'unsupported_action' });
});
