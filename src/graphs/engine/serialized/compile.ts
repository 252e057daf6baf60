import { formatProblem, inFileOrder, type Problem, ProblemsError } from '../../../core/problems.js';
import { type CheckedData, checkSchema } from '../../../files/schema-check.js';
import { parseYaml, type YamlDocument } from '../../../files/yaml-document.js';
import { GraphValidationError } from '../errors.js';
import type { Graph } from '../graph.js';
import { isEnding } from '../structure.js';
import { buildNode, type NodeSources, reportMisspeltKeys } from './build-node.js';
import { codeIn, configOf, type GraphConfig, type ReportProblem, wiringTypeOf } from './graph-config.js';
import { Wiring } from './wiring.js';

const TOP_KEYS = ['schema', 'entryPoint', 'maxVisits', 'defaults', 'nodes', 'edges', 'nodeConfigs'];

/** Values that are handed to a workflow stay as they were typed, as in the workflow's own files. */
export function parseGraph(text: string, file?: string): YamlDocument {
  const isValue = (path: readonly (string | number)[]) =>
    path[0] === 'defaults' ||
    (path[0] === 'nodeConfigs' && ['params', 'prompt', 'baseUrl', 'workflow'].includes(String(path[2])));
  return parseYaml(text, { file, asTyped: isValue });
}

/** Builds the serialized graph into `graph`, and gives all that is wrong with it. None of its code is run. */
export function compileInto(graph: Graph, document: CheckedData, sources: NodeSources): Problem[] {
  const problems = checkSchema('graph', document);
  if (problems.length > 0) return problems;
  const config = document.data as GraphConfig;
  const report: ReportProblem = (path, message, suggestion) =>
    problems.push({ ...document.locate?.(path), message, suggestion });
  reportMisspeltKeys(config, TOP_KEYS, [], report);

  const wiring = new Wiring(config, report);
  const { structure } = graph;
  for (const [index, entry] of config.nodes.entries()) {
    const { id } = entry;
    const settings = configOf(config, id);
    const reportNodeProblem = (message: string, suggestion?: string) => report(['nodes', index], message, suggestion);
    const wiringType = wiringTypeOf(config, entry);
    if (wiringType !== undefined) {
      if (codeIn(settings) ?? settings.prompt)
        reportNodeProblem(`"${id}" is a ${wiringType} node, which runs no prompt or code of its own.`);
      continue;
    }
    const node = buildNode(entry, settings, sources, reportNodeProblem, report);
    if (node) structure.nodes.set(id, node);
    const route = wiring.routeOutOf(id);
    if (typeof route === 'string') structure.edges.set(id, [route]);
    else structure.branches.set(id, [route]);
  }
  const entry = wiring.routeInto(wiring.entry ?? '');
  structure.entry = isEnding(entry) ? { targets: [entry], choose: async () => entry } : entry;
  structure.maxVisits ??= config.maxVisits;
  structure.defaults = config.defaults;
  graph.drawnAs = { ...wiring.outline(), label: config.label };
  return inFileOrder(problems);
}

/** `config` is the parsed graph, or its text. */
export function problemsOfCompiling(graph: Graph, config: unknown, sources: NodeSources): Problem[] {
  try {
    return compileInto(graph, typeof config === 'string' ? parseGraph(config) : { data: config }, sources);
  } catch (error) {
    if (error instanceof ProblemsError) return error.problems;
    throw error;
  }
}

export function throwIfAny(problems: Problem[]): void {
  if (problems.length > 0) throw new GraphValidationError(problems.map(formatProblem));
}
