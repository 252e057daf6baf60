// What a run did and saw, as plain records. Every rule about a pass is a pure function of these.

import type { SeenList } from '../../injected/protocol.js';

export type Verdict = 'accepted' | 'refused' | 'unanswered' | 'opaque';

/** An input or a `navigate`. What the page sends is put down to the last one. */
export interface Cause {
  /** Its place among all the log's records. */
  order: number;
  stepId: string;
  kind: 'press' | 'typing' | 'navigation';
  /** What was typed. */
  text?: string;
  /** A login form was showing. */
  isLogin?: boolean;
  /** Under a check: the input went to the login form itself. */
  signsIn?: boolean;
}

/** A request with its answer, or a WebSocket message with its reply. */
export interface Exchange {
  /** `WS` for a WebSocket message. */
  method: string;
  origin: string;
  path: string;
  search: string;
  /** Chrome's word for what asked, such as `Fetch`, `Document` or `Ping` (a beacon). */
  type?: string;
  /** Empty if it had none, and undefined if it was not captured. */
  body?: string;
  cause?: Cause;
  /**
   * Set if a timer sent it that is older than the last input: one that has always run, or one of an earlier input. What
   * the runner's own click sent counts as `background` too.
   */
  timer?: 'background' | 'earlier-input';
  toConsole: boolean;
  /** The origin of the page that sent it, where the request names one. */
  sender?: string;
  status: number | null;
  /** The body of the answer, where it was read. */
  reply?: string;
  /** The body of the answer never came whole. */
  isReplyCut?: boolean;
  /** A service worker made up the answer. */
  isFromServiceWorker?: boolean;
  /** Where the answer sent the page, and what it got there. */
  redirect?: { origin: string; path: string; toConsole: boolean; status: number | null };
  networkError?: string;
  /** Nothing more will be learnt of it. */
  isOver: boolean;
  /** When its answer came, or it ended without one, as an `order`. */
  answerOrder?: number;
}

export type Write = Exchange & { cause: Cause };

/** A step changed what a field holds. The values are known for a `fill`, and for a choice in a native dropdown. */
export interface Edit {
  order: number;
  stepId: string;
  /** The field, as a message names it. */
  field?: string;
  before?: string;
  after?: string;
  isChoice?: boolean;
}

/** A `wait_for`, wait, assert or row condition that held. */
export interface Check {
  order: number;
  /** What it saw was not there before the last input. */
  isNew: boolean;
  /** It was made on a page that was loaded afresh, and so stands for the writes of these steps. */
  readsBack?: string[];
}

/** A list was on the page during a step. */
export interface Sighting extends SeenList {
  order: number;
  stepId: string;
  /** The step was about to give input there. */
  byInput: boolean;
  /** Of the tab. */
  url: string;
  frameId: string;
}

export interface ProofLog {
  /** Counts the records, to give each its `order`. */
  clock: number;
  causes: Cause[];
  writes: Write[];
  edits: Edit[];
  checks: Check[];
  sightings: Sighting[];
  /** Rows that were proved gone from a list. */
  removals: { order: number; row: string; list: SeenList }[];
  /**
   * An input led to something whose effect cannot be told: a page load, a download or a channel that is not watched.
   */
  hasOtherEffects: boolean;
}

export function newLog(): ProofLog {
  return {
    clock: 0,
    causes: [],
    writes: [],
    edits: [],
    checks: [],
    sightings: [],
    removals: [],
    hasOtherEffects: false,
  };
}

export function record<Entry extends { order: number }>(
  log: ProofLog,
  list: Entry[],
  facts: Omit<Entry, 'order'>,
): Entry {
  const entry = { ...facts, order: ++log.clock } as Entry;
  list.push(entry);
  return entry;
}

export function lastInputOf({ causes }: ProofLog): Cause | undefined {
  return causes.findLast(({ kind }) => kind !== 'navigation');
}

export function lastPressOf({ causes }: ProofLog): Cause | undefined {
  return causes.findLast(({ kind }) => kind === 'press');
}
