import { isDeepStrictEqual } from 'node:util';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { isAlias, isCollection, isMap, isScalar, type ParsedNode, parseDocument, type YAMLMap } from 'yaml';
import { InputError } from '../core/errors.js';
import { ProblemsError } from '../core/problems.js';
import { parseYaml } from '../files/yaml-document.js';

export interface YamlEdit {
  /** Leads to a key of a map, such as `['steps', 2, 'selector']`. */
  path: readonly (string | number)[];
  /** `undefined` removes the key. */
  value: string | undefined;
  /** The key that a new key is put behind, if the map has it. */
  after?: string;
}

type MapNode = YAMLMap.Parsed;
type Entry = MapNode['items'][number];

/**
 * Sets, adds or removes scalars and leaves every other byte alone. Throws `not_saved` if an edit cannot be made
 * without changing something else. Not `Document.toString()`, which folds, indents and spaces the whole file anew.
 */
export function editYaml(text: string, edits: readonly YamlEdit[]): string {
  const body = text.replace(/^\ufeff+/, '');
  return text.slice(0, text.length - body.length) + edits.reduce(applyEdit, body);
}

/** For `git apply` or `patch -p1`, run in the folder that `file` is relative to. Empty if nothing changed. */
export function unifiedDiff(file: string, before: string, after: string): string {
  if (before === after) return '';
  // patch ends a name at its first space unless a tab follows the name.
  const end = file.includes(' ') ? '\t' : '';
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patch = createTwoFilesPatch(`a/${file}`, `b/${file}`, before, after, undefined, undefined, options);
  return patch.replace(/^(.*)\n(.*)\n/, `$1${end}\n$2${end}\n`);
}

