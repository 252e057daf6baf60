import { ProblemsError } from '../core/problems.js';

const BLANK_OR_COMMENT = /[ \t]*(?:#.*)?(?:\n|$)/y;
const NAME = /[ \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*=[ \t]*/y;
const QUOTED = /"((?:[^"\\]|\\[\s\S])*)"|'([^']*)'/y;
const UNQUOTED = /[^\n]*/y;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\', $: '$' };

/**
 * Reads a `.env` file's text. The usual libraries skip a line that they cannot read, let a repeated name win, and cut
 * `pass#word` short; each of those would type a wrong value into a console. No message quotes a value.
 */
export function parseEnvFile(text: string, file: string): Map<string, string> {
  const values = new Map<string, string>();
  let offset = 0;
  const take = (pattern: RegExp) => {
    pattern.lastIndex = offset;
    const match = pattern.exec(text);
    if (match) offset = pattern.lastIndex;
    return match;
  };
  while (offset < text.length) {
    if (take(BLANK_OR_COMMENT)) continue;
    const start = offset;
    const refuse = (message: string, suggestion: string) =>
      new ProblemsError('invalid_env_file', [
        { file, line: text.slice(0, start).split('\n').length, message, suggestion },
      ]);
    const name = take(NAME)?.[1];
    if (name === undefined) throw refuse('This line is not of the form NAME=value.', 'A comment starts with #.');
    if (values.has(name)) throw refuse(`Duplicate key: "${name}" is given twice.`, 'A list needs YAML or JSON.');
    const opening = text.charAt(offset);
    if (/[“”„‘’]/.test(opening)) throw refuse(`The value of ${name} has typographic quotes.`, `Use " or '.`);
    if (!/["']/.test(opening)) {
      const line = text.charAt(offset - 1) + take(UNQUOTED)?.[0];
      values.set(
        name,
        line
          .replace(/[ \t]#.*/, '')
          .slice(1)
          .trim(),
      );
      continue;
    }
    const quoted = take(QUOTED);
    if (!quoted || !take(BLANK_OR_COMMENT)) {
      throw refuse(`The value of ${name} has an unclosed quote, or text after it.`, `End the value with ${opening}.`);
    }
    values.set(name, quoted[2] ?? unescaped(quoted[1] ?? ''));
  }
  return values;
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/g, (whole, letter: string) => ESCAPES[letter] ?? whole);
}
