import type { DataPath, Locate } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import { type Problem, quoted } from '../core/problems.js';
import { didYouMean } from '../core/suggest.js';

const IGNORED = ', which is ignored.';

/** The warning about an unknown key, as the error that it is under `strict`. */
export function asStrictError(warning: Problem): Problem {
  return { ...warning, message: warning.message.replace(IGNORED, ', which --strict does not allow.') };
}

/** Collects what is wrong in one file, so that a person sees it all at once. */
export class Findings {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];

  constructor(readonly locate: Locate) {}

  error(path: DataPath, message: string, suggestion?: string): void {
    this.errors.push({ ...this.locate(path), message, suggestion });
  }

  warn(path: DataPath, message: string, suggestion?: string): void {
    this.warnings.push({ ...this.locate(path, 'key'), message, suggestion });
  }

  /** Runs a parser, and files its refusal as an error at `path`. */
  attempt<T>(path: DataPath, parse: () => T): T | undefined {
    try {
      return parse();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.error(path, error.message);
      return undefined;
    }
  }

  /** Returns the new warnings. Keys that start with `x-`, `.` or `_` are the author's own, such as for YAML anchors. */
  warnOfUnknownKeys(path: DataPath, map: object, known: readonly string[], owner: string): Problem[] {
    const start = this.warnings.length;
    for (const key of Object.keys(map)) {
      if (known.includes(key) || /^(x-|[._])/.test(key)) continue;
      const suggestion = didYouMean(key, known) ?? `Its keys are ${known.join(', ')}.`;
      this.warn([...path, key], `${owner} has the unknown key ${quoted(key)}${IGNORED}`, suggestion);
    }
    return this.warnings.slice(start);
  }
}
