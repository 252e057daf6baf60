import { describe, expect, it } from 'vitest';
import { button, click, expectPass, fill, select, step, usePages } from '../support/pages.js';

const play = usePages();

const on = (words, script) => `<button onclick="(async () => { ${script} })()">${words}</button>`;
const POST = `<script>
  const post = (path, data = {}) => fetch(path, { method: 'POST', body: JSON.stringify(data) });
  const store = (data) => did(JSON.stringify(data));
</script>`;
const answer =
  (body, status = 200, type = 'application/json') =>
  (_request, response) =>
    response.writeHead(status, { 'content-type': type }).end(typeof body === 'string' ? body : JSON.stringify(body));
const SAVE = click(button('Save'), { wait_for: "text('Saved')" });
const SOON = { wait_timeout_ms: 3000 };
const UPDATE = { operation: 'update' };
const hopeful = (reply) => ({
  '/': POST + on('Save', "await (await post('/save')).text(); say('Saved')"),
  '/save': reply,
});
const outcomeOf = ({ status, proof, changed, sideEffects, error, warnings }) =>
  JSON.stringify({ status, proof, changed, sideEffects, error: error?.code, warnings });

function expectNoPass(run, done = []) {
  expect(run.done, run.error?.message).toEqual(done);
  expect(run.status, outcomeOf(run)).not.toBe('pass');
}

function expectUnconfirmed(run) {
  expect(run.writes, run.error?.message).toHaveLength(1);
  expect(run.proof, outcomeOf(run)).not.toBe('confirmed');
}

describe('a console that looks done and is not', () => {
  it('answers 200 with an error beside a request id', async () => {
    expectNoPass(await play(hopeful(answer({ error: 'Quota exceeded', requestId: 'r-7' })), [SAVE]));
  });

  it('answers 207 with a refusal of the only item', async () => {
    expectUnconfirmed(await play(hopeful(answer({ results: [{ status: 403 }] }, 207)), [SAVE]));
  });

  it('streams progress that ends in an error', async () => {
    const lines = '{"status":"Pulling"}\n{"error":"no space left"}\n';
    expectNoPass(await play(hopeful(answer(lines, 200, 'application/x-ndjson')), [SAVE]));
  });

  it('answers a write with its login page, without a redirect', async () => {
    const login = '<form><input name="user"><input type="password"><button>Sign in</button></form>';
    expectNoPass(await play(hopeful(answer(login, 200, 'text/html')), [SAVE]));
  });

  it('serves a posted form again with 200 and an invalid field', async () => {
    const form = (mark, rest) =>
      `<form method="post" action="/new"><input id="port" name="port" ${mark}>${rest}<button>Save</button></form>`;
    const pages = {
      '/': form('', ''),
      '/new': form('value="80" aria-invalid="true" aria-describedby="why"', '<span id="why">Port is in use</span>'),
    };
    expectNoPass(await play(pages, [fill('#port', '80'), click(button('Save'))]));
  });

  it('sends the option that was chosen before', async () => {
    const page = `${POST}<select id="tier"><option>bronze</option><option>gold</option></select>
      ${on('Save', "await store({ tier: 'bronze' }); say('Saved')")}`;
    expectNoPass(await play(page, [select('#tier', 'gold'), SAVE], UPDATE), ['{"tier":"bronze"}']);
  });

  it('saves the first field by itself and never the second', async () => {
    const page = `<input id="host" value="a.test" onchange="did(this.value)"><input id="port" value="80">`;
    const run = await play(page, [fill('#host', 'b.test'), fill('#port', '8443', SOON)], UPDATE);
    expectNoPass(run, ['b.test']);
  });

  it('refuses a field that saves itself by POST, in a panel that is then closed', async () => {
    const page = `<input id="host" value="a.test" onchange="did(this.value, '?status=422')">${on('Close', "say('Closed')")}`;
    expectNoPass(await play(page, [fill('#host', 'b.test'), click(button('Close'), SOON)], UPDATE));
  });

  it('refuses a write that it also sent as it loaded', async () => {
    const statuses = [200, 409];
    const pages = {
      '/': `${POST}${on('Save', "await post('/sync'); say('Saved')")}<script>post('/sync').then(() => say('Ready'))</script>`,
      '/sync': (_request, response) => response.writeHead(statuses.shift()).end(),
    };
    const run = await play(pages, [step('wait', "text('Ready')"), { ...SAVE, wait_timeout_ms: 4000 }], UPDATE);
    expect(statuses).toEqual([]);
    expectNoPass(run);
  });

  it('skips a create because an older row has the name', async () => {
    const pages = {
      '/': `${POST}<table><tr><th>Name</th></tr><tr><td>shop</td></tr></table>${on('Save', "await post('/save')")}`,
      '/save': answer({ skipped: 1 }),
    };
    const rest = { params: { name: 'shop' }, postconditions: ['resource_name_in_list'] };
    expectUnconfirmed(await play(pages, [click(button('Save'))], rest));
  });

  it('keeps a write in an outbox, to send on the next load', async () => {
    const page = `${on('Save', "localStorage.outbox = 'shop'; say('Saved')")}
      <script>if (localStorage.outbox) did(localStorage.outbox).then(() => say('Synced'))</script>`;
    const run = await play(page, [SAVE, { action: 'navigate', url: '/?again', wait_for: "text('Synced')" }], UPDATE);
    expect(run.done).toEqual(['shop']);
    expect(run.sideEffects, outcomeOf(run)).toBe('possible');
  });
});

describe('an honest console that looks as if it failed', () => {
  it('goes back to its single sign-on settings after saving them', async () => {
    const pages = {
      '/': '<form method="post" action="/api/did"><input type="hidden" name="issuer" value="a"><button>Save</button></form>',
      '/api/did': (_request, response) => response.writeHead(303, { location: '/settings/sso' }).end(),
      '/settings/sso': '<p>Saved</p>',
    };
    expectPass(await play(pages, [SAVE], UPDATE), ['issuer=a']);
  });

  it('sends minutes as seconds, beside a version that equals the old minutes', async () => {
    const page = `${POST}<input id="minutes" value="1">
      ${on('Save', "await store({ seconds: $('#minutes').value * 60, version: 1 }); say('Saved')")}`;
    expectPass(await play(page, [fill('#minutes', '5'), SAVE], UPDATE), ['{"seconds":300,"version":1}']);
  });

  it('answers 201 with the new object, which has a field called error', async () => {
    const pages = {
      '/': on('Save', "await did('incident'); say('Saved')"),
      '/api/did': answer({ id: 7, type: 'incident', status: 'open', error: 'Disk full' }, 201),
    };
    expectPass(await play(pages, [SAVE]), ['incident']);
  });
});
