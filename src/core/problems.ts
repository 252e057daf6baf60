import type { ErrorCode } from './error-codes.js';
import { InputError } from './errors.js';
import { formatLocation, type SourceLocation } from './location.js';

/** One thing that is wrong in a user's file. */
export interface Problem extends SourceLocation {
  /** The cause, as a sentence. */
  message: string;
  /** What to try, as a sentence. */
  suggestion?: string;
  /** The parameter whose value is missing, unknown or unfit. */
  parameter?: string;
  /** For callers that tell problems apart: `missing_param`, `empty_param`, or the code of the error behind it. */
  code?: string;
}

const MAX_LISTED = 30;

/** The cause and the suggestion, without the place. */
export function describeProblem({ message, suggestion }: Problem): string {
  return suggestion ? `${message} ${suggestion}` : message;
}

/** `file:line:column: Cause. Suggestion.` */
export function formatProblem(problem: Problem): string {
  const place = formatLocation(problem);
  return place ? `${place}: ${describeProblem(problem)}` : describeProblem(problem);
}

/** Bad input with its places. The message has a line for each problem. */
export class ProblemsError extends InputError {
  constructor(
    code: ErrorCode,
    readonly problems: Problem[],
    maxListed = MAX_LISTED,
  ) {
    const lines = problems.slice(0, maxListed).map(formatProblem);
    if (problems.length > maxListed) lines.push(`… and ${problems.length - maxListed} more.`);
    super(code, lines.join('\n'));
  }
}

export function inFileOrder(problems: Problem[]): Problem[] {
  return problems.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
}

/** A user's text in quotes, cut to a length that suits a message. */
export function quoted(text: string): string {
  return `"${text.length > 200 ? `${text.slice(0, 200)}…` : text}"`;
}
