// The fields that a suite's run sets: those of its own `set`, over those of --set.

import { InputError } from '../core/errors.js';
import { isSecretLabel } from '../core/secrets.js';
import type { SetOption } from '../workflow/field-values.js';
import { fillParams, type Scope, type Surroundings } from './scope.js';
import type { RunEntry } from './suite-file.js';

const SAVING = ['create', 'clone', 'update'];

/** --set is for the creates and updates among the cases' runs, and not for setup or teardown. */
export function takesSharedSet({ workflow, path }: RunEntry): boolean {
  return path.at(-2) === 'runs' && SAVING.includes(workflow.definition.operation);
}

/** A value that is an empty cell sets nothing. Throws an `InputError`. */
export function fieldsToSet(entry: RunEntry, shared: SetOption | undefined, scope: Scope, around: Surroundings) {
  const written = entry.set ?? {};
  const blank = Object.keys(written).find((label) => written[label] === null);
  if (blank !== undefined)
    throw new InputError('invalid_suite', `"${blank}" has no value to set. To empty the field, write "".`);
  const isSecret = (name: string) => (Object.hasOwn(written, name) ? isSecretLabel(name) : around.isSecret(name));
  const own = [...fillParams(written, scope, { ...around, isSecret })].filter(([, value]) => value !== undefined);
  const set = { ...(takesSharedSet(entry) && shared), ...Object.fromEntries(own) } as SetOption;
  return Object.keys(set).length > 0 ? set : undefined;
}
