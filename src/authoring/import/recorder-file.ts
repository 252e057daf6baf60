// Reads the JSON that Chrome DevTools' Recorder exports. The format is `UserFlow` of @puppeteer/replay, whose own
// parser names no place, and refuses a whole file for one step of a type that it does not know.

import { findNodeAtLocation, getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { formatPath } from '../../core/data-path.js';
import { ProblemsError } from '../../core/problems.js';
import { readTextFile } from '../../files/text-file.js';

const NEEDS: Record<string, readonly ('selectors' | 'value' | 'key' | 'url')[]> = {
  click: ['selectors'],
  doubleClick: ['selectors'],
  hover: ['selectors'],
  waitForElement: ['selectors'],
  change: ['selectors', 'value'],
  keyDown: ['key'],
  keyUp: ['key'],
  navigate: ['url'],
};

const recorderStep = z
  .object({
    type: z.string(),
    /** Other ways to find one element. Each is a chain that leads through ancestors or shadow roots. */
    selectors: z.array(z.union([z.string().transform((only) => [only]), z.array(z.string())])).optional(),
    value: z.string().optional(),
    key: z.string().optional(),
    url: z.string().optional(),
    button: z.string().optional(),
    operator: z.enum(['>=', '==', '<=']).optional(),
    count: z.number().optional(),
    visible: z.boolean().optional(),
    properties: z.record(z.string(), z.unknown()).optional(),
    attributes: z.record(z.string(), z.unknown()).optional(),
  })
  .superRefine((step, context) => {
    for (const key of Object.hasOwn(NEEDS, step.type) ? (NEEDS[step.type] ?? []) : [])
      if (step[key] === undefined)
        context.addIssue({ code: z.ZodIssueCode.custom, path: [key], message: 'it is missing' });
  });

const recorderFile = z.object({ title: z.string().optional(), steps: z.array(recorderStep) });

export type RecorderStep = z.output<typeof recorderStep>;
export type RecorderFile = z.output<typeof recorderFile>;

const EXPORT_AGAIN = 'In the Recorder panel, choose Export and then JSON.';

/** No message quotes the file, since a recording holds passwords as they were typed. */
export function readRecorderFile(file: string): RecorderFile {
  const text = readTextFile(file);
  const placeOf = (offset: number) => {
    const lines = text.slice(0, offset).split('\n');
    return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  };
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error || !tree) {
    const cause = error && printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    const message = text.trim() && cause ? `This is not valid JSON: ${cause.toLowerCase()}.` : 'The file is empty.';
    throw new ProblemsError('invalid_input', [{ ...placeOf(error?.offset ?? 0), message, suggestion: EXPORT_AGAIN }]);
  }
  const parsed = recorderFile.safeParse(getNodeValue(tree));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => {
    const path = issue.path.filter((key) => typeof key !== 'symbol');
    const node = findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)) ?? tree;
    const cause = issue.message.replace(/^Invalid input: /, '').replace(/^expected .*undefined$/, 'it is missing');
    const subject = path.length > 0 ? `"${formatPath(path)}"` : 'The top level';
    const message = `${subject} is not as the Recorder writes it: ${cause}.`;
    return { ...placeOf(node.offset), message, ...(path.length < 2 && { suggestion: EXPORT_AGAIN }) };
  });
  throw new ProblemsError('invalid_input', problems);
}
