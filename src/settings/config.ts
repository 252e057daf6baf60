import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import type { LogLevel } from '../core/log.js';

/** The flags' defaults. */
export interface RunConfig {
  catalog?: string;
  baseUrl?: string;
  /** Defaults for the workflows that have these parameters. */
  params?: Record<string, unknown>;
  paramsFile?: string;
  json?: boolean;
  dryRun?: boolean;
  timeout?: number;
  observable?: boolean;
  delay?: number;
  step?: boolean;
  screenshotDir?: string;
  report?: string;
  junit?: string;
  video?: string;
  headed?: boolean;
  cdp?: string;
  profile?: string;
  storageState?: string;
  chrome?: string;
  insecure?: boolean;
  logLevel?: LogLevel;
}

/** Only `run` is checked here; the other keys belong to whoever reads them. */
export interface Config {
  run?: RunConfig;
  [key: string]: unknown;
}

const CONFIG_FILES = ['catwalk.config.js', 'catwalk.config.mjs', 'catwalk.config.cjs'];

/** The default export of `catwalk.config.js` in `cwd`; empty where there is no such file. */
export async function loadConfig(cwd = process.cwd()): Promise<Config> {
  const file = CONFIG_FILES.map((name) => join(cwd, name)).find((path) => existsSync(path));
  if (file === undefined) return {};
  const [{ importUserModule }, { checkRunConfig }] = await Promise.all([
    import('../files/user-module.js'),
    import('./run-config.js'),
  ]);
  const config = await (await importUserModule(file, 'invalid_config')).default;
  if (!isRecord(config)) {
    throw new InputError('invalid_config', `${file}: expected an object, as in: export default { run: { … } };`);
  }
  return config.run === undefined ? config : { ...config, run: checkRunConfig(config.run, file) };
}
