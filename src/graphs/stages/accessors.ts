import { isAbsolute, normalize, relative, sep } from 'node:path';
import picomatch from 'picomatch';
import type { FileChange, RunResult, ToolCall } from './types.js';

export function fileAccessor(workspace: string, changed: () => FileChange[]): RunResult['files'] {
  return {
    changed,
    get(path) {
      const wanted = (isAbsolute(path) ? relative(workspace, path) : normalize(path)).replaceAll(sep, '/');
      return changed().find((change) => change.path === wanted);
    },
    filter(glob) {
      const matches = picomatch(glob, { dot: true });
      return changed().filter((change) => matches(change.path));
    },
    stats() {
      const changes = changed();
      const stats = { added: 0, modified: 0, deleted: 0, renamed: 0, total: changes.length };
      for (const { type } of changes) stats[type] += 1;
      return stats;
    },
  };
}

export function toolAccessor(calls: readonly ToolCall[]): RunResult['tools'] {
  const named = (name: string) =>
    calls.filter((call) => call.name === name || `mcp__${call.server}__${call.name}` === name);
  return {
    all: () => [...calls],
    used: (name) => named(name).length,
    findFirst: (name) => named(name)[0],
    failed: () => calls.filter((call) => call.error !== undefined),
    succeeded: () => calls.filter((call) => call.error === undefined && call.durationMs !== undefined),
  };
}

/** Ends after the items that there are now, and can be read more than once. */
export function itemsSoFar<T>(items: readonly T[]): AsyncIterable<T> {
  const copy = [...items];
  return {
    async *[Symbol.asyncIterator]() {
      yield* copy;
    },
  };
}
