import { kindOfOperation } from '../../catalog/lookup.js';
import { MASK } from '../../core/secrets.js';
import { oneLine } from '../../report/terminal.js';
import { countOf } from '../../report/wording.js';
import type { Suite, SuiteRun } from '../../suite/suite.js';
import { isJsonOutput, print, printJson } from '../output.js';

/** `--dry-run`: the selected cases, with the values that the suite gives each run. */
export function listCases({ label, setup, cases }: Suite): void {
  if (isJsonOutput()) {
    const listed = cases.map(({ name, tags, runs, teardown }) => {
      return { name, tags, runs: runs.map(shown), teardown: teardown.map(shown) };
    });
    printJson({ status: 'dry-run', label, setup: setup.map(shown), cases: listed });
    return;
  }
  for (const run of setup) print(`setup: ${lineOf(run)}`);
  for (const { name, runs, teardown } of cases) {
    print(oneLine(name));
    for (const run of runs) print(`  ${lineOf(run)}`);
    for (const run of teardown) print(`  teardown: ${lineOf(run)}`);
  }
  print(`${oneLine(label)}: ${countOf(cases.length, 'case')}. Nothing ran.`);
}

function shown({ reference, definition, params, secrets, set, ifExists, ifMissing }: SuiteRun) {
  const kind = kindOfOperation(definition);
  return {
    workflow: reference,
    params: { ...params, ...Object.fromEntries(secrets.map(({ name }) => [name, MASK])) },
    // Only the labels, since it takes the form to tell which values are passwords.
    set: set && Object.keys(set),
    if_exists: (kind ?? 'create') === 'create' ? ifExists : undefined,
    if_missing: (kind ?? 'delete') === 'delete' ? ifMissing : undefined,
  };
}

function lineOf(run: SuiteRun): string {
  const { workflow, params, ...keys } = shown(run);
  const values = Object.entries(params).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const notes = Object.entries(keys).flatMap(([key, value]) => (value ? `(${key}: ${[value].flat().join(', ')})` : []));
  return oneLine([workflow, ...values, ...notes].join(' '));
}
