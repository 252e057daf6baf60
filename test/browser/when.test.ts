import { describe, expect, test } from 'vitest';
import { BRIEFLY, button, click, expectFailure, expectPass, HEAD, usePages } from '../support/pages.js';

const play = usePages();
const SAVE = `<button onclick="did('save')">Save</button>`;
const ACCEPT = `<button onclick="did('accept'); this.remove()">Accept</button>`;
const draw = (html) => `document.body.insertAdjacentHTML('beforeend', \`${html}\`)`;
const accept = (rest) => click(button('Accept'), { when: { visible: button('Accept') }, ...rest });

describe('when', () => {
  test.each([
    ['is there at once', ACCEPT + SAVE],
    ['comes with an answer', `${SAVE}<script>fetch('/x?wait=400').then(() => ${draw(ACCEPT)})</script>`],
    ['is drawn after a splash screen', `Starting<script>setTimeout(() => ${draw(ACCEPT + SAVE)}, 4000)</script>`],
  ])('runs the step for what %s', async (_, page) => {
    expectPass(await play(page, [accept(), click(button('Save'))]), ['accept', 'save']);
  });

  test('skips the step with its sub-steps, and hidden is the opposite', async () => {
    // biome-ignore lint/suspicious/noThenProperty: the format's name for sub-steps
    const skipped = accept({ then: [{ id: 'inner', ...click(button('Save')) }] });
    const steps = [skipped, click(button('Save'), { when: { hidden: button('{word}') } })];
    const run = await play(SAVE, steps, { params: { word: 'Accept' } });
    expectPass(run, ['save']);
    expect(run.steps.map(({ status }) => status)).toEqual(['pass', 'skipped', 'skipped', 'pass']);
  });

  test.each([
    ['is still busy', `${SAVE}<p aria-busy="true">Loading</p>`],
    ['is never drawn', ' '],
  ])('fails on a page that %s', async (_, page) => {
    expectFailure(await play(page, [accept(BRIEFLY)]), 's1', 'page_busy');
  });

  test.each([{}, { visible: 'a', hidden: 'b' }, { shown: 'a' }, { visible: "text('a" }])('refuses %j', async (when) => {
    await expect(play(SAVE, [click('button', { when })])).rejects.toMatchObject({ code: 'invalid_workflow' });
  });
});

describe('login_workflow', () => {
  const form = (onLogin) => `<form id="kc-form-login"><input type="password" aria-label="Password">
    <button type="button" onclick="did('login').then(() => { ${onLogin} })">Sign in</button></form>`;
  const guarded = (onLogin) => `<script>${draw(`\${localStorage.in ? \`${SAVE}\` : \`${form(onLogin)}\`}`)}</script>`;
  const WORKS = "localStorage.in = 1; location.href = '/home'";
  const steps = [
    { id: 'open', action: 'navigate', url: '/' },
    { id: 'password', action: 'fill', selector: 'input', value: '{password}' },
    { id: 'send', ...click(button('Sign in'), { wait_for: "text('Welcome')" }) },
  ];
  const login = { ...HEAD, id: 'login', operation: 'login', params: { password: { default: 'open-sesame' } }, steps };
  const profile = { login_workflow: 'session/login', errors: ["text('Refused')"] };
  const run = (page, own, child = login) =>
    play({ '/': page, '/home': 'Welcome' }, own, { profile, children: { 'session/login': child } });

  test('logs in, and the run starts over', async () => {
    const result = await run(guarded(WORKS), [click(button('Save'))]);
    expectPass(result, ['login', 'save']);
    expect(result.steps.map(({ stepId }) => stepId)).toEqual(['open', 's1']);
  });

  test.each([
    ['is refused', "say('Refused')"],
    ['does not last', "location.href = '/home'"],
  ])('is tried once if it %s', async (_, onLogin) => {
    const result = await run(guarded(onLogin), [click(button('Save'))]);
    expect(result).toMatchObject({ error: { code: 'login_required' }, done: ['login'] });
  });

  test('does not run after a write', async () => {
    const page = `<button onclick="did('save').then(() => location.href = '/out')">Save</button>`;
    const pages = { '/': page, '/out': form(WORKS) };
    const own = [click(button('Save'), { wait_for: "text('Saved')" })];
    const result = await play(pages, own, { profile, children: { 'session/login': login } });
    expect(result).toMatchObject({ error: { code: 'login_required' }, done: ['save'] });
    expect(result.error.message).not.toContain('login_workflow');
  });

  test('needs no password while the console asks for none', async () => {
    expectPass(await run(SAVE, [click(button('Save'))], { ...login, params: { password: {} } }), ['save']);
  });
});

describe('the built-in profile', () => {
  const dialog = (words) => `<div class="cdk-overlay-container"><div class="mat-dialog-container">${words}
    <button class="close" onclick="did('closed'); this.parentNode.remove()">x</button></div></div>`;

  test.each([
    ['How easy was it for you to use <b>WAAP</b> today?', ['closed', 'save']],
    ['Deleting 1 HTTP Load Balancer', ['save']],
  ])('closes only the survey: %s', async (words, done) => {
    expectPass(await play(SAVE + dialog(words), [click(button('Save'))]), done);
  });

  test('reloads the CSRF page', async () => {
    const page = `<script>if (sessionStorage.seen) ${draw(SAVE)}; else say('Invalid CSRF token'); sessionStorage.seen = 1</script>`;
    expectPass(await play(page, [click(button('Save'))]), ['save']);
  });

  test('does not reload for ever, or after a save', async () => {
    expect((await play('<p>Invalid CSRF token</p>', [click(button('Save'))])).error.code).toBe('page_error');
    const page = `<button onclick="did('save').then(() => say('Invalid CSRF token'))">Save</button>`;
    expectFailure(await play(page, [click(button('Save'), { wait_for: "text('Saved')" })]), 's1', 'page_error', [
      'save',
    ]);
  });
});
