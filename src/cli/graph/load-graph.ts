import { existsSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { InputError } from '../../core/errors.js';
import { type Problem, ProblemsError } from '../../core/problems.js';
import { didYouMean } from '../../core/suggest.js';
import type { CheckedData } from '../../files/schema-check.js';
import { readTextFile } from '../../files/text-file.js';
import { importUserModule, type ModuleExports } from '../../files/user-module.js';
import { type CompileOptions, compileDocument } from '../../graphs/api/compile-graph.js';
import type { Graph } from '../../graphs/engine/graph.js';
import { parseGraph } from '../../graphs/engine/serialized/compile.js';
import type { WorkflowAgent } from '../../graphs/engine/workflow-agent.js';
import { findTemplate, templateNames } from '../../graphs/templates/registry.js';
import { buildExport, exportNamed, graphExports, mainExport } from './graph-module.js';
import { type GraphSettings, withStore } from './graph-settings.js';

export interface LoadedGraph {
  graph: Graph;
  agent?: WorkflowAgent;
  /** Names it in messages, and tells its saved runs from those of other graphs. */
  source: string;
  file?: string;
}

const PROJECT_FILES = ['graph.js', 'graph.mjs'].map((name) => join('.catwalk', name));

export function isModuleFile(file: string): boolean {
  return /\.[cm]?[jt]s$/i.test(file);
}

/**
 * The graph in `fileOrName`, or the one that `--workflow` names: an export of `.catwalk/graph.js`, a stored graph or a
 * template. With neither, the main export of `.catwalk/graph.js`, and where there is no such file, `fallback`.
 */
export async function loadGraph(
  fileOrName: string | undefined,
  settings: GraphSettings,
  fallback?: string,
): Promise<LoadedGraph> {
  const { workflow } = settings;
  const isFile = (name: string) =>
    /[/\\]|\.(json|ya?ml|[cm]?[jt]s)$/i.test(name) || statSync(name, { throwIfNoEntry: false })?.isFile();
  if (fileOrName !== undefined && workflow !== undefined && !isModuleFile(fileOrName)) {
    throw new InputError('usage', '--workflow goes with a JavaScript file, or with no file.');
  }
  if (fileOrName !== undefined && isModuleFile(fileOrName)) return loadModule(fileOrName, workflow, settings);
  const name = fileOrName ?? workflow;
  if (name !== undefined && isFile(name))
    return isModuleFile(name) ? loadModule(name, undefined, settings) : loadFile(name, settings);

  const projectFile = PROJECT_FILES.find((file) => existsSync(file));
  if (name === undefined && projectFile !== undefined) return loadModule(projectFile, undefined, settings);
  const wanted = name ?? fallback;
  if (wanted === undefined)
    throw new InputError('usage', 'Name a graph: a file, or --workflow NAME. There is no .catwalk/graph.js.');
  return loadNamed(wanted, projectFile, settings);
}

async function loadNamed(name: string, projectFile: string | undefined, settings: GraphSettings): Promise<LoadedGraph> {
  const exports = projectFile === undefined ? {} : await importUserModule(projectFile, 'invalid_graph');
  if (projectFile !== undefined && exportNamed(exports, name) !== undefined)
    return fromExports(exports, projectFile, name, settings);
  return withStore(settings, async (store) => {
    const stored = await store.get(name);
    if (stored) return { graph: compile(parseGraph(stored.text, stored.origin), settings), source: stored.origin };
    const template = await findTemplate(name);
    if (template) return fromValue(template, { source: name }, settings);
    const known = [...graphExports(exports), ...(await store.names()), ...templateNames()];
    const advice = didYouMean(name, known) ?? `There are: ${known.join(', ') || 'none'}.`;
    const places = `among the exports of ${PROJECT_FILES[0]}, the graphs in ${store.place} or the templates`;
    throw new InputError('graph_not_found', `There is no graph "${name}" ${places}. ${advice}`);
  });
}

function loadFile(file: string, settings: GraphSettings): LoadedGraph {
  return { graph: compile(parseGraph(readTextFile(file), file), settings), source: relative('.', file), file };
}

async function loadModule(file: string, name: string | undefined, settings: GraphSettings): Promise<LoadedGraph> {
  if (!existsSync(file)) throw new ProblemsError('file_not_found', [{ file, message: 'There is no such file.' }]);
  return fromExports(await importUserModule(file, 'invalid_graph'), file, name, settings);
}

function fromExports(exports: ModuleExports, file: string, name: string | undefined, settings: GraphSettings) {
  const value = name === undefined ? mainExport(exports, file) : exportNamed(exports, name);
  if (name !== undefined && value === undefined) {
    throw new InputError(
      'graph_not_found',
      `${file} has no export "${name}". It has: ${graphExports(exports).join(', ') || 'no graph'}.`,
    );
  }
  // The same graph has the same source, whether it was asked for by name or taken as the main one.
  const own = Object.keys(exports).find((key) => key !== 'default' && exports[key] === value);
  return fromValue(value, { source: relative('.', file) + (own === undefined ? '' : `#${own}`), file }, settings);
}

async function fromValue(
  value: unknown,
  origin: Pick<LoadedGraph, 'source' | 'file'>,
  settings: GraphSettings,
): Promise<LoadedGraph> {
  const built = await buildExport(value, settings.config, origin.source);
  if ('graph' in built) return { ...built, ...origin };
  return { graph: compile({ data: built.serialized, locate: () => ({ file: origin.file }) }, settings), ...origin };
}

/** Users' own node types come from the config's `nodeTypes`. */
export function compile(document: CheckedData, { config }: GraphSettings): Graph {
  const { graph, problems } = compileDocument(document, config.nodeTypes as CompileOptions['nodeTypes']);
  if (problems.length > 0) throw new ProblemsError('invalid_graph', problems);
  return graph;
}

/** The mistakes of a graph that was built in code, which have no line. */
export function mistakesOf({ graph, file, source }: LoadedGraph): Problem[] {
  return graph.validate().errors.map((message) => ({ file: file ?? source, message }));
}
