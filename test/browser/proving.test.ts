import { describe, expect, it } from 'vitest';
import { LIMITS, shortenedLimits } from '../../src/browser/proof/limits.js';
import { button, click, expectFailure, expectPass, field, fill, select, step, usePages } from '../support/pages.js';

const play = usePages();

const saving = (script) => `<button onclick="(async () => { ${script} })()">Go</button>`;
const GO = click(button('Go'));

describe('a form whose values are still coming', () => {
  const form = (
    control,
    load,
  ) => `<button onclick="sheet.hidden = false; fetch('/x?wait=700').then(() => { ${load} })">Edit</button>
    <div id="sheet" hidden>${control}</div>`;
  const EDIT = click(button('Edit'));

  it('is not taken for unchecked already', async () => {
    const page = form('<input type="checkbox" id="box" onchange="did(this.checked)">', 'box.checked = true');
    expectPass(await play(page, [EDIT, step('uncheck', 'checkbox')]), ['false']);
  });

  it('is not taken for chosen already', async () => {
    const page = form('<select id="box" onchange="did(this.value)"><option>a<option>b</select>', "box.value = 'b'");
    expectPass(await play(page, [EDIT, select('listbox', 'a')]), ['a']);
  });
});

it.each([
  ['a request', "fetch('/x?wait=700').then(draw)"],
  ['a timer', 'setTimeout(draw, 400)'],
])('does not act on the view that a fragment is replacing after %s', async (_cause, script) => {
  const page = `<div id="view">${saving("did('old')")}</div><template id="next">${saving("did('new')")}</template>
    <script>const draw = () => { view.innerHTML = next.innerHTML }; onhashchange = () => ${script}</script>`;
  expectPass(await play(page, [{ action: 'navigate', url: '/#next' }, GO]), ['new']);
});

describe('a frame', () => {
  it('is watched until its debounced save has gone out', async () => {
    const pages = { '/': '<iframe src="OTHER/form"></iframe>', '/form': saving('setTimeout(() => did(1), 1200)') };
    const run = await play(pages, [GO]);
    expectPass(run, ['1']);
    expect(run.sideEffects).toBe('possible');
  });

  it('takes an upload in its hidden input', async () => {
    const pages = {
      '/': '<iframe src="/form"></iframe>',
      '/form': '<input type="file" hidden onchange="did(this.files[0].name)">',
    };
    const steps = [step('upload', 'input', { value: `${process.cwd()}/package.json` })];
    expectPass(await play(pages, steps), ['package.json']);
  });
});

describe('a refused write', () => {
  it('is not forgiven for one that names another object in its query', async () => {
    const pages = {
      '/': saving("for (const name of ['web', 'db']) await fetch('/drop?name=' + name, { method: 'DELETE' })"),
      '/drop': (request, response) => response.writeHead(request.url.endsWith('web') ? 409 : 200).end(),
    };
    expectFailure(await play(pages, [GO]), 's1', 'write_refused');
  });

  it('is forgiven when it is repeated with a fresh token', async () => {
    const send = (token) =>
      `await fetch('/save', { method: 'POST', body: JSON.stringify({ name: 'web', csrfToken: '${token}' }) });`;
    const statuses = [403, 200];
    const pages = {
      '/': saving(send('old') + send('new')),
      '/save': (_request, response) => response.writeHead(statuses.shift()).end(),
    };
    expectPass(await play(pages, [GO]), []);
  });

  const typing = (method) =>
    `<input aria-label="Name" oninput="fetch('/name?status=404', { method: '${method}', body: this.value })">${saving('did(1)')}`;

  it('is only a warning where it is a look-up of what is being typed', async () => {
    const run = await play(typing('POST'), [fill(field('Name'), 'web'), GO]);
    expectPass(run, ['1']);
    expect(run.warnings.join()).toContain('POST /name');
  });

  it('fails a fill that no click follows', async () => {
    expectFailure(await play(typing('POST'), [fill(field('Name'), 'web')]), 's1', 'write_refused');
  });

  it('fails a fill whose field saves itself, where no later write holds the value', async () => {
    expectFailure(await play(typing('PUT'), [fill(field('Name'), 'web'), GO]), 's1', 'write_refused', ['1']);
  });
});

