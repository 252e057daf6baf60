import { ToolError as OwnToolError } from './errors.js';

export type { ErrorCode } from './error-codes.js';

export type ToolError = OwnToolError;

/** The base of every error that catwalk throws. A program may also make its own, with any code. */
export const ToolError = OwnToolError as typeof OwnToolError &
  (new (
    code: string,
    message: string,
    options?: ErrorOptions,
  ) => ToolError);
