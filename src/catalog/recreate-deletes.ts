// The deletes that `recreate` may run. No step names them, yet their parameters are the run's too.

import { InputError } from '../core/errors.js';
import { type Linked, Linker, withDescendants } from './link.js';
import { deleteReferenceOf, type ExistenceOptions, existenceKeysOf, kindOfOperation } from './lookup.js';
import type { Library } from './sources.js';

/** Each delete by its create. One that is missing or not valid is left out, for planning to refuse. */
export function recreateDeletesOf(root: Linked, library: Library, { ifExists }: ExistenceOptions): Map<Linked, Linked> {
  const recreating = new Set(ifExists === 'recreate' ? [root] : []);
  for (const { calls } of withDescendants(root))
    for (const [step, { child }] of calls)
      if (existenceKeysOf(step.definition).if_exists === 'recreate') recreating.add(child);
  const deletes = new Map<Linked, Linked>();
  for (const linked of recreating) {
    for (const [step, { child }] of linked.calls) if (step.definition.if_exists === undefined) recreating.add(child);
    const { definition } = linked.source.compiled;
    const reference = deleteReferenceOf(definition);
    if (reference === undefined || (kindOfOperation(definition) ?? 'create') !== 'create') continue;
    try {
      deletes.set(linked, new Linker(library).link(library.child(reference, linked.source)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return deletes;
}
