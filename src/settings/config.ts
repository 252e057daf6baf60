import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import { parseAssignments } from './assignments.js';
import { OPTION_ROWS, type RunConfig } from './options.js';

export type { RunConfig };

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
  const { importUserModule } = await import('../files/user-module.js');
  const config = await (await importUserModule(file, 'invalid_config')).default;
  if (!isRecord(config)) {
    throw new InputError('invalid_config', `${file}: expected an object, as in: export default { run: { … } };`);
  }
  return config.run === undefined ? config : { ...config, run: await checkRunConfig(config.run, file) };
}

const TYPES = new Map(OPTION_ROWS.filter(([, row]) => !row.isFlagOnly).map(([name, { type }]) => [String(name), type]));

/** Checks the config's `run` against the table of options, and reports all its mistakes at once. */
async function checkRunConfig(run: unknown, file: string): Promise<RunConfig> {
  if (!isRecord(run)) throw new InputError('invalid_config', `${file}: run must be an object of the flags' defaults.`);
  // An unset variable, as in `baseUrl: process.env.CONSOLE`, sets nothing.
  const entries = Object.entries(run)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]): [string, unknown] => (key === 'param' ? ['params', paramsAsMap(value)] : [key, value]));
  const wrong = entries.filter(([key, value]) => !TYPES.get(key)?.accepts(value));
  if (wrong.length === 0) return Object.fromEntries(entries);
  const { didYouMean } = await import('../core/suggest.js');
  const problems = wrong.map(([key]) => {
    const type = TYPES.get(key);
    if (type) return `${file}: run.${key} must be ${type.expected}.`;
    const advice = didYouMean(key, TYPES.keys()) ?? `The settings are ${[...TYPES.keys()].join(', ')}.`;
    return `${file}: run.${key} is not a setting. ${advice}`;
  });
  throw new InputError('invalid_config', problems.join('\n'));
}

/** `param` is the flag's own name, so it also takes the flag's own `name=value` texts. */
function paramsAsMap(value: unknown): unknown {
  const texts = [value].flat();
  return texts.every((text) => typeof text === 'string') ? parseAssignments(texts, "The config's run.param") : value;
}
