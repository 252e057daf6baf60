import { dirname, isAbsolute, join, parse } from 'node:path';
import type { Catalog } from '../catalog/catalog.js';
import { folderAround } from '../catalog/folder.js';
import { type ExistenceKeys, type ExistenceOptions, existenceOf } from '../catalog/lookup.js';
import { parameterNames, parametersOf } from '../catalog/plan.js';
import { handOut } from '../catalog/sources.js';
import type { DataPath, Locate } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import type { SourceLocation } from '../core/location.js';
import { type Problem, ProblemsError, quoted } from '../core/problems.js';
import { didYouMean } from '../core/suggest.js';
import { checkSchema } from '../files/schema-check.js';
import { readYamlFile } from '../files/yaml-document.js';
import type { WorkflowDefinition, WorkflowParam } from '../workflow/definition.js';
import type { Value } from './rows/table.js';

export type WrittenParams = Record<string, Value | null>;

interface WrittenRun extends ExistenceKeys {
  workflow: string;
  params?: WrittenParams;
  set?: WrittenParams;
  always?: boolean;
}

/** As schemas/suite.schema.json has it. */
interface WrittenSuite {
  label?: string | number;
  params?: WrittenParams;
  setup?: WrittenRun[];
  cases: {
    name: string | number;
    tags?: (string | number)[];
    params?: WrittenParams;
    each?: string | unknown[];
    runs: WrittenRun[];
    teardown?: WrittenRun[];
  }[];
}

export interface SuiteWorkflow {
  /** As the suite names it. */
  reference: string;
  definition: WorkflowDefinition;
  /** Every name that it can be given. */
  params: Map<string, WorkflowParam>;
}

export interface RunEntry {
  workflow: SuiteWorkflow;
  params: WrittenParams;
  set?: WrittenParams;
  always: boolean;
  existence: ExistenceOptions;
  path: DataPath;
}

export interface CaseEntry {
  name: string;
  tags: string[];
  params: WrittenParams;
  /** A file, from the working folder, or the rows themselves. */
  each?: string | unknown[];
  runs: RunEntry[];
  teardown: RunEntry[];
  path: DataPath;
}

/** A suite as it was written, with its workflows loaded. Its rows are not read yet. */
export interface SuiteFile {
  file: string;
  label: string;
  params: WrittenParams;
  setup: RunEntry[];
  cases: CaseEntry[];
  workflows: SuiteWorkflow[];
  locate: Locate;
}

/** Throws a `ProblemsError` with every fault of the file and of the workflows that it names. */
export function readSuiteFile(file: string, catalog?: Catalog, flags: ExistenceOptions = {}): SuiteFile {
  const document = readYamlFile(file, { asTyped: (path) => path.at(-1) !== 'always' || path.at(-2) === 'set' });
  const problems = checkSchema('suite', document);
  if (problems.length > 0) throw new ProblemsError('invalid_suite', problems);
  const { locate } = document;
  const written = document.data as WrittenSuite;
  const library = catalog?.files ?? folderAround(file);
  const workflows = new Map<string, SuiteWorkflow | undefined>();

  function load(reference: string, place: SourceLocation, existence: ExistenceOptions): SuiteWorkflow | undefined {
    try {
      const definition = handOut(library.find(reference, [dirname(file), library.folder ?? '']));
      const declared = parametersOf(definition, existence);
      const params = new Map(
        [...parameterNames(definition, existence)].map((name) => [name, declared.get(name) ?? {}]),
      );
      return { reference, definition, params };
    } catch (error) {
      problems.push(...problemsOf(error, place));
      return undefined;
    }
  }

  function entriesOf(runs: WrittenRun[] | undefined, ...listPath: DataPath): RunEntry[] {
    return (runs ?? []).flatMap(({ workflow: reference, params = {}, set, always = false, ...keys }, index) => {
      const path = [...listPath, index];
      const existence = existenceOf(keys, flags);
      // Under `recreate` a workflow also takes the parameters of its delete.
      const key = `${existence.ifExists === 'recreate'} ${reference}`;
      if (!workflows.has(key)) workflows.set(key, load(reference, locate([...path, 'workflow']), existence));
      const workflow = workflows.get(key);
      if (!workflow) return [];
      const entry = { workflow, params, set, always, existence: existenceOf(keys), path };
      problems.push(...unknownParams(entry, locate));
      return entry;
    });
  }

  const setup = entriesOf(written.setup, 'setup');
  const cases = written.cases.map(({ name, tags = [], params = {}, each, runs, teardown }, index) => ({
    name: String(name),
    tags: tags.map(String),
    params,
    each: typeof each === 'string' && !isAbsolute(each) ? join(dirname(file), each) : each,
    runs: entriesOf(runs, 'cases', index, 'runs'),
    teardown: entriesOf(teardown, 'cases', index, 'teardown'),
    path: ['cases', index],
  }));
  if (problems.length > 0) throw new ProblemsError('invalid_suite', problems);
  const label = String(written.label ?? parse(file).name);
  const loaded = [...workflows.values()].filter((workflow) => workflow !== undefined);
  return { file, label, params: written.params ?? {}, setup, cases, workflows: loaded, locate };
}

/** What bad input says, at `place` where it has no place of its own. Any other error is thrown on. */
export function problemsOf(error: unknown, place: SourceLocation): Problem[] {
  if (error instanceof ProblemsError) return error.problems;
  if (error instanceof InputError) return [{ ...place, code: error.code, message: error.message }];
  throw error;
}

function unknownParams({ workflow, params, path }: RunEntry, locate: Locate): Problem[] {
  const names = [...workflow.params.keys()];
  return Object.keys(params)
    .filter((name) => !workflow.params.has(name))
    .map((name) => ({
      ...locate([...path, 'params', name], 'key'),
      message: `Unknown parameter ${quoted(name)}: ${workflow.reference} neither declares nor uses it.`,
      suggestion: didYouMean(name, names) ?? `It takes ${names.join(', ') || 'no parameters'}.`,
    }));
}
