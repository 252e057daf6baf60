import { describe, expect, it } from 'vitest';
import { BRIEFLY, button, click, expectFailure, expectPass, step, usePages, workflowOf } from '../support/pages.js';

const play = usePages();

const saving = (script) => `<button onclick="(async () => { ${script} })()">Go</button>`;
const GO = click(button('Go'));
const GO_UNTIL_DONE = click(button('Go'), { wait_for: "text('Done')" });

describe('a write that goes wrong', () => {
  it('fails its step with the method, path, status and the words of the page, though wait_for is met', async () => {
    const run = await play(saving("say('Done'); await did(1, '?status=409&wait=300'); say('That name is taken')"), [
      GO_UNTIL_DONE,
      GO,
    ]);
    expectFailure(run, 's1', 'write_refused');
    expect(run.error.message).toMatch(/POST \/api\/did was refused with 409.*That name is taken/);
    expect(run).toMatchObject({
      sideEffects: 'possible',
      writes: [{ stepId: 's1', method: 'POST', path: '/api/did', status: 409 }],
    });
  });

  it('ends the wait for a wait_for that will never come', async () => {
    const forEver = { ...GO_UNTIL_DONE, wait_timeout_ms: 600_000 };
    expectFailure(await play(saving("await did(1, '?status=500')"), [forEver]), 's1', 'write_refused');
  });

  it.each(['drop', 'hang'])('fails when the answer never comes (%s)', async (fault) => {
    const run = await play(saving(`did(1, '?${fault}').catch(() => {}); say('Done')`), [
      { ...GO_UNTIL_DONE, wait_timeout_ms: 3000 },
    ]);
    expectFailure(run, 's1', 'write_unanswered');
    expect(run.writes).toEqual([
      { stepId: 's1', method: 'POST', path: '/api/did', status: null, verdict: 'unanswered' },
    ]);
  });

  it('is put down to its step when it goes out late', async () => {
    const run = await play(saving("say('Done'); setTimeout(() => did(1, '?status=403'), 700)"), [
      GO_UNTIL_DONE,
      step('assert', "text('Done')"),
    ]);
    expectFailure(run, 's1', 'write_refused');
  });

  it('is forgiven when the page repeats it with success', async () => {
    const statuses = [503, 200];
    const send = "fetch('/save', { method: 'POST', body: 1 })";
    const pages = {
      '/': saving(`await ${send}; setTimeout(() => ${send}.then(() => say('Done')), 600)`),
      '/save': (_request, response) => response.writeHead(statuses.shift()).end(),
    };
    const run = await play(pages, [GO_UNTIL_DONE]);
    expectPass(run, []);
    expect(run.writes.map(({ status }) => status)).toEqual([503, 200]);
  });

  it('is not forgiven for another write to the same address', async () => {
    expectFailure(
      await play(saving("await did('save', '?status=400'); await did('audit'); say('Done')"), [GO_UNTIL_DONE]),
      's1',
      'write_refused',
      ['audit'],
    );
  });

  it('fails a form that is posted and refused', async () => {
    const pages = {
      '/': '<form method="post" action="/save?status=422"><button>Go</button></form>',
      '/save': '<p>Port is out of range</p>',
    };
    const run = await play(pages, [GO]);
    expectFailure(run, 's1', 'write_refused');
    expect(run.error.message).toContain('Port is out of range');
  });

  it("does not count the profile's reads, another origin or the page's own heartbeat", async () => {
    const page = `${saving(`await Promise.allSettled([post('/api/data/top?status=500'), post('/track?status=500'), post('OTHER/x?status=500'), beat()]); say('Done')`)}
      <script>const post = (url) => fetch(url, { method: 'POST', mode: 'no-cors' }); const beat = () => post('/beat?status=500'); beat().then(() => say('Up'))</script>`;
    const run = await play(page, [step('wait', "text('Up')"), GO_UNTIL_DONE], { profile: { reads: ['POST /track'] } });
    expectPass(run, []);
    expect(run.writes.map(({ path }) => path)).toEqual(['/x']);
  });
});

describe('a write that is slow', () => {
  it.each([
    ['in flight', "did(1, '?wait=900')"],
    ['debounced', 'setTimeout(() => did(1), 900)'],
    ['behind a check', "await fetch('/x?wait=600'); did(1, '?wait=200')"],
  ])('is not cut short by the end of the run or a navigation when %s', async (_state, script) => {
    const page = saving(`say('Done'); ${script}`);
    expectPass(await play(page, [GO_UNTIL_DONE, { action: 'navigate', url: '/' }, GO_UNTIL_DONE]), ['1', '1']);
  });
});

