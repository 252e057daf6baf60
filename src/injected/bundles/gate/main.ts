// Chrome cannot pause what goes over a socket. So under a check this runs first in every page and worker, and keeps
// each WebSocket message until Node has said whether it may leave. With no answer, it never does.

import { GATE_ANSWER, GATE_ASKED, type SocketMessage } from './protocol.js';

const scope = globalThis as unknown as Record<string, unknown>;
const { apply } = Reflect;
const { stringify } = JSON;
const waiting = new Map<number, () => void>();
let lastId = 0;

function ask(socket: WebSocket, body: string | undefined, whenAllowed: () => void): void {
  const message: SocketMessage = { id: ++lastId, url: socket.url, body };
  waiting.set(message.id, whenAllowed);
  (scope[GATE_ASKED] as ((payload: string) => void) | undefined)?.(stringify(message));
}

/** The page may use its buffer again as soon as `send` returns. */
function copyOf(data: unknown): unknown {
  if (data instanceof ArrayBuffer) return data.slice(0);
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  return data instanceof Blob ? data : String(data);
}

if (!(GATE_ANSWER in scope)) {
  scope[GATE_ANSWER] = (id: number, isAllowed: boolean): void => {
    if (isAllowed) waiting.get(id)?.();
    waiting.delete(id);
  };
  WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
    apply(native, socket: WebSocket, [given]) {
      // Here the native one throws, as the page expects.
      if (socket.readyState === WebSocket.CONNECTING) return apply(native, socket, [given]);
      const data = copyOf(given);
      ask(socket, typeof data === 'string' ? data : undefined, () => apply(native, socket, [data]));
    },
  });
  // What these send can be neither paused nor judged. A page that finds them missing falls back on HTTP or a socket.
  for (const name of ['WebTransport', 'WebSocketStream', 'RTCPeerConnection', 'webkitRTCPeerConnection'])
    delete scope[name];
  const registration = scope.ServiceWorkerRegistration as { prototype: { backgroundFetch?: unknown } } | undefined;
  delete registration?.prototype.backgroundFetch;
}
