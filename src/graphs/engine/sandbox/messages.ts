export const MEMORY_LIMIT_MB = 128;

export interface SandboxRequest {
  /** An expression that gives the user's function. */
  source: string;
  /** JSON. */
  state: string;
}

export type SandboxReply =
  | { type: 'started' }
  /** JSON, absent for `undefined`. */
  | { type: 'returned'; value?: string }
  | { type: 'threw'; message: string; isOutOfMemory: boolean };
