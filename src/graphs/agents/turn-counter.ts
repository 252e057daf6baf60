import { tooManyTurns } from './failures.js';
import type { AgentEvent } from './strategy.js';

/** For agents that neither count nor limit their turns. A turn is what the model does after its last tool's result. */
export class TurnCounter {
  turns = 0;
  #isBetweenTurns = true;
  readonly #running = new Set<string>();

  constructor(
    private readonly agent: string,
    private readonly maxTurns = Number.POSITIVE_INFINITY,
  ) {}

  /** Throws at the first event of a turn beyond the limit. */
  count(event: AgentEvent): void {
    if (event.type === 'tool-end') {
      this.#running.delete(event.id);
      this.#isBetweenTurns = this.#running.size === 0;
    }
    if (event.type !== 'text' && event.type !== 'tool-start') return;
    if (this.#isBetweenTurns) this.turns += 1;
    this.#isBetweenTurns = false;
    if (event.type === 'tool-start') this.#running.add(event.id);
    if (this.turns > this.maxTurns) throw tooManyTurns(this.agent, this.maxTurns);
  }
}
