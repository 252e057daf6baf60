import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tempFolder } from '../support/cli.js';
import { BRIEFLY, button, click, expectFailure, expectPass, field, fill, step, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

const GO = click(button('Go'));
const SHOW_MODEL = '<button onclick="did(JSON.stringify(model))">Go</button>';

describe('fill', () => {
  it('replaces what each kind of field holds, with trusted input, and keeps the text as it is', async () => {
    const page = `<form onsubmit="did('submitted'); return false"><input aria-label="a" value="old"><input aria-label="b" type="number" value="1">
      <textarea aria-label="c">old</textarea><div aria-label="d" contenteditable>old <b>text</b></div><input aria-label="e" type="date" value="2020-02-02">
      <input aria-label="f" value="old"><input aria-label="g" type="password"></form>${SHOW_MODEL}<script>const model = {};
      document.oninput = ({ target, isTrusted }) => { model[target.ariaLabel] = isTrusted && (target.value ?? target.textContent); if (target.type === 'date' && target.value !== '2031-12-31') did('passing date') }</script>`;
    const values = { a: ' Ünï 東京 🧑‍🚀 <b>', b: '007', c: 'two\nlines', d: 'rich', e: '2031-12-31', f: '', g: 'p4ss' };
    const steps = Object.entries(values).map(([name, value]) => fill(field(name), value));
    expectPass(await play(page, [...steps, GO]), [JSON.stringify(values)]);
  });

  it('commits on blur, and lets the page finish checking before the next click', async () => {
    const page = `<input aria-label="Host" onblur="setTimeout(() => { model = this.value }, 250)">${SHOW_MODEL}<script>let model</script>`;
    expectPass(await play(page, [fill(field('Host'), 'x'), GO]), ['"x"']);
  });

  it.each([
    ['at once', 'maxlength="2"'],
    ['on blur', `onblur="this.value = '30'"`],
    ['a moment after blur', `onblur="setTimeout(() => { this.value = '30' }, 300)"`],
  ])('fails its own step, before the save, when the field changes the value %s', async (_when, attribute) => {
    const run = await play(`<input aria-label="Port" ${attribute}><button onclick="did(1)">Go</button>`, [
      fill(field('Port'), '900'),
      GO,
    ]);
    expectFailure(run, 's1', 'value_not_kept');
    expect(run.steps.map(({ status }) => status)).toEqual(['pass', 'fail']);
    expect(run.sideEffects).toBe('none');
  });

  it('types nothing into a field that steals the focus', async () => {
    const page = '<input aria-label="Host" onfocus="thief.focus()"><input id="thief" oninput="did(this.value)">';
    expectFailure(await play(page, [fill(field('Host'), 'x', BRIEFLY)]), 's1', 'not_reachable');
  });

  it.each([
    ['read-only', '<input aria-label="Host" readonly>', 'not_editable'],
    ['a date, and the value is none', '<input aria-label="Host" type="date">', 'value_refused'],
  ])('fails on a field that is %s', async (_state, page, code) => {
    expectFailure(await play(page, [fill(field('Host'), 'today+30d', BRIEFLY)]), 's1', code);
  });
});

it('enters each item of a list without leaving the field', async () => {
  const page = `<input aria-label="Tags" onblur="this.value = ''" onkeydown="if (event.key === 'Enter') { model.push(this.value); this.value = '' }">
    ${SHOW_MODEL}<script>const model = []</script>`;
  expectPass(
    await play(page, [step('fill-list', field('Tags'), { values: '{tags}' }), GO], {
      params: { tags: ['a b', 'é', 'c'] },
    }),
    ['["a b","é","c"]'],
  );
});

it('presses keys and chords, in a field or wherever the focus is', async () => {
  const page = '<form onsubmit="did(this[0].value); return false"><input aria-label="Host" value="old"></form>';
  const press = (key, selector) => ({ action: 'key-press', key, ...(selector && { selector }) });
  expectPass(await play(page, [press('Control+A', field('Host')), press('Shift+z'), press('Enter')]), ['Z']);
});

it('uploads to a hidden file input', async () => {
  const page = '<input type="file" hidden onchange="this.files[0].text().then(did)">';
  const file = join(tempFolder({ 'cert.pem': 'PEM' }), 'cert.pem');
  expectPass(await play(page, [step('upload', "input[type='file']", { value: file })]), ['PEM']);
});

it('extracts what a request brings, not the placeholder before it, and uses it later', async () => {
  const page = `<button onclick="fetch('/x?wait=400').then(() => { $('code').textContent = 'id-7' })">Make</button><code>pending</code>
    <input aria-label="Id"><button onclick="did($('input').value)">Go</button>`;
  const run = await play(page, [
    click(button('Make')),
    step('extract', 'code', { as: 'made' }),
    fill(field('Id'), '{made}'),
    GO,
  ]);
  expectPass(run, ['id-7']);
  expect(run.outputs).toEqual({ made: 'id-7' });
});

describe('assert', () => {
  const PAGE = '<p>State: ready</p><input aria-label="Port" value="80">';

  it('holds for a text, a value and an absence', async () => {
    const steps = [
      step('assert', 'p', { expected_text: 'ready' }),
      step('assert', field('Port'), { expected_value: '80' }),
      step('assert', 'h1', { state: 'hidden' }),
    ];
    expectPass(await play(PAGE, steps), []);
  });

  it.each([
    [step('assert', 'p', { expected_text: 'failed' }), 'State: ready'],
    [step('assert', field('Port'), { expected_value: '8' }), '"80"'],
    [step('assert', 'p', { state: 'hidden' }), 'still shown'],
  ])('says what it found instead', async (assertion, found) => {
    const run = await play(PAGE, [{ ...assertion, ...BRIEFLY }]);
    expectFailure(run, 's1', 'assertion_failed');
    expect(run.error.message).toContain(found);
  });

  it('does not take a list that is still loading for one without the row', async () => {
    const page = `<table></table><script>fetch('/x?wait=500').then(() => { $('table').innerHTML = '<tr><td>web</td></tr>' })</script>`;
    expectFailure(
      await play(page, [step('assert', "row:has-text('web')", { state: 'hidden', wait_timeout_ms: 3000 })]),
      's1',
      'assertion_failed',
    );
  });
});
