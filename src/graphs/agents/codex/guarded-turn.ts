import { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { CodexEvent, CodexThread } from './sdk-types.js';

/**
 * The events of one turn, without the two ways in which the SDK ends our process with an uncaught error: an abort
 * that comes after it has let go of its child, and a child that ends before it has read all of the prompt.
 */
export async function* guardedTurn(
  thread: CodexThread,
  prompt: string,
  outputSchema: unknown,
  signal: AbortSignal,
): AsyncGenerator<CodexEvent> {
  const reading = new AbortController();
  const { events } = await thread.runStreamed(prompt, { outputSchema, signal: reading.signal });
  const iterator = events[Symbol.asyncIterator]();
  const abort = () => reading.abort();
  // A function of this turn's own, since several turns may be subscribed at once.
  const onSpawn = (message: unknown) => ignoreBrokenStdin(message);
  signal.throwIfAborted();
  signal.addEventListener('abort', abort);
  subscribe('child_process', onSpawn);
  try {
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
  } finally {
    signal.removeEventListener('abort', abort);
    unsubscribe('child_process', onSpawn);
    await iterator.return?.();
  }
}

/** The SDK does not expose its child process, but Node's diagnostics channel announces each one before it starts. */
function ignoreBrokenStdin(message: unknown): void {
  const child = (message as { process?: unknown }).process;
  if (!(child instanceof ChildProcess)) return;
  // A microtask runs once the SDK has written the prompt, and before that write can report its failure.
  queueMicrotask(() => {
    if (child.spawnargs?.includes('--experimental-json')) child.stdin?.on('error', () => {});
  });
}
