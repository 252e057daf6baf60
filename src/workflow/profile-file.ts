import type { DataPath } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import { packageFile } from '../core/package-files.js';
import { quoted } from '../core/problems.js';
import { checkSchema } from '../files/schema-check.js';
import { readYamlFile } from '../files/yaml-document.js';
import { parseSelector } from '../selectors/parse.js';
import { asValidationError, WorkflowValidationError } from './errors.js';
import { Findings } from './findings.js';
import type { RequestPattern, SiteProfile } from './site-profile.js';

type ListKey = 'busy' | 'errors' | 'dismiss' | 'login' | 'dialogs' | 'origins' | 'reads' | 'polls';
type WrittenProfile = Partial<
  Record<ListKey, string | string[]> & Record<'extends' | 'name_column' | 'next_page', string>
>;

const METHODS = /^(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|\*)$/;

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
  const written = document.data as WrittenProfile;
  const base = written.extends === 'none' ? undefined : builtInProfile();
  const findings = new Findings(document.locate);
  const each = <T>(key: ListKey | 'next_page', parse: (text: string) => T, inherited: T[] = []): T[] => {
    const pathOf = (index: number): DataPath => (Array.isArray(written[key]) ? [key, index] : [key]);
    const own = [written[key] ?? []]
      .flat()
      .flatMap((text, index) => findings.attempt(pathOf(index), () => parse(text)) ?? []);
    return [...inherited, ...own];
  };
  const profile: SiteProfile = {
    busy: each('busy', parseSelector, base?.busy),
    errors: each('errors', parseSelector, base?.errors),
    dismiss: each('dismiss', parseSelector, base?.dismiss),
    login: each('login', parseSelector, base?.login),
    dialogs: each('dialogs', parseSelector, base?.dialogs),
    origins: each('origins', parseOrigin, base?.origins),
    reads: each('reads', parseRequestPattern, base?.reads),
    polls: each('polls', parseRequestPattern, base?.polls),
    nameColumn: written.name_column ?? base?.nameColumn,
    nextPage: each('next_page', parseSelector)[0] ?? base?.nextPage,
  };
  if (findings.errors.length > 0) throw new WorkflowValidationError(findings.errors);
  return profile;
}

function parseOrigin(text: string): string {
  const address = text.includes('://') ? text : `https://${text}`;
  if (/^https?:\/\/[^/*]/i.test(address) && !text.includes('*') && URL.canParse(address))
    return new URL(address).origin;
  throw new InputError('invalid_origin', `${quoted(text)} is not an origin. Write one like https://login.example.com.`);
}

/** `POST /api/data/**`, or a path alone for any method. */
function parseRequestPattern(text: string): RequestPattern {
  const [, written = '*', glob] = /^(?:(\S+)\s+)?([/*][^\s?#]*)$/.exec(text.trim()) ?? [];
  const method = written.toUpperCase();
  if (glob === undefined || !METHODS.test(method)) {
    const advice = 'Write a method and a path with no host or query, such as "POST /api/query/**".';
    throw new InputError('invalid_request_pattern', `${quoted(text)} is not a request pattern. ${advice}`);
  }
  const path = glob.replace(/\/\*{2,}(?=\/|$)|\*+|[^\w/-]/gu, (token) => {
    if (token.startsWith('/')) return '(?:/.*)?';
    if (token.startsWith('*')) return token.length > 1 ? '.*' : '[^/]*';
    return token > '~' ? encodeURIComponent(token) : token.replace(/[$()+.[\\\]^{|}]/, '\\$&');
  });
  return { ...(method !== '*' && { method }), path: `^${path}$` };
}
