import { isRecord } from '../../core/data-path.js';
import type { Session } from '../cdp/connection.js';
import { parseJson } from './content.js';
import type { Limits } from './limits.js';
import type { Exchange } from './log.js';
import { verdictOf } from './verdicts.js';

const TEXT_FRAME = 1;
const MOST_AWAITED = 100;

interface Listener {
  /** Gives the message's record if it counts as a write. */
  sent(url: string, body: string | undefined): Exchange | undefined;
  /** The message got its reply, or will get none. */
  changed(message: Exchange): void;
}

interface Socket {
  url: string;
  /** The messages that may yet get a reply, oldest first. */
  awaited: { callId?: string; message: Exchange }[];
}

function callIdOf(text: string | undefined): string | undefined {
  const data = parseJson(text);
  const id = isRecord(data) ? (data.id ?? data.requestId ?? data.request_id ?? data.ref) : undefined;
  return typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
}

/** The message that a reply answers: the one with its id. A reply with no id answers the oldest, if it says no. */
export function messageAnsweredBy(reply: string, awaited: Socket['awaited']): Exchange | undefined {
  const replyId = callIdOf(reply);
  const named = awaited.find(({ callId }) => callId !== undefined && callId === replyId);
  if (named) return named.message;
  // The server may push news of its own first, so a refusal counts even after another reply.
  const candidates = awaited.filter(({ callId }) => callId === undefined || replyId === undefined);
  const message = (candidates.find(({ message }) => !message.isOver) ?? candidates.at(-1))?.message;
  if (!message) return undefined;
  const isRefusal = verdictOf({ ...message, reply }) === 'refused';
  return isRefusal || (!message.isOver && callIdOf(message.body) === undefined) ? message : undefined;
}

/** Pairs WebSocket messages with their replies. */
export class Sockets {
  readonly #sockets = new Map<string, Socket>();

  constructor(
    private readonly limits: Limits,
    private readonly listener: Listener,
  ) {}

  watch(session: Session): void {
    session.on('Network.webSocketCreated', ({ requestId, url }) => this.#sockets.set(requestId, { url, awaited: [] }));
    session.on('Network.webSocketFrameSent', ({ requestId, response }) => {
      // A socket that was opened before the tab was attached to has no known address.
      const socket = this.#sockets.get(requestId) ?? { url: 'ws://unknown.invalid/', awaited: [] };
      this.#send(socket, response.opcode === TEXT_FRAME ? response.payloadData : undefined);
    });
    session.on('Network.webSocketFrameReceived', ({ requestId, response: { payloadData: reply } }) => {
      const socket = this.#sockets.get(requestId);
      const message = socket && messageAnsweredBy(reply, socket.awaited);
      if (!message) return;
      message.reply = reply;
      if (verdictOf(message) !== 'opaque') socket.awaited = socket.awaited.filter((each) => each.message !== message);
      this.listener.changed(message);
    });
    session.on('Network.webSocketClosed', ({ requestId }) => {
      for (const { message } of this.#sockets.get(requestId)?.awaited ?? []) this.listener.changed(message);
      this.#sockets.delete(requestId);
    });
  }

  #send(socket: Socket, body: string | undefined): void {
    const message = this.listener.sent(socket.url, body);
    if (!message) return;
    const callId = callIdOf(body);
    socket.awaited = [...socket.awaited.slice(-MOST_AWAITED), { callId, message }];
    // Many messages are never answered, and that is no fault.
    const waitMs = callId === undefined ? this.limits.socketReplyMs : this.limits.socketCallMs;
    setTimeout(() => this.listener.changed(message), waitMs).unref();
  }
}
