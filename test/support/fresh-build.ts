import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { TestProject } from 'vitest/node';

const BUILD = fileURLToPath(new URL('../../scripts/build.mjs', import.meta.url));

function buildIfStale() {
  execFileSync(process.execPath, [BUILD, '--if-stale'], { stdio: 'inherit' });
}

/** Vitest's global setup. Even a test that imports `src/` gets the page's scripts and the validators from `dist/`. */
export function setup(project: TestProject) {
  buildIfStale();
  project.onTestsRerun(buildIfStale);
}
