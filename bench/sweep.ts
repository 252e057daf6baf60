// Checks the public catalog on the inventory console, and prints the figures beside those of its owners' live sweep.
// It needs ../shared and a build. Usage: npx tsx bench/sweep.ts [GLOB] [flags of "catwalk sweep"]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import type { PracticeConsole } from '../fixtures/console/server/main.js';
import type { jsonOfSweep } from '../src/sweep/report.js';

type Sweep = ReturnType<typeof jsonOfSweep>;

const ROOT = join(import.meta.dirname, '..');
const RESULT_FILE = join(ROOT, '.catwalk', 'public-sweep.json');

// Imported by its address, because the tests' code has no types and must stay out of the type check.
const { openInventoryConsole, SHARED }: { openInventoryConsole(): Promise<PracticeConsole>; SHARED: string } =
  await import(pathToFileURL(join(ROOT, 'test/shared/inventory-console.ts')).href);

async function sweep(url: string): Promise<Sweep> {
  const flags = ['--catalog', join(SHARED, 'public-catalog'), '--base-url', url, '--json'];
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli.js'), 'sweep', ...process.argv.slice(2), ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  mkdirSync(join(ROOT, '.catwalk'), { recursive: true });
  writeFileSync(RESULT_FILE, output);
  return JSON.parse(output);
}

/** By resource: what its create did on a live tenant, and where it stopped. */
function liveCreates(): Map<string, { live: string; stoppedAt: string }> {
  const [, ...lines] = readFileSync(join(SHARED, 'console-captures/live-sweep.tsv'), 'utf8').trim().split('\n');
  return new Map(
    lines.map((line) => {
      const [resource = '', create, , , , stoppedAt = ''] = line.split('\t');
      return [resource, { live: create === 'pass' ? 'passed live' : 'failed live', stoppedAt }];
    }),
  );
}

function compare({ workflows }: Sweep): void {
  const known = liveCreates();
  const creates = workflows
    .filter(({ operation }) => operation === 'create')
    .map((create) => ({ ...create, live: 'not run live', stoppedAt: '', ...known.get(create.resource) }));
  const countsOf = (some: Sweep['workflows']) =>
    Object.fromEntries(
      ['pass', 'checked', 'fail', 'not-tried'].map((name) => [
        name,
        some.filter(({ verdict }) => verdict === name).length,
      ]),
    );
  const tabulate = <Item extends Sweep['workflows'][number]>(items: Item[], keyOf: (item: Item) => string) => {
    const keys = [...new Set(items.map(keyOf))].sort();
    console.table(Object.fromEntries(keys.map((key) => [key, countsOf(items.filter((item) => keyOf(item) === key))])));
  };
  console.log(`\nAll ${workflows.length} workflows:`);
  tabulate(workflows, ({ operation }) =>
    ['create', 'read', 'update', 'delete'].includes(operation) ? operation : 'other',
  );
  console.log('Creates, live and here:');
  tabulate(creates, ({ live }) => live);
  console.log('Where they disagree:');
  for (const { resource, live, stoppedAt, verdict, cause } of creates) {
    if (live === 'not run live' || (live === 'passed live') === (verdict === 'checked')) continue;
    const here = [verdict, verdict !== 'checked' && cause.code, verdict !== 'checked' && cause.stepId].filter(Boolean);
    console.log(`  ${resource}: ${live}${stoppedAt && ` (${stoppedAt})`}; here ${here.join(' ')}`);
  }
}

const site = await openInventoryConsole();
try {
  const result = await sweep(site.url);
  if (result.workflows) compare(result);
  console.log(`The console saw ${site.writes.length} writes. The whole result is in ${RESULT_FILE}.`);
  for (const { method, kind, name } of site.writes) console.log(`  ${method} ${kind} ${name}`);
  process.exitCode = site.writes.length > 0 || result.error ? 1 : 0;
} finally {
  await site.close();
}
