import { createRequire } from 'node:module';
import { type Deadline, LATE } from '../../core/deadline.js';
import { codeOf, InputError, messageOf, SurroundingsError } from '../../core/errors.js';
import type { Log } from '../../core/log.js';
import { shownAddress } from '../failure.js';
import { type Client, Connection } from './connection.js';

interface Library {
  (options: { target: string; protocol: { domains: [] } }): Promise<Client>;
  Version(options: { host: string; port: string; secure: boolean }): Promise<{ webSocketDebuggerUrl: string }>;
}

/** Loaded on first use, and best while Chrome starts. */
export function loadLibrary(): Library {
  return createRequire(import.meta.url)('chrome-remote-interface');
}

async function socketOf(address: URL): Promise<string> {
  if (address.protocol.startsWith('ws')) return address.href;
  const secure = address.protocol === 'https:';
  const host = address.hostname.replace(/^\[|\]$/g, '');
  const version = await loadLibrary().Version({ host, port: address.port || (secure ? '443' : '80'), secure });
  // Behind a tunnel, Chrome names a host that only it can reach.
  return `${secure ? 'wss' : 'ws'}://${address.host}${new URL(version.webSocketDebuggerUrl).pathname}`;
}

/** Connects to `http://host:port`, a bare port or a WebSocket address. */
export async function connectTo(endpoint: string, deadline: Deadline, log: Log): Promise<Connection> {
  const spelled = /^\d+$/.test(endpoint) ? `127.0.0.1:${endpoint}` : endpoint;
  const url = spelled.includes('://') ? spelled : `http://${spelled}`;
  if (!/^(http|ws)s?:/i.test(url) || !URL.canParse(url)) {
    throw new InputError('invalid_cdp_url', `"${endpoint}" is not a browser's address, such as http://127.0.0.1:9222`);
  }
  let cause = 'it did not answer';
  try {
    // Commands are sent by name, so the library need not fetch the protocol and build a method for each.
    const opening = socketOf(new URL(url)).then((target) => loadLibrary()({ target, protocol: { domains: [] } }));
    const client = await deadline.race(opening);
    if (client !== LATE) return new Connection(client, log);
  } catch (error) {
    deadline.throwIfAborted();
    cause = codeOf(error) ?? messageOf(error).slice(0, 100);
  }
  throw new SurroundingsError(
    'browser_unreachable',
    `no Chrome answers at ${shownAddress(url)} (${cause}). Start one with --remote-debugging-port=9222 and a --user-data-dir`,
  );
}
