import type { Log } from '../../core/log.js';
import type { Secrets } from '../../core/secrets.js';
import type { RunConfig } from '../../settings/config.js';
import type { AgentEvent, AgentStrategy } from '../agents/strategy.js';
import type { GraphRunError } from './errors.js';
import type { SkillLookup } from './skill.js';
import type { StateValues } from './state.js';

/** What the engine is handed, so that it need not know the built-in skills and agents. */
export interface GraphHost {
  findSkill: SkillLookup;
  skillNames(): string[];
  agentNames: readonly string[];
  agentNamed(name: string, config: StateValues): AgentStrategy;
}

export interface GraphRunOptions {
  signal?: AbortSignal;
  /** Default true: the run is saved under `.catwalk/sessions/`. */
  save?: boolean;
  maxVisits?: number;
  /** A saved run's id, or `last`, for `resume` or `node`. */
  session?: string;
  /** Goes on after the session's last finished node. */
  resume?: boolean;
  /** Lets `resume` run a node again although it may have written. */
  force?: boolean;
  /** Runs this node alone: on the session's state before it, or with no session on the input. */
  node?: string;
  onEvent?: (event: GraphEvent) => void;
  /** @internal What the graph was loaded from, by which `last` tells its runs from those of other graphs. */
  source?: string;
  /** @internal The run adds its secrets to this set, so that the caller can mask what it shows. */
  secrets?: Secrets;
  /** @internal */
  settings?: RunConfig;
  /** @internal */
  log?: Log;
}

export interface ExecutionLogEntry {
  node: string;
  success: boolean;
  /** In milliseconds. */
  duration: number;
  error?: string;
}

export interface GraphResult {
  success: boolean;
  status: 'completed' | 'failed' | 'aborted';
  state: StateValues;
  executionLog: ExecutionLogEntry[];
  error?: GraphRunError;
  warnings: string[];
  /** The saved run's folder. */
  sessionPath?: string;
}

export type GraphEvent =
  | { type: 'node-start'; node: string }
  | { type: 'node-retry'; node: string; attempt: number; error: string }
  | { type: 'node-end'; node: string; entry: ExecutionLogEntry; output: unknown }
  /** From a catalog node: its plan, its steps and its result. The shape of `detail` may change. */
  | { type: 'node-progress'; node: string; detail: unknown }
  | { type: 'agent'; node: string; event: AgentEvent }
  | { type: 'warning'; message: string };
