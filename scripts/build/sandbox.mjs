import { build } from 'esbuild';

// The thread in which a graph's inline code runs.
await build({
  entryPoints: { sandbox: 'src/graphs/engine/sandbox/worker.ts' },
  outdir: 'dist',
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  logLevel: 'warning',
});
