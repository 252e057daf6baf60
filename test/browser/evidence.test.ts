import { describe, expect, it } from 'vitest';
import { button, click, expectFailure, expectPass, field, fill, step, usePages, workflowOf } from '../support/pages.js';

const play = usePages();

const saving = (script, words = 'Go') => `<button onclick="(async () => { ${script} })()">${words}</button>`;
const GO = click(button('Go'));
const GO_UNTIL_DONE = click(button('Go'), { wait_for: "text('Done')" });
const SOON = { wait_timeout_ms: 3000 };
const json = (data, headers) => (_request, response) =>
  response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(data));
const script = (source) => (_request, response) =>
  response.writeHead(200, { 'content-type': 'text/javascript' }).end(source);

describe('what a pass says', () => {
  it.each([
    ['confirmed', true, "await did(1); say('Done')", GO_UNTIL_DONE],
    ['accepted', true, 'await did(1)', GO],
    ['accepted', true, 'await did(1)', click(button('Go'), { wait_for: button('Go') })],
    ['none', true, "await did(1, '?status=202'); say('Done')", GO_UNTIL_DONE],
    ['none', false, "say('Done')", GO_UNTIL_DONE],
  ])('is %s, and changed is %s, after: %s', async (proof, changed, source, go) => {
    expect(await play(saving(source), [go])).toMatchObject({ status: 'pass', proof, changed });
  });

  it('must be confirmed under strict, unless the workflow only reads', async () => {
    const strictly = (source, go, operation = 'create') =>
      play(saving(source), [go], { operation, options: { strict: true } });
    expectFailure(await strictly('await did(1)', GO), undefined, 'proof_too_weak', ['1']);
    expectPass(await strictly("await did(1); say('Done')", GO_UNTIL_DONE), ['1']);
    expectPass(await strictly("say('Done')", GO_UNTIL_DONE, 'read'), []);
  });

  it('counts a login for neither a change nor a side effect', async () => {
    const page = `<input type="password">${saving("await did('in'); say('Done')", 'Sign in')}`;
    const run = await play(page, [click(button('Sign in'), { wait_for: "text('Done')" })], { operation: 'login' });
    expect(run).toMatchObject({ status: 'pass', changed: false, sideEffects: 'none' });
  });

  it('keeps its codes and ids when a secret is spelled like them', async () => {
    const steps = [fill('input', '{password}'), click('#missing', { id: 'found', wait_timeout_ms: 1200 })];
    const run = await play('<input>', steps, { params: { password: 'found' } });
    expectFailure(run, 'found', 'not_found');
    expect(run.steps.at(-1).stepId).toBe('found');
  });
});

describe('a refusal', () => {
  it('is read from a 200 whose body the page ignores', async () => {
    const pages = {
      '/': saving("await fetch('/save', { method: 'POST' }); say('Done')"),
      '/save': json({ ok: false, error: 'Quota used up' }, { 'cache-control': 'no-store' }),
    };
    const run = await play(pages, [GO_UNTIL_DONE]);
    expectFailure(run, 's1', 'write_refused');
    expect(run.error.message).toContain('Quota used up');
  });

  it("is seen in a shared worker's request", async () => {
    const pages = {
      '/': `<script>const { port } = new SharedWorker('/w.js'); port.onmessage = ({ data }) => say(data)</script>
        ${saving('port.postMessage(1)')}`,
      '/w.js': script(`onconnect = ({ ports: [port] }) => {
        port.onmessage = () => fetch('/x?status=409', { method: 'POST' }).then(() => port.postMessage('Done'));
        port.postMessage('Ready') }`),
    };
    expectFailure(await play(pages, [step('wait', "text('Ready')"), GO_UNTIL_DONE]), 's2', 'write_refused');
  });

  it('by an origin that the profile lists counts, and by any other only warns', async () => {
    const page = saving("await fetch('OTHER/api/did?status=403', { method: 'POST', mode: 'no-cors' }); say('Done')");
    expectPass(await play(page, [GO_UNTIL_DONE]), []);
    const profile = (site) => ({ api_origins: site.other });
    expectFailure(await play(page, [GO_UNTIL_DONE], { profile }), 's1', 'write_refused');
  });

  it('of a heartbeat that first beats after the click only warns', async () => {
    const page = `${saving("window.on = true; await did(1); await beaten; say('Done')")}<script>let beat;
      const beaten = new Promise((done) => { beat = done });
      setInterval(() => window.on && fetch('/beat?status=500', { method: 'POST' }).then(beat), 700)</script>`;
    const run = await play(page, [GO_UNTIL_DONE]);
    expectPass(run, ['1']);
    expect(run.warnings.join()).toContain('POST /beat was refused with 500');
  });

  it('of a GET counts where the profile lists it as a write', async () => {
    const page = saving("await fetch('/drop?status=403'); say('Done')");
    expectFailure(await play(page, [GO_UNTIL_DONE], { profile: { writes: 'GET /drop' } }), 's1', 'write_refused');
  });
});

