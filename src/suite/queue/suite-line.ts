import { randomUUID } from 'node:crypto';
import type { Redis } from 'ioredis';
import { Deadline, LATE } from '../../core/deadline.js';
import {
  type Claimant,
  countListeners,
  onMessage,
  PREFIX,
  type Question,
  type Reply,
  type Request,
} from './protocol.js';

/**
 * A suite waits 8 ticks for Redis to come back, and counts a case as lost after 15 ticks without word from its worker.
 */
const ANSWER_TIMEOUT_TICKS = { claim: 10, beat: 1, report: 15 };
const MAX_REMEMBERED_SUITES = 1000;

/** A worker's way to ask the process of a suite. */
export class SuiteLine {
  readonly channel = `${PREFIX}:worker:${randomUUID()}`;
  readonly #awaited = new Map<string, (yes: boolean) => void>();
  /** Suites that left a claim unanswered. Their other jobs are not worth the same wait. */
  readonly #silent = new Set<string>();

  /** `subscriber` must be subscribed to `channel`. */
  constructor(
    private readonly redis: Redis,
    subscriber: Redis,
    private readonly tickMs: number,
  ) {
    onMessage<Reply>(subscriber, ({ id, yes }) => this.#awaited.get(id)?.(yes === true));
  }

  /** Asks the suite whether this worker may run the case. Only one is ever allowed, and no answer counts as no. */
  async claim(suite: string, claimant: Claimant): Promise<boolean> {
    const isDoubtful = this.#silent.has(suite);
    if (isDoubtful && (await countListeners(this.redis, suite).catch(() => 0)) === 0) return false;
    const answer = await this.ask(suite, claimant, { type: 'claim' }, isDoubtful ? 1 : undefined);
    if (this.#silent.size >= MAX_REMEMBERED_SUITES) this.#silent.clear();
    if (answer === undefined) this.#silent.add(suite);
    else this.#silent.delete(suite);
    return answer === true;
  }

  /** Asks once a tick until there is an answer. Undefined when none came. */
  async ask(
    suite: string,
    claimant: Claimant,
    question: Question,
    ticks = ANSWER_TIMEOUT_TICKS[question.type],
  ): Promise<boolean | undefined> {
    const request: Request = { ...question, ...claimant, id: randomUUID(), replyTo: this.channel };
    const text = JSON.stringify(request);
    const reply = new Promise<boolean>((resolve) => this.#awaited.set(request.id, resolve));
    try {
      for (let tick = 0; tick < ticks; tick++) {
        if (this.redis.status === 'ready') this.redis.publish(suite, text).catch(() => {});
        const answer = await new Deadline(this.tickMs).race(reply);
        if (answer !== LATE) return answer;
      }
      return undefined;
    } finally {
      this.#awaited.delete(request.id);
    }
  }
}
