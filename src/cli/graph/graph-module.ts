import { isRecord } from '../../core/data-path.js';
import { InputError, messageOf } from '../../core/errors.js';
import type { ModuleExports } from '../../files/user-module.js';
import type { Graph } from '../../graphs/engine/graph.js';
import type { StateValues } from '../../graphs/engine/state.js';
import type { WorkflowAgent } from '../../graphs/engine/workflow-agent.js';

/** A graph, with the `WorkflowAgent` that built it; or a serialized graph that has yet to be compiled. */
export type Exported = { graph: Graph; agent?: WorkflowAgent } | { serialized: unknown };

// Values are told apart by their shape, since the user's file may import another copy of the package by its path.
const hasMethod = (value: unknown, name: string) => typeof Reflect.get(Object(value), name) === 'function';
const isGraph = (value: unknown): value is Graph => hasMethod(value, 'addNode') && hasMethod(value, 'run');
const isAgent = (value: unknown): value is WorkflowAgent => hasMethod(value, 'buildGraph');
const isAgentClass = (value: unknown): value is new (config: StateValues) => WorkflowAgent =>
  typeof value === 'function' && isAgent(value.prototype);
const isSerialized = (value: unknown) => isRecord(value) && Array.isArray(value.nodes);

/** The names of the exports that are known to be graphs without calling them. */
export function graphExports(exports: ModuleExports): string[] {
  const kinds = [isGraph, isAgent, isAgentClass, isSerialized];
  return Object.keys(exports).filter((name) => kinds.some((isKind) => isKind(exports[name])));
}

/** A default export also goes by the name of its class. */
export function exportNamed(exports: ModuleExports, name: string): unknown {
  if (Object.hasOwn(exports, name)) return exports[name];
  return typeof exports.default === 'function' && exports.default.name === name ? exports.default : undefined;
}

/** The default export, else the only graph, else a function called `buildGraph`. */
export function mainExport(exports: ModuleExports, file: string): unknown {
  const names = graphExports(exports);
  if (names.includes('default') || typeof exports.default === 'function') return exports.default;
  if (new Set(names.map((name) => exports[name])).size > 1) {
    throw new InputError('graph_ambiguous', `${file} exports ${names.join(', ')}. Choose one with --workflow.`);
  }
  return names[0] === undefined ? exports.buildGraph : exports[names[0]];
}

/** `place` names the export in messages. */
export async function buildExport(exported: unknown, config: StateValues, place: string): Promise<Exported> {
  try {
    let value = await exported;
    if (typeof value === 'function' && !isAgentClass(value)) value = await value();
    if (isAgentClass(value)) value = new value(config);
    const agent = isAgent(value) ? value : undefined;
    const graph = agent ? await agent.buildGraph() : value;
    if (isGraph(graph)) return { graph, agent };
    if (isSerialized(value)) return { serialized: value };
  } catch (error) {
    throw new InputError('invalid_graph', `${place}: the graph cannot be built: ${messageOf(error)}`, { cause: error });
  }
  const expected =
    'Export a WorkflowGraph, a WorkflowAgent whose buildGraph returns one, or a function that returns one.';
  throw new InputError('invalid_graph', `${place} gives no graph. ${expected}`);
}
