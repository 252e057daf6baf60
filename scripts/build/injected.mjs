import { build } from 'esbuild';

// The scripts that run in the page. They are sent to every frame, so they are kept small.
await build({
  entryPoints: {
    injected: 'src/injected/main.ts',
    'page-world': 'src/injected/bundles/page-world/main.ts',
    // Loaded only by the runs that need them.
    inspect: 'src/injected/bundles/inspect/main.ts',
    fields: 'src/injected/bundles/fields/main.ts',
    overlay: 'src/injected/bundles/overlay/main.ts',
    bar: 'src/injected/bundles/bar/main.ts',
    gate: 'src/injected/bundles/gate/main.ts',
    recorder: 'src/injected/bundles/recorder/main.ts',
    masks: 'src/injected/bundles/masks/main.ts',
    snapshot: 'src/injected/bundles/snapshot/main.ts',
    restore: 'src/injected/bundles/restore/main.ts',
  },
  outdir: 'dist/page',
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'chrome114',
  logLevel: 'warning',
});
