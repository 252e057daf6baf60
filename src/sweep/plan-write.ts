// `sweep --write`: for each resource, the life of one object whose name nobody else has.

import { randomBytes } from 'node:crypto';
import { InputError } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import type { SweepCase } from './cases.js';
import { type Cause, sweepCause } from './causes.js';
import { addressParamsOf, aimsByName, changesOthers, type Entry, isValid, typesName } from './entries.js';
import { givenValue, isTrial, notTried, prepareTrial, type SweepInput, type Trial, type Untried } from './trials.js';

/** One case for each resource among `matched`. Its create and delete come from `all`, whether or not they match. */
export async function planWrites(all: Entry[], matched: Entry[], input: SweepInput): Promise<SweepCase[]> {
  if (Object.hasOwn(input.params, 'name')) {
    throw new InputError('usage', 'A sweep with --write names its objects itself. Leave out the parameter "name".');
  }
  const cases: SweepCase[] = [];
  for (const resource of new Set(matched.map((entry) => entry.resource))) {
    const isWanted = (entry: Entry) => matched.includes(entry) || ['create', 'delete'].includes(entry.operation);
    const entries = all.filter((entry) => entry.resource === resource && isWanted(entry));
    cases.push({ name: resource, tags: [resource], ...(await planLife(entries, input)) });
  }
  return cases;
}

async function planLife(entries: Entry[], input: SweepInput): Promise<Omit<SweepCase, 'name' | 'tags'>> {
  const name = `sweep-${randomBytes(5).toString('hex')}`;
  const prepared = await Promise.all(entries.map((entry) => prepare(entry, input, name)));
  const trials = prepared.filter(isTrial);
  const untried = prepared.flatMap((each) => (isTrial(each) ? [] : each));
  const doing = (operation: string) => trials.filter(({ run }) => run.definition.operation === operation);
  const [[create], [cleanUp]] = [doing('create'), doing('delete')];
  if (!create || !cleanUp) {
    const cause = sweepCause(create ? 'no_delete' : 'no_create');
    return { runs: [], untried: [...untried, ...trials.map(({ place }) => notTried(place, cause))] };
  }
  for (const entry of entries) if (trials.some(({ place }) => place === entry)) checkAddress(entry, input);
  // The first failure ends a case, so `read` and `update` go before variants such as `view` and `edit`.
  const isVariant = ({ place, run }: Trial) => Number(place.operation !== run.definition.operation);
  const middle = [...doing('read'), ...doing('update')].sort((a, b) => isVariant(a) - isVariant(b));
  return { runs: [create, ...middle], cleanUp, untried };
}

async function prepare(entry: Entry, input: SweepInput, name: string): Promise<Trial | Untried> {
  if (!isValid(entry)) return { place: entry, verdict: 'fail', cause: entry.fault };
  const { operation } = entry.definition;
  const isEnd = ['create', 'delete'].includes(operation) && entry.operation === operation;
  let refusal: Cause | undefined;
  if (!isEnd && operation !== 'read' && operation !== 'update') refusal = sweepCause('not_in_cycle');
  else if (operation === 'create' && !typesName(entry)) refusal = sweepCause('name_not_typed');
  else if (operation !== 'create' && !aimsByName(entry)) refusal = sweepCause('name_not_used');
  else if (changesOthers(entry)) refusal = sweepCause('changes_others');
  return refusal ? notTried(entry, refusal) : prepareTrial(entry, input, { name });
}

/** An example or a default must not decide where a sweep writes. */
function checkAddress(entry: Entry, input: SweepInput): void {
  const names = isValid(entry) ? addressParamsOf(entry) : [];
  const missing = names.find((name) => name !== 'name' && !givenValue(name, input));
  if (missing === undefined) return;
  const cause = `${quoted(missing)} is part of the address that ${entry.ref} opens, so --write does not guess it.`;
  throw new InputError('invalid_params', `${cause} Give it with --param ${missing}=VALUE.`);
}
