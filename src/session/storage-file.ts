import type { StorageState, StoredCookie } from '../browser/page/storage-state.js';
import { InputError } from '../core/errors.js';
import { readTextFile } from '../files/text-file.js';

const MAX_BYTES = 64 * 1024 * 1024;
const SAME_SITES = ['Strict', 'Lax', 'None'] as const;

type Fields = Record<string, unknown>;

/**
 * Reads a file in Playwright's storage-state format. Our own files add a `version`.
 * No message quotes the file, because it is full of secrets.
 */
export function readStorageFile(file: string, advice: string): StorageState {
  const refuse = (problem: string) => new InputError('invalid_storage_state', `${file}: ${problem}. ${advice}`);
  const data = parseJson(readTextFile(file, { maxBytes: MAX_BYTES }));
  if (data === undefined) throw refuse('this is not JSON');
  const { version = 1, cookies, origins } = fieldsOf(data);
  if (version !== 1) throw refuse('another version of catwalk wrote this');
  if (cookies === undefined && origins === undefined) throw refuse('expected the lists "cookies" and "origins"');
  const listOf = <Item>(name: string, list: unknown, read: (fields: Fields) => Item | undefined, needs: string) => {
    if (!Array.isArray(list)) throw refuse(`"${name}" is not a list`);
    return list.map((entry, index) => {
      const item = read(fieldsOf(entry));
      if (item === undefined) throw refuse(`${name}[${index}] needs ${needs}`);
      return item;
    });
  };
  return {
    cookies: listOf('cookies', cookies ?? [], readCookie, 'a name, a value and a domain, as text'),
    origins: listOf('origins', origins ?? [], readOrigin, 'an origin, and a localStorage of names and values'),
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? { ...value } : {};
}

function readCookie(fields: Fields): StoredCookie | undefined {
  const url = urlOf(fields.url);
  const { name, value, domain = url?.hostname, path, expires } = fields;
  if (typeof name !== 'string' || typeof value !== 'string' || typeof domain !== 'string') return undefined;
  return {
    name,
    value,
    domain,
    path: typeof path === 'string' ? path : '/',
    expires: typeof expires === 'number' ? expires : -1,
    httpOnly: fields.httpOnly === true,
    secure: fields.secure === true || url?.protocol === 'https:',
    sameSite: SAME_SITES.find((known) => known === fields.sameSite) ?? 'Lax',
  };
}

function readOrigin({ origin, localStorage = [] }: Fields): StorageState['origins'][number] | undefined {
  const url = urlOf(origin);
  if (!url || !Array.isArray(localStorage)) return undefined;
  const items = localStorage
    .map(fieldsOf)
    .flatMap(({ name, value }) => (typeof name === 'string' && typeof value === 'string' ? { name, value } : []));
  return items.length === localStorage.length ? { origin: url.origin, localStorage: items } : undefined;
}

function urlOf(text: unknown): URL | undefined {
  return typeof text === 'string' && URL.canParse(text) ? new URL(text) : undefined;
}
