import { describe, expect, it } from 'vitest';
import { BRIEFLY, expectFailure, expectPass, select, step, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

const ZONE = "listbox[name='Zone']";
const UPDATE = { operation: 'update' };
const shows = (value) => step('assert', ZONE, { expected_value: value });
const only = (values, more = {}) => step('select', ZONE, { values, ...more });

/** A list of one option, which `onChoice` takes. */
const menu = (onChoice, option = 'east') =>
  `<div id="menu" role="listbox" hidden onclick="did('chosen'); menu.hidden = true; ${onChoice}"><div role="option">${option}</div></div>`;

describe('a dropdown', () => {
  it.each([
    ['a button that opens a menu', '<button id="box" aria-haspopup="menu">west</button>', 'box.textContent'],
    ['a read-only input', '<input id="box" readonly aria-haspopup="listbox" value="west">', 'box.value'],
    [
      'an input with its choice drawn over it',
      `<div style="position:relative;border:1px solid"><span id="face">west</span><select hidden></select>
        <input id="box" role="combobox" style="position:absolute;left:0;opacity:0;pointer-events:none"></div>`,
      'face.textContent',
    ],
    [
      'an input of no size in a clipped wrapper',
      `<div style="border:1px solid"><div style="position:absolute;width:1px;height:1px;overflow:hidden">
        <input id="box" readonly aria-haspopup="listbox" style="transform:scale(0)"></div><span id="face">west</span></div>`,
      'face.textContent',
    ],
    [
      'a button with a native twin for the form',
      `<span id="caption">Zone</span><button aria-haspopup="listbox" aria-labelledby="face caption"><span id="face">west</span></button>
        <div aria-hidden="true" style="position:absolute;width:1px;height:1px;overflow:hidden"><select id="box"><option>west</select></div>`,
      'face.textContent',
    ],
    [
      'drawn beside a hidden select',
      '<select id="box" hidden></select><div id="face" role="combobox">west</div>',
      'face.textContent',
    ],
  ])('that is %s is found by its label, read and chosen in', async (_kind, control, shown) => {
    const page = `<label for="box">Zone</label><div onclick="menu.hidden = false">${control}</div>${menu(`${shown} = 'east'`)}`;
    const run = await play(page, [step('extract', ZONE, { as: 'zone' }), select(ZONE, 'east'), shows('east')]);
    expectPass(run, ['chosen']);
    expect(run.outputs).toEqual({ zone: 'west' });
  });

  it('is read in a dialog that has yet to fade in', async () => {
    const page = `<div role="dialog" style="opacity:0"><div style="border:1px solid"><span>west</span>
      <input role="combobox" aria-label="Zone" style="border:0;width:4px"></div></div>`;
    expectPass(await play(page, [shows('west')], UPDATE), []);
  });

  it('that takes no text is opened by selectLabel', async () => {
    const page = `<button id="box" aria-label="Zone" role="combobox" onclick="menu.hidden = false">Choose</button>`;
    const run = await play(page + menu("box.textContent = 'east'"), [step('selectLabel', ZONE, { value: 'east' })]);
    expectPass(run, ['chosen']);
  });

  it('is found by the words of its label that are not only for screen readers', async () => {
    const page = `<label for="box">Zone<span style="position:absolute;width:1px;overflow:hidden">1 item selected</span></label>
      <button id="box" role="combobox" onclick="menu.hidden = false">Choose</button>`;
    expectPass(await play(page + menu("box.textContent = 'east'"), [select(ZONE, 'east')]), ['chosen']);
  });

  it('fails the step if it does not show the choice', async () => {
    const page = `<button aria-label="Zone" role="combobox" onclick="menu.hidden = false">Choose</button>${menu('')}`;
    expectFailure(await play(page, [select(ZONE, 'east', { wait_timeout_ms: 4000 })]), 's1', 'value_not_kept', [
      'chosen',
    ]);
  });

  it('does not take the part of an option that a background highlights', async () => {
    const option = '<span></span><span style="background:#ccc">sama</span><span>ntha</span>';
    const page = `<button aria-label="Zone" role="combobox" onclick="menu.hidden = false">Choose</button>${menu('', option)}`;
    expectFailure(await play(page, [select(ZONE, 'sama', BRIEFLY)]), 's1', 'option_not_found');
  });
});

describe('a multi-select', () => {
  /** Its list takes the focus, covers the page, and closes only on Escape. */
  const modal = `<button id="box" role="combobox" aria-label="Zone" aria-expanded="false" onclick="show(true); list.focus()">a, b</button>
    <div id="list" role="listbox" tabindex="-1" hidden style="position:fixed;inset:0;background:#fff" onkeydown="if (event.key === 'Escape') show(false)">
    <div role="option" aria-selected="true">a</div><div role="option" aria-selected="true">b</div><div role="option" aria-selected="false">c</div></div>
    <script>function show(open) { list.hidden = !open; box.ariaExpanded = open }
    list.onclick = ({ target }) => { did(target.textContent); target.ariaSelected = target.ariaSelected !== 'true';
      box.textContent = [...list.querySelectorAll('[aria-selected=true]')].map((option) => option.textContent).join(', ') }</script>`;
  const isClosed = step('assert', '#list', { state: 'hidden' });

  it('keeps a value that is chosen, and is closed after each step', async () => {
    expectPass(await play(modal, [select(ZONE, 'a'), isClosed, select(ZONE, 'c'), isClosed, shows('a, b, c')]), ['c']);
  });

  it('is set to exactly its values', async () => {
    expectPass(await play(modal, [only(['b', 'c']), isClosed, shows('b, c')]), ['c', 'a']);
  });

  it('loses a chip by its button, where the list leaves out what is chosen', async () => {
    const chip = (name) =>
      `<span><span>${name}</span><button onclick="did('${name}'); this.parentNode.remove()">×</button></span>`;
    const page = `<div style="border:1px solid">${chip('a')}${chip('b')}<input role="combobox" aria-label="Zone" style="border:0"
      onclick="menu.hidden = false" onblur="menu.hidden = true"></div>${menu('')}`;
    expectPass(await play(page, [only(['b']), shows('b')]), ['a']);
  });

  it('is set where it is native, and a single select refuses two values', async () => {
    const native = (kind) =>
      `<select ${kind} aria-label="Zone" onchange="did(String(this.selectedOptions.length))"><option selected>a<option>b<option>c</select>`;
    expectPass(await play(native('multiple'), [only(['b', 'c']), shows('b, c')]), ['2', '3', '2']);
    expectFailure(await play(native(''), [only(['b', 'c'])]), 's1', 'value_not_kept', ['1', '1']);
  });
});

describe('a switch', () => {
  const turnOff = step('uncheck', "switch[name='Public']");
  const flip = `did(box.ariaChecked = String(box.ariaChecked !== 'true'))`;

  it('is judged by aria-checked before checked', async () => {
    const page = `<input id="box" type="checkbox" role="switch" aria-label="Public" aria-checked="true" onclick="${flip}">`;
    expectPass(await play(page, [turnOff]), ['false']);
  });

  it('is clicked where it is drawn, if its input has no size', async () => {
    const page = `<span onclick="${flip}"><input id="box" type="checkbox" role="switch" aria-label="Public" aria-checked="true"
      style="position:absolute;width:0;height:0;margin:0"><span style="display:inline-block;width:40px;height:16px"></span></span>`;
    expectPass(await play(page, [turnOff]), ['false']);
  });
});
