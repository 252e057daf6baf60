import { deepStrictEqual } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PracticeConsole, startConsole } from '../fixtures/console/server/main.js';
import { findChrome } from '../src/browser/cdp/find-chrome.js';
import { packageFile } from '../src/core/package-files.js';
import { median } from './measure.js';
import { memoryOf } from './suite/memory.js';

const CASES = Number(process.env.BENCH_CASES ?? 50);
const JOBS = Number(process.env.BENCH_JOBS ?? 4);
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const TARGET = 0.5;

const ROWS = Array.from({ length: CASES }, (_, index) => ({
  name: `pool-${String(index).padStart(5, '0')}`,
  origin_server: `origin-${index}.example.com`,
  port: 8000 + index,
}));
const SUITE = `schema: urn:catwalk:suite:v1
setup: [{ workflow: session/login }]
cases: [{ name: "pool {name}", each: rows.json, runs: [{ workflow: origin-pool/create }] }]
`;
const COMMANDS = {
  catwalk: [packageFile('dist/cli.js'), 'suite', 'suite.yaml', `--catalog=${packageFile('catalog')}`, `--jobs=${JOBS}`],
  'Playwright Test': [
    createRequire(import.meta.url).resolve('@playwright/test/cli'),
    'test',
    `--config=${packageFile('bench/suite/playwright.config.mjs')}`,
    `--workers=${JOBS}`,
  ],
};

interface Cost {
  ms: number;
  cpuMs: number;
  peakMb: number;
}

/** Logs in once and creates origin pools, with catwalk and with Playwright Test, each timed as a whole process. */
export async function run(): Promise<void> {
  const server: { startConsole: typeof startConsole } = await import(
    pathToFileURL(packageFile('dist/console/server.js')).href
  );
  const site = await server.startConsole({ login: true, latencyMs: 20 });
  const folder = mkdtempSync(join(tmpdir(), 'catwalk-bench-'));
  writeFileSync(join(folder, 'suite.yaml'), SUITE);
  writeFileSync(join(folder, 'rows.json'), JSON.stringify(ROWS));
  const [ours, theirs]: [Cost[], Cost[]] = [[], []];
  try {
    const sides = [
      async () => ours.push(await measure(COMMANDS.catwalk, site, folder)),
      async () => theirs.push(await measure(COMMANDS['Playwright Test'], site, folder)),
    ];
    for (let round = 0; round < ROUNDS; round++, sides.reverse()) for (const side of sides) await side();
  } finally {
    await site.close();
    rmSync(folder, { recursive: true, force: true });
  }
  console.log(`suite: ${CASES} cases, ${JOBS} at a time, median of ${ROUNDS}`);
  console.table({ catwalk: describe(ours), 'Playwright Test': describe(theirs) });
  const ratio = median(ours.map(({ ms }, round) => ms / (theirs[round]?.ms ?? Number.NaN)));
  console.log(`catwalk takes ${ratio.toFixed(2)} of Playwright Test's time (target ${TARGET.toFixed(2)}).`);
}

async function measure(args: string[], site: PracticeConsole, folder: string): Promise<Cost> {
  site.reset();
  const chrome = findChrome();
  const env = {
    ...process.env,
    ...{ BENCH_FOLDER: folder, BENCH_URL: site.url, BENCH_CHROME: chrome },
    ...{ CATWALK_HOME: folder, F5XC_API_URL: site.url, CHROME_PATH: chrome },
    ...{ CATWALK_PARAM_PASSWORD: site.credentials.password, CATWALK_PARAM_CODE: site.credentials.code },
  };
  const [startedAt, cpuBefore] = [performance.now(), cpuOfOthersMs()];
  const child = spawn(process.execPath, args, { cwd: folder, env });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  let peakMb = 0;
  const sampler = setInterval(() => (peakMb = Math.max(peakMb, memoryOf(child.pid ?? 0))), 2000);
  const [code] = await once(child, 'close').finally(() => clearInterval(sampler));
  const cost = { ms: performance.now() - startedAt, cpuMs: cpuOfOthersMs() - cpuBefore, peakMb };
  if (code !== 0) throw new Error(`${args.join(' ')} failed:\n${output}`);
  checkWork(site);
  return cost;
}

function checkWork(site: PracticeConsole): void {
  const isMade = ({ name, origin_server, port }: (typeof ROWS)[number]) => {
    const stored = JSON.stringify(site.find('origin-pool', name) ?? '');
    return stored.includes(origin_server) && stored.includes(String(port));
  };
  deepStrictEqual({ made: ROWS.filter(isMade).length, writes: site.writes.length }, { made: CASES, writes: CASES });
}

/** The whole machine's, less this process with its console: Chrome's short-lived processes escape any other count. */
function cpuOfOthersMs(): number {
  const { user, system } = process.cpuUsage();
  return cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0) - (user + system) / 1000;
}

function describe(costs: Cost[]): Record<string, number> {
  const typical = (key: keyof Cost) => median(costs.map((cost) => cost[key]));
  return {
    'total s': Number((typical('ms') / 1000).toFixed(1)),
    'ms a case': Math.round(typical('ms') / CASES),
    'CPU ms a case': Math.round(typical('cpuMs') / CASES),
    'peak MB': Math.round(typical('peakMb')),
  };
}