describe('a change', () => {
  const FORM = (source) => `<label>Port <input value="80"></label>${saving(source)}`;
  const EDIT = [fill(field('Port'), '8443'), GO];

  it.each(['create', 'update'])('fails a %s that sent nothing', async (operation) => {
    const run = await play(FORM(''), [EDIT[0], { ...GO, ...SOON }], { operation });
    expectFailure(run, 's2', 'nothing_written');
    expect(run.sideEffects).toBe('none');
  });

  it('passes an update that altered nothing', async () => {
    const run = await play(FORM(''), [fill(field('Port'), '80'), GO], { operation: 'update' });
    expect(run).toMatchObject({ status: 'pass', changed: false });
  });

  it('is waited for through a countdown', async () => {
    const source =
      "say('Done'); let n = 4; const id = setInterval(() => { if (--n === 0) { clearInterval(id); did(1) } }, 1000)";
    expectPass(await play(saving(source), [GO_UNTIL_DONE], { operation: 'delete' }), ['1']);
  });

  it('is not called done, nor safe to repeat, while its undo delay outlasts the step', async () => {
    const run = await play(saving("say('Done'); setTimeout(() => did(1), 50000)"), [GO_UNTIL_DONE], {
      operation: 'delete',
    });
    expectFailure(run, 's1', 'nothing_written');
    expect(run.sideEffects).toBe('possible');
  });

  it('fails when the write holds the old value, and warns when it holds neither', async () => {
    expectFailure(await play(FORM("did('port=80')"), EDIT), 's1', 'value_not_sent', ['port=80']);
    const run = await play(FORM("did('port=https')"), EDIT);
    expectPass(run, ['port=https']);
    expect(run.warnings.join()).toContain('seen in no write');
  });
});

describe('a submit that the page stops', () => {
  const marking = (after) =>
    `<input aria-label="Host" id="host" aria-describedby="why"><i id="why"></i>
    ${saving(`await null; host.ariaInvalid = true; why.textContent = 'Host is required'; ${after}`, 'Apply')}${saving('did(1)')}`;
  const APPLY = click(button('Apply'));

  it("fails with the field's words, before a later save goes out without it", async () => {
    const run = await play(marking(''), [APPLY, GO]);
    expectFailure(run, 's1', 'form_invalid');
    expect(run.error.message).toContain('Host is required');
  });

  it('passes where the page saves all the same, or the workflow checks the message', async () => {
    expectPass(await play(marking('did(0)'), [APPLY, GO]), ['0', '1']);
    expectPass(await play(marking(''), [{ ...APPLY, wait_for: "text('Host is required')" }, GO]), ['1']);
  });
});

describe('input', () => {
  it('waits for a page that attaches its handlers after a timer', async () => {
    const page = `<button>Go</button><script>setTimeout(() => { $('button').onclick = () => did(1) }, 1200)</script>`;
    expectPass(await play(page, [GO]), ['1']);
  });

  it('goes key by key to a mask that listens on the form, and to boxes of one character', async () => {
    const mask = `<form onbeforeinput="event.data?.length > 1 && event.preventDefault()"><input></form>`;
    expectPass(await play(mask + saving("did($('input').value)"), [fill('input', 'a1b2'), GO]), ['a1b2']);
    const box = '<input size="1" maxlength="1" oninput="this.nextElementSibling.focus()">';
    const code = `<p>${box.repeat(3)}${saving("did([...this.parentNode.children].map((e) => e.value).join(''))")}`;
    expectPass(await play(code, [fill('input >> nth=0', '417'), GO]), ['417']);
  });

  it("does not go to a control that the profile's disabled selectors match", async () => {
    const page = `<a class="off" onclick="did(1)"><b>Go</b></a>`;
    const steps = [click("text('Go')", { wait_timeout_ms: 1200 })];
    expectFailure(await play(page, steps, { profile: { disabled: '.off' } }), 's1', 'disabled');
  });
});

