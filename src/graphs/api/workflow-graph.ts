import { Graph } from '../engine/graph.js';
import { invokeAgentWith } from '../engine/invoke-agent.js';
import type { InvokeAgent } from '../engine/node.js';
import type { GraphOptions } from '../engine/structure.js';
import { builtInHost } from './host.js';

export class WorkflowGraph extends Graph {
  constructor(options?: GraphOptions) {
    super(builtInHost, options);
  }
}

/** Asks an agent, and resolves with its answer: text, or with a `schema` the checked value. */
export const invokeAgent = ((prompt, options = {}) => invokeAgentWith(builtInHost, prompt, options)) as InvokeAgent;
