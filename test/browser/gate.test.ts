import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { CatalogWorkflowRunner, CdpBrowserTool } from '../../src/runner/public.js';
import { tempFolder } from '../support/cli.js';
import { button, click, workflowOf } from '../support/pages.js';

let browser: CdpBrowserTool;
beforeAll(async () => {
  browser = await CdpBrowserTool.launch();
});
afterAll(() => browser?.close());

const POST = `fetch('/write', { method: 'POST', body: 'x' })`;
const SOCKET = `const socket = new WebSocket('ws://' + location.host + '/write');
  const opened = new Promise((resolve) => (socket.onopen = resolve));`;
const SEND = `socket.send('remove x')`;
const IN_WORKER = (work, ready = 'const opened = Promise.resolve();') => `${ready}
  const listen = (port) => (port.onmessage = ({ data, source }) =>
    data === 'go' ? ${work} : opened.then(() => (source ?? port).postMessage('ready')));
  listen(self); self.onconnect = ({ ports }) => listen(ports[0]);`;
const WORKERS = {
  worker: `const port = new Worker('/worker.js'); await new Promise((ready) => { port.onmessage = ready; port.postMessage('') });`,
  'shared worker': `const { port } = new SharedWorker('/worker.js'); await new Promise((ready) => { port.onmessage = ready; port.postMessage('') });`,
  'service worker': `navigator.serviceWorker.register('/worker.js'); const port = (await navigator.serviceWorker.ready).active;
    await new Promise((ready) => { navigator.serviceWorker.onmessage = ready; port.postMessage('') });`,
};
const frame = (src) => `const frame = document.createElement('iframe'); frame.src = ${src};
  await new Promise((loaded) => { frame.onload = loaded; document.body.append(frame) });`;
const submit = (target) =>
  `Object.assign(document.body.appendChild(document.createElement('form')), { method: 'post', action: '/write', target: '${target}' }).submit()`;
const atUnload = (work) => ({ ready: `onpagehide = () => ${work};`, go: `location = '/left'` });

/** Each kind: what the page gets ready, what its Save button does, and the script of its worker. */
const KINDS = {
  fetch: { go: POST },
  'synchronous request': {
    go: `{ const call = new XMLHttpRequest(); call.open('PUT', '/write', false); call.send('x') }`,
  },
  'keepalive fetch': { go: `fetch('/write', { method: 'DELETE', keepalive: true })` },
  blob: { go: `fetch('/write', { method: 'POST', body: new Blob(['x']) })` },
  beacon: { go: `navigator.sendBeacon('/write', 'x')` },
  form: { go: submit('_self') },
  'form into a new tab': { go: submit('_blank') },
  frame: { ready: frame(`'/frame'`), go: `frame.contentWindow.postMessage('go', '*')` },
  'frame of another site': {
    ready: frame(`'http://localhost:' + location.port + '/frame'`),
    go: `frame.contentWindow.postMessage('go', '*')`,
    isDropped: true,
  },
  popup: { go: `open('/popup', '', 'noopener')` },
  'beacon at unload': { ...atUnload(`navigator.sendBeacon('/write', 'x')`), isDropped: true },
  'fetch at unload': { ...atUnload(`fetch('/write', { method: 'POST', keepalive: true })`), isDropped: true },
  'page that tries again as it is closed': {
    ready: `onpagehide = () => navigator.sendBeacon('/write', 'x');`,
    go: `(function send() { ${POST}.catch(send) })()`,
  },
  socket: { ready: `${SOCKET} await opened;`, go: SEND },
  'binary message': { ready: `${SOCKET} await opened;`, go: 'socket.send(new Uint8Array(3))' },
  ...Object.fromEntries(
    Object.entries(WORKERS).flatMap(([name, ready]) => [
      [name, { ready, go: `port.postMessage('go')`, worker: IN_WORKER(POST) }],
      [`socket of a ${name}`, { ready, go: `port.postMessage('go')`, worker: IN_WORKER(SEND, SOCKET) }],
    ]),
  ),
};

async function serve({ ready = '', go, worker = '' }) {
  const writes = [];
  const pages = {
    '/': `<body><script type="module">${ready}
      const save = document.body.appendChild(document.createElement('button'));
      save.append('Save'); save.onclick = () => ${go}</script>`,
    '/frame': `<script>onmessage = () => ${POST}</script>`,
    '/popup': `<script>${POST}</script>`,
    '/worker.js': worker,
  };
  const server = createServer(async (request, response) => {
    if (request.method !== 'GET') writes.push(`${request.method} ${await text(request)}`);
    response.writeHead(200, { 'content-type': request.url.endsWith('.js') ? 'text/javascript' : 'text/html' });
    response.end(pages[request.url] ?? '<p>Done</p>');
  });
  new WebSocket.Server({ server }).on('connection', (socket) =>
    socket.on('message', (data) => writes.push(`WS ${data}`)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, writes };
}

describe('the gate of a check', () => {
  test.each(Object.entries(KINDS))('stops a write by %s, which a real run sends', async (_, kind) => {
    const { baseUrl, writes } = await serve(kind);
    const tool = await browser.newContext();
    onTestFinished(() => tool.close());
    const save = click(button('Save'), { wait_timeout_ms: 30_000 });
    const workflow = workflowOf([{ action: 'wait', selector: button('Save') }, save], {
      operation: kind.isDropped ? 'read' : 'create',
    });
    const run = (check) =>
      new CatalogWorkflowRunner(tool, {}).run(workflow, { baseUrl, check, screenshotDir: tempFolder() });

    const checked = await run(true);
    expect(checked.error).toBeUndefined();
    if (kind.isDropped) expect(checked.status).not.toBe('fail');
    else expect(checked).toMatchObject({ status: 'checked', held: [{ stepId: 's2', path: '/write' }] });
    expect(writes).toEqual([]);

    const real = run(false);
    await expect.poll(() => writes, { timeout: 30_000 }).toHaveLength(1);
    await tool.close();
    await real;
  });
});