describe('evidence', () => {
  it("takes an earlier write's message only from a step whose own write was accepted", async () => {
    const page = `${saving("await did(1); note.textContent = 'Done'")}${saving('', 'Dead')}<p id="note"></p>`;
    const dead = click(button('Dead'), { wait_for: "text('Done')", ...SOON });
    expectPass(await play(page, [GO_UNTIL_DONE, GO_UNTIL_DONE]), ['1', '1']);
    expectFailure(await play(page, [GO_UNTIL_DONE, dead]), 's2', 'not_found', ['1']);
  });

  it("minds a parameter's letter case in a context", async () => {
    const page = ['Physics', 'Maths']
      .map((name) => `<section><h2>${name}</h2>${saving(`did('${name}')`)}</section>`)
      .join('');
    const inSection = (name, rest) => play(page, [{ ...GO, context: '{name} section', ...rest }], { params: { name } });
    expectPass(await inSection('Physics'), ['Physics']);
    expectFailure(await inSection('physics', SOON), 's1', 'ambiguous');
  });

  it('does not take a longer link for the one that must be gone', async () => {
    const steps = [step('assert', "link:text('{name}')", { state: 'hidden' })];
    expectPass(await play('<a href="#">old billing</a>', steps, { params: { name: 'billing' } }), []);
  });
});

describe('a row condition', () => {
  /** A list that the server keeps. The page hides a row before it has asked. */
  function site({ status = 200, applies = true, after = '' } = {}) {
    let names = ['mail', 'web'];
    const row = (name) =>
      `<tr><td>${name}<td>${saving(`this.closest('tr').remove(); await fetch('/drop', { method: 'POST' }); ${after}`)}`;
    return {
      '/': (_request, response) =>
        response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(`<h1>Pools</h1><table><tr><th>Name<th>${names.map(row).join('')}</table>`),
      '/drop': (_request, response) => {
        if (applies) names = ['mail'];
        response.writeHead(status).end();
      },
      '/checks': '<h1>Checks</h1><table><tr><th>Name<tr><td>web</table>',
    };
  }
  const AMPLY = { wait_timeout_ms: 20_000 };
  /** A row that stays is waited for this long. Each load of its list has to fit into the same time. */
  const STAYS = { timeoutMs: 5000 };
  const DROP = click("row:has-text('{name}') >> button", AMPLY);
  const drop = (pages, { steps = [DROP], ...options } = {}) =>
    play(pages, steps, {
      operation: 'delete',
      params: { name: 'web' },
      postconditions: ['resource_removed_from_list'],
      options,
    });

  it('is read back after a 202', async () => {
    expect(await drop(site({ status: 202 }))).toMatchObject({ status: 'pass', proof: 'confirmed' });
    expectFailure(await drop(site({ status: 202, applies: false }), STAYS), undefined, 'postcondition_failed');
  });

  it('is read back under verify, which catches a 200 that did nothing', async () => {
    expect(await drop(site(), { verify: true })).toMatchObject({ status: 'pass', proof: 'confirmed' });
    expectFailure(await drop(site({ applies: false }), { verify: true, ...STAYS }), undefined, 'postcondition_failed');
  });

  it('is read back on its own list, not on the one with a namesake where the run ends', async () => {
    const steps = [DROP, { action: 'navigate', url: '/checks', ...AMPLY }];
    expect((await drop(site(), { steps })).conditions).toEqual([
      { name: 'resource_removed_from_list', status: 'verified' },
    ]);
    expectFailure(await drop(site({ applies: false }), { steps, ...STAYS }), undefined, 'postcondition_failed');
  });

  it('takes / and /#/ for one list', async () => {
    const pages = site({ applies: false, after: "location.hash = '/'" });
    expect((await drop(pages)).conditions[0].status).toBe('verified');
  });

  it("is not checked as a precondition on a child's page", async () => {
    const children = { 'thing/look': workflowOf([], { id: 'look', operation: 'read' }) };
    const workflow = { operation: 'read', preconditions: ['resource_exists: db'], children };
    const child = { id: 'child', action: 'run-workflow', workflow: 'thing/look' };
    const run = await play(site(), [], { ...workflow, steps: [child, { id: 'hover', ...step('hover', 'h1') }] });
    expect([run.status, run.conditions[0].status]).toEqual(['pass', 'unchecked']);
  });

  it('is checked as a precondition before any input, where the page has a list', async () => {
    const needing = (pages, name) =>
      play(pages, [click('button >> nth=0')], { operation: 'test', preconditions: [`resource_exists: ${name}`] });
    expect((await needing(site(), 'web')).conditions).toEqual([{ name: 'resource_exists', status: 'verified' }]);
    expect(await needing(site(), 'db')).toMatchObject({ error: { code: 'precondition_failed' }, writes: [] });
    const { status, conditions } = await needing(saving('did(1)'), 'db');
    expect([status, conditions[0].reason]).toEqual(['pass', 'the page that the workflow opens has no list']);
  });
});
