import { Composer, type CST, isScalar, Lexer, LineCounter, type ParsedNode, Parser, type YAMLError } from 'yaml';
import type { SourceLocation } from '../core/location.js';
import { ProblemsError } from '../core/problems.js';

export const MAX_NESTING = 100;
/** The parser needs some hundred bytes for each token, so a dense file is stopped long before its size limit. */
export const MAX_TOKENS = 1_000_000;

const QUOTE_IT = 'Put the whole value in double quotes.';

/** What comes along with text that is copied from a web page, a chat or a merge. */
const PASTED_LINES: [pattern: RegExp, cause: string, cure: string][] = [
  [/^[ -]*([\w-]+:)?\u00a0/, 'This line has a no-break space where YAML needs a plain one.', 'Type the space again.'],
  [/^```/, 'This line is a Markdown code fence.', 'Remove it, and the one that closes it.'],
  [/^(<{7}|={7}|>{7})/, 'This line marks a merge conflict.', 'Resolve it.'],
];

/** A YAML text with its lines, which turns offsets into places and faults into errors. */
export class YamlSource {
  readonly #lines = new LineCounter();

  constructor(readonly file: string | undefined) {}

  locate(offset: number): SourceLocation {
    const { line, col } = this.#lines.linePos(offset);
    return { file: this.file, line, column: col };
  }

  fault(offset: number, message: string, suggestion?: string): ProblemsError {
    return new ProblemsError('invalid_yaml', [{ ...this.locate(offset), message, suggestion }]);
  }

  /** The one document's syntax tree, or nothing where there are only comments and markers. */
  parse(text: string): ParsedNode | undefined {
    // The core schema holds whatever a `%YAML` line says, so `no` is never false. Keys are checked by the caller.
    const composer = new Composer({ schema: 'core', uniqueKeys: false, resolveKnownTags: false });
    let root: ParsedNode | undefined;
    for (const { contents, errors, warnings, range } of composer.compose(this.#tokens(text), true, text.length)) {
      const error = errors[0] ?? warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
      if (error) throw this.#explain(error, text);
      if (!contents || (isScalar(contents) && contents.value === null && !contents.source)) continue;
      if (root) throw this.fault(range[0], 'A second YAML document starts here.', 'Give each a file of its own.');
      root = contents;
    }
    return root;
  }

  *#tokens(text: string): Generator<CST.Token> {
    const parser = new Parser(this.#lines.addNewLine);
    this.#lines.addNewLine(0);
    let count = 0;
    for (const lexeme of new Lexer().lex(text)) {
      for (const token of parser.next(lexeme)) yield token;
      if (parser.stack.length > MAX_NESTING + 2) throw this.tooDeep(parser.offset);
      if (++count > MAX_TOKENS) throw this.fault(parser.offset, `The file is past the limit of ${MAX_TOKENS} tokens.`);
    }
    yield* parser.end();
  }

  tooDeep(offset: number): ProblemsError {
    return this.fault(offset, `The nesting is too deep: the limit is ${MAX_NESTING} levels.`);
  }

  /** The parser reports where it gave up, in its own terms; this names what the person did. */
  #explain({ code, pos: [offset], message: full }: YAMLError, text: string): ProblemsError {
    // After a colon the parser quotes the file, where a password may stand.
    const [message = ''] = full.split(': ');
    const start = text.lastIndexOf('\n', offset - 1) + 1;
    const [line = ''] = text.slice(start).split('\n', 1);
    const [nextLine = ''] = text.slice(start + line.length + 1).split('\n', 1);
    const tabbed = [line, nextLine].findIndex((candidate) => /^ *\t\s*[^\s#]/.test(candidate));
    if (tabbed >= 0 || code === 'TAB_AS_INDENT') {
      const at = tabbed === 1 ? start + line.length + 1 : start;
      return this.fault(at, 'This line is indented with a tab, which YAML does not allow.', 'Indent with spaces.');
    }
    const [, cause, cure] = PASTED_LINES.find(([pattern]) => pattern.test(line)) ?? [];
    if (cause) return this.fault(start, cause, cure);
    const unclosed = /^[ -]*(?:[\w-]+: +)?(?:"(?:[^"\\\n]|\\.)*|'(?:[^'\n]|'')*)$/m.exec(text.slice(0, start) + line);
    if (unclosed && /quote|Unexpected/.test(message)) {
      return this.fault(
        unclosed.index + unclosed[0].search(/["']/),
        'This quote is never closed.',
        'Add the closing quote.',
      );
    }
    if (code === 'BAD_DQ_ESCAPE')
      return this.fault(offset, `${message}.`, 'Double the backslash, or use single quotes.');
    const sign = /^[ -]*[\w-]+: +([[{*&!@`%])/.exec(line)?.[1];
    if (sign) return this.fault(offset, `${message}: YAML gives a value that starts with ${sign} a meaning.`, QUOTE_IT);
    const hasColon = code === 'BLOCK_AS_IMPLICIT_KEY' && /: .*:( |$)/.test(line);
    if (hasColon) return this.fault(offset, 'This value has a colon in it, which YAML reads as another key.', QUOTE_IT);
    const isLayout = /INDENT|IMPLICIT_KEY/.test(code);
    const layoutHint =
      'Check the indentation here and on the next line, and that each key ends in a colon and a space.';
    return this.fault(offset, `This is not valid YAML: ${message}.`, isLayout ? layoutHint : undefined);
  }
}
