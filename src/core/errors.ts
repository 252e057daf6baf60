import { type CodeOfKind, ERROR_CODES, type ErrorCode, isErrorCode } from './error-codes.js';

/** The base of every error that catwalk throws. `code` is stable; `message` is for people. */
export class ToolError extends Error {
  /** An `ErrorCode`, unless a user's program made the error. */
  readonly code: string;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.name = new.target.name;
  }
}

/** Bad input, found before anything ran. */
export class InputError extends ToolError {}

export type SurroundingsCode = CodeOfKind<'surroundings'>;

/** Neither the input nor the workflow is at fault: something that the run needs is missing or went away. */
export class SurroundingsError extends ToolError {
  constructor(code: SurroundingsCode, message: string, options?: ErrorOptions) {
    super(code, message, options);
  }
}

export function isSurroundingsCode(code: string | undefined): code is SurroundingsCode {
  return isErrorCode(code) && ERROR_CODES[code][0] === 'surroundings';
}

/** The code for an error that wraps another. The inner code is kept even if a user's program made it up. */
export function inheritedCode(inner: string | undefined, fallback: ErrorCode): ErrorCode {
  return (inner as ErrorCode | undefined) ?? fallback;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of one of our errors or of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = typeof error === 'object' && error !== null && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : undefined;
}