describe("the profile's errors", () => {
  const BANNER = `document.body.insertAdjacentHTML('beforeend', '<div><b>We found 2 errors</b><p>Host is required</p></div>')`;

  it.each([
    ['at once', BANNER],
    [
      'after an accepted write, though wait_for was met',
      `say('Done'); await fetch('/x?wait=300', { method: 'PUT' }); ${BANNER}`,
    ],
  ])('fail the step with their text, %s', async (_when, script) => {
    const run = await play(saving(script), [GO_UNTIL_DONE]);
    expectFailure(run, 's1', 'page_error');
    expect(run.error.message).toContain('We found 2 errors Host is required');
  });
});

describe('side effects', () => {
  const FAIL = click(button('Missing'), BRIEFLY);

  it.each([
    ['none', 'only a read', "await fetch('/x')"],
    ['possible', 'a write', "await fetch('/x', { method: 'DELETE' })"],
    ['possible', 'a navigation', "location = '/?again'"],
    ['possible', "a worker's write", "new Worker('/worker.js')"],
  ])('are %s after %s', async (sideEffects, _what, script) => {
    const worker = (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end("fetch('/x', { method: 'POST' })");
    expect(await play({ '/': saving(script), '/worker.js': worker }, [GO, FAIL])).toMatchObject({
      status: 'fail',
      sideEffects,
    });
  });
});

describe('postconditions', () => {
  const list = (script) =>
    `<table><tr><th>Name</th></tr><tr><td>mail</td></tr><tr id="row"><td>web</td></tr></table>${saving(script)}`;
  const REMOVED = {
    params: { name: 'web' },
    postconditions: ['resource_removed_from_list'],
    options: { timeoutMs: 4000 },
  };
  const statusOf = (run) => run.conditions.map(({ status }) => status).join();

  it.each([
    ['verified', 'it is removed', 'await did(1); row.remove()'],
    ['verified', 'the whole table goes', "await did(1); $('table').remove()"],
    ['failed', 'nothing happens', 'await did(1)'],
    [
      'failed',
      'it comes back with the reload',
      "const old = row; row.remove(); await did(1); await fetch('/x?wait=600'); $('tbody').append(old)",
    ],
    [
      'failed',
      'the reload fails, and it is there when read back',
      "await did(1); $('table').remove(); await fetch('/x?status=500')",
    ],
    [
      'failed',
      'another page is shown, and it is there when read back',
      "await did(1); history.pushState(0, '', '/home'); $('table').remove()",
    ],
  ])('call a removal %s when %s', async (status, _case, script) => {
    const run = await play(list(script), [GO], REMOVED);
    expect([statusOf(run), run.status]).toEqual([status, status === 'failed' ? 'fail' : 'pass']);
  });

  it('do not take an answer that the page never reads for one that is still coming', async () => {
    const unread = (_request, response) => response.writeHead(200, { 'cache-control': 'no-store' }).end('{}');
    const run = await play(
      { '/': list("await fetch('/unread'); $('table').remove()"), '/unread': unread },
      [GO],
      REMOVED,
    );
    expect(statusOf(run)).toBe('verified');
  });

  it('cannot verify the removal of a row that was never seen', async () => {
    expect(statusOf(await play(list(''), [GO], { ...REMOVED, params: { name: 'other' } }))).toBe('unchecked');
  });

  it("count a child's proof for its parent", async () => {
    const children = {
      'thing/delete': workflowOf([GO], {
        id: 'child',
        params: { name: {} },
        postconditions: ['resource_removed_from_list'],
      }),
    };
    const steps = [
      { action: 'run-workflow', workflow: 'thing/delete', with: { name: '{name}' } },
      { action: 'navigate', url: '/home' },
    ];
    const run = await play({ '/': list('row.remove()'), '/home': 'Home' }, steps, { ...REMOVED, children });
    expect(statusOf(run)).toBe('verified,verified');
    expect(run.steps.map(({ stepId }) => stepId)).toEqual(['open', 's1', 's1/open', 's1/s1', 's2']);
  });

  it('verify a row and a list with nothing over it, and never pass a name that they do not know', async () => {
    const postconditions = ['resource_name_in_list: web', 'list_page_visible', 'backup_made'];
    expect(statusOf(await play(list(''), [GO], { postconditions }))).toBe('verified,verified,unchecked');
  });

  it('fail while a dialog is left open', async () => {
    const run = await play(`${list('')}<dialog open>Edit</dialog>`, [], {
      postconditions: ['list_page_visible'],
      options: { timeoutMs: 4000 },
    });
    expectFailure(run, undefined, 'postcondition_failed');
  });
});
