// BullMQ carries the cases, but does not decide whether one runs: it hands a job out again after a worker dies or Redis
// comes back from a snapshot. A worker asks the suite's own process first, over publish/subscribe, which Redis never
// stores or replays, and that process says yes once for each case.

import type { Redis } from 'ioredis';
import type { CaseOutcome, PlayedRun, Reason } from '../outcome.js';

/** In every key and channel, so that processes of different protocols never meet. */
export const PREFIX = 'catwalk:v1';

/**
 * Both sides count timer ticks, not clock time, so that a process which was paused does not think the other went
 * silent.
 */
export const TICK_MS = 1000;

export interface QueueAddress {
  url: string;
  queue: string;
}

export interface Ticket<Payload> {
  /** Where the suite's process listens. Random, so no later run of the suite answers for an earlier one. */
  channel: string;
  index: number;
  name: string;
  payload: Payload;
}

/** What a worker has to say about a case. */
export interface CaseReport {
  outcome: CaseOutcome;
  /** The worker can run no case of this suite, for instance because its `setup` failed there. */
  fatal?: { reason: Reason; setup: PlayedRun[] };
  /** PNGs in base64, by the paths that the runs name. */
  screenshots: Record<string, string>;
  /** Snapshots in the same way, but gzipped. An older worker sends none. */
  snapshots?: Record<string, string>;
  /** Downloaded files, in the same way. One that is missing here stays on the worker. */
  downloads?: Record<string, string>;
  /** The newest version of jobs that the worker reads. Absent for version 1. */
  jobVersion?: number;
}

/** `claim`: may I run it? `beat`: I am running it; shall I go on? `report`: it has ended. Each may be repeated. */
export type Question = { type: 'claim' } | { type: 'beat' } | { type: 'report'; report: CaseReport };

export interface Claimant {
  index: number;
  /** Made anew each time a worker takes a job. */
  token: string;
  worker: string;
}

export type Request = Question & Claimant & { id: string; replyTo: string };

export interface Reply {
  id: string;
  yes: boolean;
}

/** Every worker of a queue subscribes to it, so they can be counted. Unlike keys, channels span databases. */
export function presenceChannel(redis: Redis, queue: string): string {
  return `${PREFIX}:${redis.options.db ?? 0}:${queue}:workers`;
}

export async function countListeners(redis: Redis, channel: string): Promise<number> {
  const [, count] = await redis.pubsub('NUMSUB', channel);
  return Number(count);
}

/** Calls `receive` with each JSON message. Anything else on the channel is not ours. */
export function onMessage<Message>(subscriber: Redis, receive: (message: Message) => void): void {
  subscriber.on('message', (_channel, text) => {
    let message: Message;
    try {
      message = JSON.parse(text);
    } catch {
      return;
    }
    if (typeof message === 'object' && message !== null) receive(message);
  });
}
