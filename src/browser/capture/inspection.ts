import type { Address, ControlFacts } from '../../injected/bundles/protocol.js';

/** A control, with the `selector` and `context` that find only it, as a workflow writes them. */
export interface Control extends ControlFacts, Address {}

export interface Inspection {
  url: string;
  title: string;
  /** The top layer's first. */
  controls: Control[];
  /** How many more there are: in the later rows of tables, or beyond the limit. */
  omitted: number;
}

/** What one selector comes to. */
export interface Trial {
  /** How many match equally well. An action needs exactly one. */
  count: number;
  /** The first of them. */
  matches: Control[];
  /** They only contain the text, which is enough to wait or assert but not to act. */
  observeOnly: boolean;
  remark?: string;
  /** Where nothing matches. */
  nearby: Control[];
}
