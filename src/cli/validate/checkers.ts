import type { Catalog } from '../../catalog/catalog.js';
import type { Problem } from '../../core/problems.js';
import { readProfile } from '../../workflow/profile-file.js';

export interface Verdict {
  errors: Problem[];
  warnings: Problem[];
}

/** Checks one kind of file other than a workflow. It may also throw a `ProblemsError`. */
export interface Checker {
  /** The start of the `schema` of such files, without the version. */
  schema: string;
  /** Where in a catalog such files lie, which tells what a file is when its `schema` is missing or wrong. */
  place: RegExp;
  check(file: string, catalog: Catalog | undefined, strict?: boolean): Promise<Verdict>;
}

export const CHECKERS: Checker[] = [
  {
    schema: 'urn:catwalk:site:',
    place: /(^|\/)site\.ya?ml$/i,
    async check(file) {
      readProfile(file);
      return { errors: [], warnings: [] };
    },
  },
  {
    schema: 'urn:catwalk:suite:',
    place: /(^|\/)suites\/|(^|[/.-])suite\.ya?ml$/i,
    check: async (file, catalog, strict) =>
      (await import('../../suite/check-suite.js')).checkSuite(file, catalog, strict),
  },
];
