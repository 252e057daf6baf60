import { type DataPath, isRecord, type Locate } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import type { CompiledWorkflow } from '../workflow/compile.js';
import { allSteps } from '../workflow/compile-step.js';
import type { WorkflowDefinition } from '../workflow/definition.js';
import { isSecretParam } from '../workflow/params.js';
import { completeProfile, type SiteProfile } from '../workflow/site-profile.js';
import { isSet } from '../workflow/values.js';
import { type Linked, Linker, withDescendants } from './link.js';
import { deleteReferenceOf } from './lookup.js';
import { linkLogin, linkWorkflow } from './plan.js';
import type { PlanOptions } from './plan-types.js';
import { compileOrThrow, handOut, type Library, type Source } from './sources.js';

const VERSION = 1;

/** All that planning a workflow needs, as JSON, for a machine that has no catalog. */
export interface WorkflowSnapshot {
  version: typeof VERSION;
  /** The workflow itself, then its descendants. */
  workflows: SnapshotEntry[];
  profile: SiteProfile;
}

interface SnapshotEntry {
  definition: WorkflowDefinition;
  file?: string;
  path?: string;
  /** Line and column of each parameter, step and condition, by path. */
  positions: Record<string, [line: number, column: number]>;
  /** The index in `workflows` of each child, by the text that names it. */
  children: Record<string, number>;
}

/** Throws a `WorkflowValidationError`. */
export function takeSnapshot(
  workflow: WorkflowDefinition,
  options: Pick<PlanOptions, 'catalog' | 'confined' | 'ifExists'> = {},
): WorkflowSnapshot {
  const { linked, library } = linkWorkflow(workflow, options);
  const login = linkLogin(linked, library);
  const deletes = deletesFor(withDescendants(linked), library, options);
  const all = [linked, ...(login ? [login] : []), ...deletes.values()].flatMap(withDescendants);
  const workflows = all.map(({ source: { compiled, path }, calls }) => ({
    definition: withoutSecrets(compiled),
    file: compiled.locate([]).file,
    path,
    positions: positionsOf(compiled),
    children: Object.fromEntries([...calls].map(([step, { child }]) => [step.definition.workflow, all.indexOf(child)])),
  }));
  for (const [reference, remove] of deletes)
    for (const { children } of workflows) children[reference] ??= all.indexOf(remove);
  const { loginWorkflow, ...profile } = library.profile();
  if (!login || loginWorkflow === undefined) return structuredClone({ version: VERSION, workflows, profile });
  // The login workflow is found the way a child of the top workflow is.
  Object.assign(workflows[0]?.children ?? {}, { [loginWorkflow]: all.indexOf(login) });
  return structuredClone({ version: VERSION, workflows, profile: { ...profile, loginWorkflow } });
}

/** The deletes that `recreate` may run, by reference. Planning has refused a create that needs one and has none. */
function deletesFor(all: Linked[], library: Library, { ifExists }: Pick<PlanOptions, 'ifExists'>): Map<string, Linked> {
  const steps = all.flatMap(({ calls }) => [...calls.keys()]);
  const deletes = new Map<string, Linked>();
  if (ifExists !== 'recreate' && !steps.some(({ definition }) => definition.if_exists === 'recreate')) return deletes;
  for (const { source } of all) {
    const reference = deleteReferenceOf(source.compiled.definition);
    try {
      if (reference) deletes.set(reference, new Linker(library).link(library.child(reference, source)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return deletes;
}

/** The workflow again. Planned with no `catalog`, it finds its children and profile in the snapshot. */
export function restoreSnapshot(snapshot: WorkflowSnapshot): WorkflowDefinition {
  if (!isRecord(snapshot) || snapshot.version !== VERSION || !Array.isArray(snapshot.workflows)) {
    const message = `This is not a workflow snapshot of version ${VERSION}. Use the same version of catwalk on both sides.`;
    throw new InputError('invalid_snapshot', message);
  }
  const at = (index: number | undefined, name: string): Source => {
    const source = index === undefined ? undefined : sources[index];
    if (!source) throw new InputError('invalid_snapshot', `The snapshot lacks ${name}.`);
    return source;
  };
  const profile = completeProfile(snapshot.profile);
  const library: Library = {
    profile: () => profile,
    // An unknown parent is the top workflow, compiled anew because the caller changed it.
    child: (name, parent) => at(snapshot.workflows[Math.max(sources.indexOf(parent), 0)]?.children[name], name),
  };
  const sources = snapshot.workflows.map(
    (entry): Source => ({ compiled: compileOrThrow(entry.definition, locatorOf(entry)), path: entry.path, library }),
  );
  return handOut(at(0, 'its workflow'));
}

/** A snapshot is sent to another machine, so it leaves out the defaults and examples of secrets. */
function withoutSecrets({ definition, params }: CompiledWorkflow): WorkflowDefinition {
  const secrets = [...params].filter(([name, param]) => isSecretParam(name, param));
  if (secrets.length === 0) return definition;
  const bare = secrets.map(([name, { example, ...param }]) => {
    const { default: value, ...rest } = param;
    return [name, isSet(value) ? { ...rest, required: true } : param];
  });
  return { ...definition, params: { ...definition.params, ...Object.fromEntries(bare) } };
}

function positionsOf({
  params,
  preconditions,
  steps,
  postconditions,
  locate,
}: CompiledWorkflow): SnapshotEntry['positions'] {
  const positions: SnapshotEntry['positions'] = {};
  const placed = [...preconditions, ...allSteps(steps), ...postconditions].map(({ path }) => path);
  for (const path of [...[...params.keys()].map((name) => ['params', name]), ...placed]) {
    const { line, column = 1 } = locate(path, 'key');
    if (line !== undefined) positions[path.join('/')] = [line, column];
  }
  return positions;
}

function locatorOf({ file, positions }: SnapshotEntry): Locate {
  const locate = (path: DataPath): ReturnType<Locate> => {
    const position = positions[path.join('/')];
    if (position) return { file, line: position[0], column: position[1] };
    return path.length === 0 ? { file } : locate(path.slice(0, -1));
  };
  return locate;
}
