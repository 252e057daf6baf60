import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, tempFolder } from '../support/cli.js';

function check(files) {
  const cwd = tempFolder(files);
  return spawnSync(process.execPath, [join(ROOT, 'scripts/check-imports.mjs'), '.'], { cwd, encoding: 'utf8' });
}

test('accepts imports from a row above and from the same folder', () => {
  const { status } = check({
    'runner/a.ts': "import { x } from '../core/x.js';\nimport { y } from './deep/y.js';",
    'browser/a.ts': "import CDP from 'chrome-remote-interface';",
    'index.ts': "export * from './runner/a.js';",
  });
  expect(status).toBe(0);
});

test.each([
  ['a row below', 'core/a.ts', "import { x } from '../runner/x.js';", 'core may not import runner'],
  ['the same row', 'graphs/engine/a.ts', "import '../../browser/x.js';", 'graphs/engine may not import browser'],
  ['a type', 'core/a.ts', "import type {\n X } from '../cli/x.js';", 'core/a.ts:2: core may not import cli'],
  ['a late import', 'core/b/a.ts', "await import('../../mcp/x.js');", 'core may not import mcp'],
  ['a re-export', 'cli/a.ts', "export * from '../index.js';", 'cli may not import index'],
  ['agents in the runner', 'runner/a.ts', "import '../graphs/agents/x.js';", 'runner may not import graphs/agents'],
  ['CDP outside browser/', 'runner/a.ts', "import type P from 'devtools-protocol/types';", 'only browser may'],
  ['a peer', 'browser/a.ts', "import 'playwright-core';", 'is for benchmarks'],
  ['a folder with no row', 'misc/a.ts', '', 'misc has no row'],
])('refuses %s', (_name, file, source, message) => {
  const { status, stderr } = check({ [file]: source });
  expect(stderr).toContain(message);
  expect(status).toBe(1);
});

test.each([
  ['an import', "import { a } from '../a.js';"],
  ['the import of a type', "import type { A } from '../a.js';"],
  ['a type that is imported in place', "type B = import('../a.js').A;"],
  ['a late import', "await import('../a.js');"],
  ['a re-export', "export * from '../a.js';"],
])('refuses a cycle that %s closes, and names only its files', (_name, source) => {
  const { status, stderr } = check({
    'cli/main.ts': "import '../core/a.js';",
    'core/a.ts': "import './b.js';",
    'core/b.ts': "import './deep/c.js';",
    'core/deep/c.ts': source,
  });
  expect(stderr).toBe('import cycle: core/a.ts > core/b.ts > core/deep/c.ts > core/a.ts\n');
  expect(status).toBe(1);
});

test('two ways to one file are no cycle', () => {
  const { status } = check({
    'core/a.ts': "import './b.js';\nimport './c.js';",
    'core/b.ts': "import './c.js';",
    'core/c.ts': '',
  });
  expect(status).toBe(0);
});