/** Tries each way to write the edit, and keeps the first that reads back as the old data with that one change. */
function applyEdit(text: string, edit: YamlEdit): string {
  const { path, value } = edit;
  const refuse = (reason: string) => new InputError('not_saved', `Cannot change ${path.join('.')}: ${reason}`);
  const key = String(path.at(-1));
  const expected = dataOf(text);
  const map = mapAt(text, path.slice(0, -1), refuse);
  const data = path.slice(0, -1).reduce((parent, name) => Reflect.get(Object(parent), name), expected) as object;
  if (Reflect.get(data, key) === value) return text;
  if (value === undefined) Reflect.deleteProperty(data, key);
  else Reflect.set(data, key, value);

  const entry = entryOf(map, key);
  let attempts: string[];
  if (value === undefined) attempts = entry ? [removed(text, map, entry)] : [];
  else attempts = entry ? replaced(text, entry, value) : added(text, map, key, value, edit.after);
  const result = attempts.find((attempt) => readsAs(attempt, expected));
  if (result !== undefined) return result;
  if (/(^|[\s[{,])\*[^\s*]/.test(text)) throw refuse(SHARED);
  throw refuse('the way it is written cannot be kept. Change it by hand.');
}

const SHARED = 'it is shared with another place through a YAML anchor, which would change too. Change it by hand.';

function dataOf(text: string): unknown {
  return parseYaml(text.replace(/\r\r\n|\r\n?/g, '\n'), { asTyped: true }).data;
}

function readsAs(text: string, expected: unknown): boolean {
  try {
    return isDeepStrictEqual(dataOf(text), expected);
  } catch (error) {
    if (error instanceof ProblemsError) return false;
    throw error;
  }
}

function mapAt(text: string, path: YamlEdit['path'], refuse: (reason: string) => Error): MapNode {
  // The parser does not take a lone CR for a line end. One character stands for one, so offsets stay true.
  let node: unknown = parseDocument(text.replace(/\r(?!\n)/g, '\n')).contents;
  for (const name of path) {
    if (isAlias(node)) break;
    if (isMap(node) && !node.has(name) && node.has('<<')) throw refuse(SHARED);
    node = isCollection(node) ? node.get(name, true) : undefined;
  }
  if (isAlias(node)) throw refuse(SHARED);
  if (!isMap(node)) throw refuse('the file has no map there.');
  return node as MapNode;
}

function entryOf(map: MapNode, name: string | undefined): Entry | undefined {
  return map.items.find(({ key }) => isScalar(key) && key.source === name);
}

function replaced(text: string, entry: Entry, value: string): string[] {
  const node = entry.value;
  const end = endOf(text, entry);
  const start = node ? Math.min(node.range[0], end) : end;
  const old = text.slice(start, end);
  const put = (written: string) => text.slice(0, start) + written + text.slice(end);
  if (old === '') return spellings(value, node).map((written) => put(` ${written}`));
  const block = /^[|>][-+\d]*(.*)[\r\n]* */.exec(old);
  if (!block) return spellings(value, node).map(put);
  const [header, comment] = block;
  return [header + value, ...spellings(value, node).map((written) => written + comment)].map(put);
}

function added(text: string, map: MapNode, key: string, value: string, after: string | undefined): string[] {
  // By default a key goes before the first nested block, where a reader still sees which map it belongs to.
  const nested = map.items.findIndex((entry) => isCollection(entry.value) && !entry.value.flow);
  const previous = entryOf(map, after) ?? map.items.at(nested > 0 ? nested - 1 : -1);
  // A quoted key suggests JSON, which has no other way to write text.
  const json = isScalar(previous?.key) && previous.key.type === 'QUOTE_DOUBLE' ? previous.key : null;
  const entries = spellings(value, json).map((written) => `${spellings(key, json)[0]}: ${written}`);
  const insert = (at: number, lead: string) =>
    entries.map((entry) => text.slice(0, at) + lead + entry + text.slice(at));
  if (!previous) return insert(map.range[0] + 1, '');
  const lead = text.slice(lineStart(text, previous.key.range[0]), previous.key.range[0]);
  const newLine = /\r\r\n|\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const end = endOf(text, previous);
  if (map.flow) return insert(end, lead.trim() === '' ? `,${newLine}${lead}` : ', ');
  return insert(lineEnd(text, end), newLine + ' '.repeat(lead.length));
}

function removed(text: string, map: MapNode, entry: Entry): string {
  const cut = (from: number, to: number, kept = '') => text.slice(0, from) + kept + text.slice(to);
  const index = map.items.indexOf(entry);
  const previous = map.items[index - 1];
  const next = map.items[index + 1];
  const start = entry.key.range[0];
  const end = endOf(text, entry);
  const lengthAtEnd = (pattern: RegExp) => pattern.exec(text.slice(end))?.[0].length ?? 0;
  if (map.flow) {
    const gapStart = previous ? endOf(text, previous) : start;
    const lastWithNoComment = !next && previous && !text.slice(gapStart, start).includes('#');
    return lastWithNoComment ? cut(gapStart, end) : cut(start, end + lengthAtEnd(/^\s*,\s*/));
  }
  if (!previous && !next) return cut(start, end, '{}');
  const line = lineStart(text, start);
  // A comment behind the entry stays, and so does the "-" of a list item, which the next entry moves up to.
  if (text.slice(line, start).trim() !== '' || text.slice(end, lineEnd(text, end)).trim() !== '') {
    return cut(start, end + lengthAtEnd(/^\s*/));
  }
  const restOfLine = lengthAtEnd(/^[ \t]*(\r\r\n|\r\n?|\n)/);
  if (restOfLine > 0) return cut(line, end + restOfLine);
  return text.slice(0, line).replace(/(\r\r\n|\r\n?|\n)$/, '');
}

/** The ways to write a value on one line, starting with the quoting of `like`. */
function spellings(value: string, like: ParsedNode | null): string[] {
  const double = JSON.stringify(value);
  const style = isScalar(like) ? like.type : 'PLAIN';
  if (style === 'QUOTE_DOUBLE' || /\p{Cc}/u.test(value)) return [double];
  if (style === 'QUOTE_SINGLE') return [`'${value.replaceAll("'", "''")}'`, double];
  // catwalk reads an unquoted {name} or 007 as text, but other YAML tools do not.
  const alone = parseDocument(value).contents;
  return isScalar(alone) && alone.value === value ? [value, double] : [double];
}

/** Where the entry's own text ends, before any space or comment. */
function endOf(text: string, { key, value }: Entry): number {
  const last = isMap(value) && !value.flow ? value.items.at(-1) : undefined;
  if (last) return endOf(text, last as Entry);
  return text.slice(0, (value ?? key).range[1]).replace(/[ \t\r\n]+$/, '').length;
}

function lineStart(text: string, offset: number): number {
  return Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
}

function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/[\r\n]|$/);
}
