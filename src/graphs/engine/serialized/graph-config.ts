import type { DataPath } from '../../../core/data-path.js';
import type { NodeDefinition, NodeOptions } from '../node.js';
import type { StateValues } from '../state.js';

/** A graph as JSON or YAML has it. `schemas/graph.schema.json` says the same to editors. */
export interface GraphConfig {
  schema?: string;
  label?: string;
  entryPoint?: string;
  maxVisits?: number;
  /** Values for the input that a run is not given. */
  defaults?: StateValues;
  nodes: NodeEntry[];
  edges?: EdgeEntry[];
  nodeConfigs?: Record<string, NodeConfig>;
}

export interface NodeEntry {
  id: string;
  type?: string;
  data?: { nodeType?: string; label?: string; status?: string; [key: string]: unknown };
  [key: string]: unknown;
}

export interface EdgeEntry {
  source: string;
  target: string;
  label?: string | number | boolean | null;
  data?: { conditionalCode?: string; [key: string]: unknown };
  [key: string]: unknown;
}

export interface NodeConfig extends Omit<NodeOptions, 'prompt' | 'skills'> {
  prompt?: string;
  extraPromptInstructions?: string;
  tools?: string[];
  customCode?: string;
  executeCode?: string;
  [key: string]: unknown;
}

/** A node, or a function that makes one from its entry in `nodeConfigs`. */
export type NodeType = NodeDefinition | ((config: NodeConfig, id: string) => NodeDefinition);

/** Notes a mistake at a place in the file. */
export type ReportProblem = (path: DataPath, message: string, suggestion?: string) => void;

const MEANS_THE_ID = new Set([undefined, 'workflowNode', 'custom', 'default']);
const WIRING_TYPES = new Set(['decision', 'start', 'end']);

export function configOf({ nodeConfigs = {} }: GraphConfig, id: string): NodeConfig {
  return (Object.hasOwn(nodeConfigs, id) && nodeConfigs[id]) || {};
}

export function codeIn({ customCode, executeCode }: NodeConfig): string | undefined {
  return [customCode, executeCode].find((code) => code?.trim());
}

export function namesItsType({ type, data }: NodeEntry): boolean {
  return !MEANS_THE_ID.has(data?.nodeType || type);
}

export function typeOf(node: NodeEntry): string {
  return namesItsType(node) ? String(node.data?.nodeType || node.type) : node.id;
}

/** `decision`, `start` or `end`, for a node that only guides the run and has no output. */
export function wiringTypeOf(graph: GraphConfig, node: NodeEntry): string | undefined {
  const config = configOf(graph, node.id);
  const isOnlyCalledSo = !namesItsType(node) && (codeIn(config) !== undefined || config.prompt !== undefined);
  return WIRING_TYPES.has(typeOf(node)) && !isOnlyCalledSo ? typeOf(node) : undefined;
}
