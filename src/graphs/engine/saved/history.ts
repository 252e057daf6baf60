import { type StateChange, WorkflowState } from '../state.js';
import type { Encoded } from './encoding.js';
import type { JournalRecord, SavedChange } from './journal.js';

/** A visit to a node, or with no `node` the input. */
interface Entry {
  node?: string;
  changes: SavedChange[];
  finished: boolean;
  mayHaveWritten: boolean;
  /** Run alone, before the run itself had reached the node. */
  isAhead?: boolean;
}

/** What a journal says has happened. A node that was run again alone has its new changes in the old visit's place. */
export class RunHistory {
  readonly #entries: Entry[] = [];
  /** The visit that the run did not get past. */
  #unfinished: Entry | undefined;

  constructor(records: JournalRecord[]) {
    let visit: Entry | undefined;
    for (const record of records) {
      if (record.type === 'input')
        this.#entries.push({ changes: record.changes, finished: true, mayHaveWritten: false });
      else if (record.type === 'start') visit = this.#start(record.node, record.alone === true);
      else if (record.type === 'writes' && visit) visit.mayHaveWritten = record.possible;
      else if (record.type === 'end' && visit && record.finished) this.#finish(visit, record.changes);
    }
  }

  get unfinishedNode(): string | undefined {
    return this.#unfinished?.node;
  }

  /** The nodes of the finished visits, in order. */
  get path(): string[] {
    return this.#entries.flatMap(({ node, finished, isAhead }) =>
      node !== undefined && finished && !isAhead ? node : [],
    );
  }

  /** A node that may have written, and that resuming could run again. */
  get nodeThatMayHaveWritten(): string | undefined {
    const atRisk = new Set<string | undefined>();
    for (const { node, finished, isAhead, mayHaveWritten } of this.#entries) {
      if (finished && !isAhead) atRisk.delete(node);
      else if (mayHaveWritten) atRisk.add(node);
    }
    return [...atRisk][0];
  }

  hasReached(node: string): boolean {
    return this.#lastVisit(node) !== -1;
  }

  /** After the last finished node. */
  stateToResume(): Record<string, Encoded> {
    return stateAfter(this.#entries.filter(({ isAhead }) => !isAhead));
  }

  /** Before the last visit to the node; with no such visit, the latest. */
  stateBefore(node?: string): Record<string, Encoded> {
    const index = node === undefined ? -1 : this.#lastVisit(node);
    return stateAfter(index === -1 ? this.#entries : this.#entries.slice(0, index));
  }

  #lastVisit(node: string | undefined): number {
    return this.#entries.findLastIndex((entry) => entry.node === node && !entry.isAhead);
  }

  #start(node: string, isAlone: boolean): Entry {
    const visit: Entry = { node, changes: [], finished: false, mayHaveWritten: false };
    if (isAlone && this.hasReached(node)) return visit;
    this.#entries.push(visit);
    if (isAlone) visit.isAhead = true;
    else this.#unfinished = visit;
    return visit;
  }

  #finish(visit: Entry, changes: SavedChange[]): void {
    const target = visit.isAhead ? visit : this.#entries[this.#lastVisit(visit.node)];
    if (target) Object.assign(target, { changes, finished: true });
    if (visit === this.#unfinished) this.#unfinished = undefined;
  }
}

function stateAfter(entries: Entry[]): Record<string, Encoded> {
  const state = new WorkflowState();
  for (const change of entries.flatMap(({ changes }) => changes)) state.apply(change as StateChange);
  return state.getAll();
}