it('fails the pause during which an error appears, not the step after it', async () => {
  const page = saving("setTimeout(() => say('We found 1 error'), 1500)");
  const run = await play(page, [GO, { action: 'wait', duration_ms: 3000 }, GO]);
  expectFailure(run, 's2', 'page_error');
});

it('takes a read that outlasts the settling limit for a long poll, and goes on', async () => {
  // The step has more time than the test, so only the limit can end its wait.
  const gone = step('assert', "text('Never')", { state: 'hidden', wait_timeout_ms: 600_000 });
  expectPass(
    await play(saving("fetch('/events?hang')"), [GO, gone], { operation: 'read', limits: shortenedLimits(100) }),
    [],
  );
});

it('does not extract a placeholder because the time ran out before the answer that replaces it', async () => {
  const page = `<p id="out">…</p>${saving("await fetch('/x?wait=1000'); out.textContent = 'ready'")}`;
  const read = step('extract', '#out', { as: 'state', wait_timeout_ms: 1 });
  const full = { ...LIMITS.settle.full, requestMs: 40_000 };
  const limits = { ...LIMITS, settle: { ...LIMITS.settle, full, loading: full, brief: full } };
  expect((await play(page, [GO, read], { operation: 'read', limits })).outputs).toEqual({ state: 'ready' });
});

it('does not call a thing hidden because the time ran out before the answer that shows it', async () => {
  const page = saving("await fetch('/x?wait=1000'); say('Refused')");
  const gone = step('assert', "text('Refused')", { state: 'hidden', wait_timeout_ms: 1 });
  // However slow the machine, the answer is not taken for a long poll.
  const loading = { ...LIMITS.settle.loading, requestMs: 40_000 };
  const limits = { ...LIMITS, settle: { ...LIMITS.settle, loading } };
  expectFailure(await play(page, [GO, gone], { operation: 'read', limits }), 's2', 'assertion_failed');
});

it('does not verify a login on the login form', async () => {
  const run = await play('<form id="kc-form-login">Sign in</form>', [], { postconditions: ['user_logged_in'] });
  expect(run.error?.code).toBe('login_required');
});

it('clicks away a banner that keeps the list page from showing', async () => {
  const page = `<div role="dialog" style="position:fixed;inset:30%"><button onclick="this.parentNode.remove()">Got it</button></div>`;
  const run = await play(page, [], {
    postconditions: ['list_page_visible'],
    profile: { dismiss: [button('Got it')] },
  });
  expectPass(run, []);
});

it('does not show what a field has left of a secret', async () => {
  const run = await play('<input maxlength="12">', [fill('textbox', '{api_key}')], {
    params: { api_key: 'correct-horse-battery' },
  });
  expectFailure(run, 's1', 'value_not_kept');
  expect(run.error.message).not.toContain('correct-hors');
});

describe('a page that is slow to answer an input', () => {
  const later = (script) => `setTimeout(() => { ${script} }, 1200)`;

  it('gets no second click on the button whose confirmation is coming', async () => {
    const page = `<div role="dialog">${saving(`did('asked'); ${later('sure.showModal()')}`)}</div><dialog id="sure">${saving("did('sure')")}</dialog>`;
    expectPass(await play(page, [GO, { ...GO, context: 'confirmation dialog' }]), ['asked', 'sure']);
  });

  it('gets no click behind the panel whose own button is coming', async () => {
    const page = `${saving("did('behind')")}<button onclick="panel.hidden = false; ${later('own.hidden = false')}">Edit</button>
      <div id="panel" hidden role="dialog" style="position:fixed;inset:0 0 0 50%">Site<p id="own" hidden>${saving("did('panel')")}</div>`;
    expectPass(await play(page, [click(button('Edit'), { wait_for: "text('Site')" }), GO]), ['panel']);
  });

  it('does not have its last row overwritten while the next is coming', async () => {
    const page = `<table><tr><th>Host<tr><td><input onchange="did('old')"><tr id="coming" hidden><td><input onchange="did('new')"></table>
      ${saving(later('coming.hidden = false'))}`;
    expectPass(await play(page, [GO, fill('textbox', 'a', { context: 'Host table row' })]), ['new']);
  });

  it('may finish asking the server about a field before the next click', async () => {
    const page = `<input onblur="fetch('/x?wait=800').then(() => { window.valid = true })">${saving('did(window.valid)')}`;
    expectPass(await play(page, [fill('textbox', 'a'), GO]), ['true']);
  });
});
