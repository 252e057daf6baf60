import { describe, expect, test, vi } from 'vitest';
import { BRIEFLY, button, click, field, fill, HEAD, select, usePages } from '../support/pages.js';

const play = usePages();
const check = (pages, steps, rest = {}) => play(pages, steps, { ...rest, options: { check: true } });
const NAME = `<label>Name <input id="n"></label>`;
const SAVE = `<button onclick="did($('#n').value).then(() => say('Saved'))">Save</button>`;
const save = click(button('Save'), { wait_for: "text('Saved')" });
const OPEN = { id: 'open', action: 'navigate', url: '/' };

describe('a check', () => {
  test('holds the first write, masked, drops telemetry and lists the later steps', async () => {
    const page = `${NAME}<button onclick="navigator.sendBeacon('/api/did?beacon', 'x'); fetch('OTHER/api/did', { method: 'POST' })">Next</button>
      <button onclick="did(JSON.stringify({ name: $('#n').value, csrf: 'c5rf' }))">Save</button><script>did('loaded')</script>`;
    const steps = [click(button('Next')), fill(field('Name'), 'a {token}'), save, click(button('Next'))];
    const run = await check(page, steps, { params: { token: 'hush-hush' } });
    expect(run).toMatchObject({ status: 'checked', changed: false, sideEffects: 'none', notTried: ['s4'], done: [] });
    expect(run.held).toEqual([
      { stepId: 's3', method: 'POST', path: '/api/did', body: '{"name":"a ***","csrf":"***"}' },
    ]);
    expect(run.dropped).toEqual([expect.stringMatching(/^POST http:\/\/localhost/)]);
  });

  test('lets listed reads out, and stops a listed GET', async () => {
    const page = `<button onclick="did('query')">Find</button><a href="/remove?id=1">Remove</a>`;
    const remove = vi.fn((_, response) => response.end());
    const pages = { '/': page, '/remove': remove };
    const profile = { reads: ['POST /api/did'], writes: ['GET /remove'] };
    const run = await check(pages, [click(button('Find')), click("link:text('Remove')")], { profile });
    expect(run).toMatchObject({ held: [{ method: 'GET', path: '/remove', query: 'id=1' }], done: ['query'] });
    expect(remove).not.toHaveBeenCalled();
  });

  test('fails where the form refuses', async () => {
    const run = await check('<form method="post"><input required><button>Save</button></form>', [
      click(button('Save')),
    ]);
    expect(run).toMatchObject({ status: 'fail', error: { code: 'form_invalid' }, held: [] });
  });

  const form = (words) => `<header><button>Sign in</button></header>
    <form onsubmit="did($('#p').value).then(() => did('after')); return false">
    <label>Password <input id="p" type="password"></label><button id="go">${words}</button></form>`;

  test.each([
    ['Log in', 'create', ['sesame']],
    ['Anmelden', 'login', ['sesame']],
    ['Add user', 'create', []],
  ])('with a password and "%s" in a %s, lets out %j and nothing after it', async (words, operation, done) => {
    const run = await check(form(words), [fill('#p', 'sesame'), click('#go')], { operation });
    expect(run).toMatchObject({ status: 'checked', done });
  });

  test("runs the profile's login_workflow, sent with Enter, and starts over", async () => {
    const logIn = `did($('#p').value).then(() => { localStorage.user = 1; location.reload() }); return false`;
    const page = `<form id="kc-form-login" onsubmit="${logIn}"><input id="p" type="password"></form>
      <script>if (localStorage.user) document.body.innerHTML = \`${NAME}${SAVE}\`</script>`;
    const enter = { id: 'send', action: 'key-press', key: 'Enter', wait_for: button('Save') };
    const login = {
      ...HEAD,
      id: 'login',
      operation: 'login',
      steps: [OPEN, { id: 'password', ...fill('#p', 'sesame') }, enter],
    };
    const run = await check(page, [save], { profile: { login_workflow: 'a/login' }, children: { 'a/login': login } });
    expect(run, run.error?.message).toMatchObject({ status: 'checked', held: [{ stepId: 's1' }], done: ['sesame'] });
  });

  const child = (id, steps) => ({
    ...HEAD,
    id,
    params: { name: { default: id } },
    steps: [OPEN, ...steps.map((step, at) => ({ id: `c${at}`, ...step }))],
  });
  const create = [fill(field('Name'), '{name}'), save];
  const page = `${NAME}<select><option>old</option></select>${SAVE}`;
  const calls = (...refs) => refs.map((workflow) => ({ action: 'run-workflow', workflow }));

  test('goes on with the next child, and does not know one that needs a held object', async () => {
    const children = {
      'a/create': child('probe', create),
      'b/create': child('pool', [select('select', 'probe', BRIEFLY), ...create]),
      'c/create': child('wall', create),
    };
    const run = await check(page, [...calls(...Object.keys(children)), save], { children });
    expect(run).toMatchObject({
      status: 'checked',
      held: [{ body: 'probe' }, { body: 'wall' }],
      unknown: [{ stepId: 's2/c0', needs: 'probe' }],
      notTried: ['s2/c1', 's2/c2', 's4'],
      done: [],
    });
  });

  test('fails a later child that lacks something else', async () => {
    const children = {
      'a/create': child('probe', create),
      'b/create': child('pool', [select('select', 'probe-2', BRIEFLY)]),
    };
    const run = await check(page, calls(...Object.keys(children)), { children });
    expect(run).toMatchObject({ status: 'fail', failedAtStep: 's2/c0', held: [{ body: 'probe' }] });
  });
});
