import { execFile } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { findChrome } from '../../src/browser/cdp/find-chrome.js';
import { ROOT } from './cli.js';

/** Runs Playwright Test in a folder that has no config, on the system's Chrome. */
export function runPlaywright(cwd, env = {}) {
  const modules = join(cwd, 'node_modules');
  if (!existsSync(modules)) symlinkSync(join(ROOT, 'node_modules'), modules, 'junction');
  const args = [join(modules, '@playwright/test/cli.js'), 'test', '--reporter=line', '--workers=1'];
  const own = Object.entries(process.env).filter(([name]) => !/^(CATWALK|F5XC|XCSH)_/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(own), CHROME_PATH: findChrome(), FORCE_COLOR: '0', ...env } };
  return new Promise((resolve) => {
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}
