// Builds dist/. --types adds the type declarations. --if-stale does nothing when dist/ is up to date.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { hashSources, isBuiltFrom, markBuilt } from './build-state.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const withTypes = process.argv.includes('--types');
const sources = hashSources('.');
const isUpToDate = isBuiltFrom('.', sources) && (!withTypes || existsSync('dist/types'));
if (isUpToDate && process.argv.includes('--if-stale')) process.exit();

// esbuild resolves paths from the folder in which it was first imported, so it must come after the change of folder.
const { build } = await import('esbuild');
rmSync('dist', { recursive: true, force: true });

// Each file in build/ makes one more part of dist/ when it is imported.
await Promise.all(readdirSync('scripts/build').map((part) => import(`./build/${part}`)));

if (withTypes) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.types.json'], {
    stdio: 'inherit',
  });
}

// Splitting keeps every `await import()` in a chunk of its own, so a command loads only what it uses.
await build({
  entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts', vitest: 'src/vitest.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  logLevel: 'warning',
});
chmodSync('dist/cli.js', 0o755);
markBuilt('.', sources);
