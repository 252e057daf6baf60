import type { Catalog } from '../catalog/catalog.js';
import type { Problem } from '../core/problems.js';
import { expandSuite } from './expand-suite.js';
import { problemsOf, readSuiteFile } from './suite-file.js';

/** For `validate`: all that `suite` checks, except that secrets, logins and the base URL may come later. */
export async function checkSuite(
  file: string,
  catalog?: Catalog,
  strict?: boolean,
): Promise<{ errors: Problem[]; warnings: Problem[] }> {
  try {
    const options = { env: process.env, baseUrlOptional: true, deferSecrets: true, strict };
    const { warnings } = await expandSuite(readSuiteFile(file, catalog), options);
    // Warnings with no location come from the workflows, which `validate` checks separately.
    return { errors: [], warnings: warnings.filter((warning) => warning.file !== undefined) };
  } catch (error) {
    return { errors: problemsOf(error, { file }), warnings: [] };
  }
}
