import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside, YAML_ENDING } from '../catalog/files.js';
import { codeOf, InputError, messageOf } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { checkOutputFolder } from '../files/output-path.js';

const REFERENCE = /^(\w[\w-]{0,79})\/(\w[\w-]{0,79})$/;

export interface NewReference {
  ref: string;
  resource: string;
  operation: string;
}

export function parseReference(given: string): NewReference {
  const ref = given.replace(YAML_ENDING, '');
  const [, resource, operation] = REFERENCE.exec(ref) ?? [];
  if (!resource || !operation) throw notSaved(`${quoted(ref)} is not resource/operation, in letters, digits, - and _.`);
  return { ref, resource, operation };
}

/** Refuses, before any work is done, what `writeNewWorkflow` would refuse after it. It leaves no folder behind. */
export function checkNewWorkflow(root: string, ref: string): void {
  const file = join(root, 'workflows', `${ref}.yaml`);
  if (existsSync(file) || existsSync(file.replace(/yaml$/, 'yml')))
    throw notSaved(`${ref} exists already. Choose another reference.`);
  let folder = dirname(file);
  while (!existsSync(folder)) folder = dirname(folder);
  checkOutputFolder(folder, 'The catalog');
  if (existsSync(root) && !isInside(realpathSync.native(root), folder))
    throw notSaved(`${folder} leads out of the catalog.`);
}

/** Writes a workflow into the catalog at `root`, and gives its path. It never replaces a file. */
export function writeNewWorkflow(root: string, ref: string, text: string): string {
  const file = join(root, 'workflows', `${ref}.yaml`);
  const exists = notSaved(`${ref} exists already. Choose another reference.`);
  if (existsSync(file.replace(/yaml$/, 'yml'))) throw exists;
  try {
    for (const folder of [join(root, 'workflows'), dirname(file)]) {
      mkdirSync(folder, { recursive: true });
      if (!isInside(realpathSync.native(root), folder)) throw new Error(`${folder} leads out of the catalog`);
    }
    writeFileSync(file, text, { flag: 'wx' });
    return file;
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? exists : notSaved(`${file} cannot be written: ${messageOf(error)}.`);
  }
}

export function notSaved(message: string): InputError {
  return new InputError('not_saved', `${message} Nothing was saved.`);
}
