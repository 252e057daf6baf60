// Not signal-exit: it kills a program that handles Ctrl-C with `process.once`, before that handler has finished.

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const hooks = new Set<() => void>();

function runHooks(): void {
  for (const hook of hooks) hook();
}

/** An unhandled signal ends the process without an `exit` event, so the hooks run here. A handled one is left alone. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 0) return;
  runHooks();
  process.kill(process.pid, signal);
}

/** Runs `hook` if the process ends before the returned function is called. */
export function onProcessExit(hook: () => void): () => void {
  if (hooks.size === 0) {
    process.on('exit', runHooks);
    for (const signal of SIGNALS) process.prependOnceListener(signal, onSignal);
  }
  hooks.add(hook);
  return () => {
    hooks.delete(hook);
    if (hooks.size > 0) return;
    process.off('exit', runHooks);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}
