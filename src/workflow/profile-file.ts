import { packageFile } from '../core/package-files.js';
import { checkSchema } from '../files/schema-check.js';
import { readYamlFile } from '../files/yaml-document.js';
import { asValidationError, WorkflowValidationError } from './errors.js';
import { Findings } from './findings.js';
import { buildProfile, type ParseEach, type SiteProfile } from './site-profile.js';

type Written = string | string[] | Record<string, string> | undefined;

/** The texts under a key, each with its place there. */
function entriesOf(written: Written = []): { at: (string | number)[]; text: string }[] {
  if (typeof written === 'string') return [{ at: [], text: written }];
  const entries = Array.isArray(written) ? [...written.entries()] : Object.entries(written);
  return entries.map(([at, text]) => ({ at: [at], text }));
}

let builtIn: SiteProfile | undefined;

/** The profile of a catalog that has no `site.yaml`. */
export function builtInProfile(): SiteProfile {
  builtIn ??= readProfile(packageFile('profiles', 'f5xc.yaml'));
  return builtIn;
}

/** A `site.yaml`, added to the profile that it extends. Throws a `WorkflowValidationError`. */
export function readProfile(file: string): SiteProfile {
  const document = asValidationError(() => readYamlFile(file));
  const problems = checkSchema('site', document);
  if (problems.length > 0) throw new WorkflowValidationError(problems);
  const written = document.data as Record<string, Written>;
  const findings = new Findings(document.locate);
  const parserOf =
    (key: string): ParseEach =>
    (parse) =>
      entriesOf(written[key]).flatMap(
        ({ at, text }) => findings.attempt([key, ...at], () => [parse(text, String(at[0] ?? ''))]) ?? [],
      );
  const profile = buildProfile(parserOf, written.extends === 'none' ? undefined : builtInProfile());
  if (findings.errors.length > 0) throw new WorkflowValidationError(findings.errors);
  return profile;
}
