import { isRecord, type Locate } from '../core/data-path.js';
import { MAX_NESTING } from '../files/yaml-syntax.js';
import { type CompiledWorkflow, compileWorkflow } from '../workflow/compile.js';
import type { WorkflowDefinition } from '../workflow/definition.js';
import { WorkflowValidationError } from '../workflow/errors.js';
import type { SiteProfile } from '../workflow/site-profile.js';

/** Where a workflow's children and site profile come from: a catalog, or a snapshot. */
export interface Library {
  /** The real path of the catalog's folder. */
  root?: string;
  /** Throws an `InputError`. */
  child(reference: string, parent: Source): Source;
  profile(): SiteProfile;
}

/** A valid workflow, and where it came from. */
export interface Source {
  compiled: CompiledWorkflow;
  /** Absolute. */
  path?: string;
  /** Of a workflow that has no file. */
  reference?: string;
  library?: Library;
}

/** The source of each workflow object that a caller has. `json` shows whether the caller has changed it since. */
const known = new WeakMap<object, { source: Source; json: string }>();

/** A copy of the workflow for a caller to keep or change, which still knows its source. */
export function handOut(source: Source): WorkflowDefinition {
  const json = JSON.stringify(source.compiled.definition);
  const copy: WorkflowDefinition = JSON.parse(json);
  // The steps are a key too, so that `{ ...workflow, label }` is recognised.
  for (const key of [copy, copy.steps]) known.set(key, { source, json });
  return copy;
}

/** The source of a loaded workflow or of a plain object. Throws a `WorkflowValidationError`. */
export function sourceOf(workflow: WorkflowDefinition): Source {
  const earlier = isRecord(workflow) ? (known.get(workflow) ?? known.get(workflow.steps)) : undefined;
  const json = serialise(workflow);
  if (earlier?.json === json) return earlier.source;
  // The lines of a workflow that was changed can no longer be trusted.
  const place = { file: earlier?.source.compiled.locate([]).file };
  const source = { ...earlier?.source, compiled: compileOrThrow(JSON.parse(json), () => place) };
  known.set(workflow, { source, json });
  return source;
}

export function compileOrThrow(data: unknown, locate: Locate): CompiledWorkflow {
  const { workflow, errors, warnings } = compileWorkflow(data, locate);
  if (workflow) return workflow;
  throw new WorkflowValidationError(errors, warnings);
}

function serialise(workflow: unknown): string {
  try {
    if (!isDeeperThan(MAX_NESTING, workflow)) return JSON.stringify(workflow) ?? 'null';
  } catch {
    throw new WorkflowValidationError([{ message: 'The workflow is not plain data that JSON can hold.' }]);
  }
  throw new WorkflowValidationError([
    { message: `The workflow holds itself, or its nesting is past the limit of ${MAX_NESTING} levels.` },
  ]);
}

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels < 0 || Object.values(value).some((item) => isDeeperThan(levels - 1, item));
}
