// The workflows that a sweep covers, and what can be told of each from its file.

import picomatch from 'picomatch';
import type { Catalog } from '../catalog/catalog.js';
import { type Linked, withDescendants } from '../catalog/link.js';
import { linkWorkflow } from '../catalog/plan.js';
import { InputError } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { didYouMean } from '../core/suggest.js';
import { placeholdersOf, solePlaceholder } from '../selectors/template.js';
import { allSteps } from '../workflow/compile-step.js';
import type { WorkflowDefinition } from '../workflow/definition.js';
import { type Cause, causeOfError } from './causes.js';

/** A workflow's place in the grid. `origin-pool/create` has the resource `origin-pool` and the operation `create`. */
export interface Place {
  ref: string;
  resource: string;
  operation: string;
  file: string;
}

export interface ValidEntry extends Place {
  definition: WorkflowDefinition;
  linked: Linked;
}

export type Entry = ValidEntry | (Place & { fault: Cause });

export const isValid = (entry: Entry): entry is ValidEntry => 'definition' in entry;

/** Every file of the catalog. One that is not valid is an entry too, so that it does not stop the others. */
export async function entriesOf(catalog: Catalog, strict?: boolean): Promise<Entry[]> {
  const files = [...catalog.files.scan()].map(([ref, [file = '']]) => ({ ref, file }));
  return Promise.all(
    files.map(async ({ ref, file }): Promise<Entry> => {
      const folders = ref.split('/');
      const place = { ref, file, operation: folders.pop() ?? '', resource: folders.join('/') };
      try {
        const definition = await catalog.get(ref);
        return { ...place, definition, linked: linkWorkflow(definition, { strict }).linked };
      } catch (error) {
        return { ...place, fault: causeOfError(error) };
      }
    }),
  );
}

/** The entries whose reference or resource matches. Throws if there is none. */
export function matching(entries: Entry[], glob = '**'): Entry[] {
  const isMatch = glob === '' ? () => false : picomatch(glob);
  const found = entries.filter(({ ref, resource }) => isMatch(ref) || isMatch(resource));
  if (found.length > 0) return found;
  const names = entries.flatMap(({ ref, resource }) => [resource, ref]);
  const advice = didYouMean(glob, names) ?? 'It is tried on names such as "origin-pool" and "origin-pool/create".';
  throw new InputError('no_cases', `No workflow of the catalog matches ${quoted(glob)}. ${advice}`);
}

/** The parameter that names an object which must be there already, if the workflow works on one. */
export function rowParamOf({ definition, linked }: ValidEntry): string | undefined {
  if (definition.operation === 'create') return undefined;
  const required = linked.source.compiled.preconditions.find(({ claim }) => claim === 'row-present');
  const name = required?.subject && solePlaceholder(required.subject)?.name;
  if (name !== undefined && linked.params.has(name)) return name;
  return ['read', 'update', 'delete'].includes(definition.operation) && linked.params.has('name') ? 'name' : undefined;
}

/** The parameters in the names of the objects that the workflow says it removes, as a stack's teardown does. */
export function removalParamsOf({ linked }: ValidEntry): string[] {
  const removals = linked.source.compiled.postconditions.filter(({ claim }) => claim === 'row-absent');
  const names = removals.flatMap(({ subject = [] }) => placeholdersOf(subject)).map(({ name }) => name);
  return [...new Set(names)].filter((name) => linked.params.has(name));
}

/** The parameters that reach one of these step keys, in the workflow or through the `with` of a child. */
function paramsIn(linked: Linked, keys: string[]): string[] {
  const own = allSteps(linked.source.compiled.steps).flatMap(({ uses }) =>
    uses.filter(({ key }) => keys.includes(key)),
  );
  const passed = [...linked.calls.values()].flatMap(({ child, given }) =>
    paramsIn(child, keys).flatMap((name) => given.get(name)?.names ?? (linked.params.has(name) ? [] : name)),
  );
  return [...own.map(({ name }) => name), ...passed];
}

export const addressParamsOf = ({ linked }: ValidEntry): string[] => paramsIn(linked, ['url']);

export const typesName = ({ linked }: ValidEntry): boolean =>
  paramsIn(linked, ['value', 'values', 'fields']).includes('name');

/** Whether `name` decides what the workflow acts on. Without that, it might act on whichever row comes first. */
export const aimsByName = ({ linked }: ValidEntry): boolean =>
  paramsIn(linked, ['selector', 'context', 'url']).includes('name');

/** Whether a child workflow may change an object of another kind. */
export function changesOthers({ definition, linked }: ValidEntry): boolean {
  return withDescendants(linked).some(({ source }) => {
    const { operation, resource } = source.compiled.definition;
    return !['read', 'list', 'login'].includes(operation) && String(resource) !== String(definition.resource);
  });
}
