import type { Command } from 'commander';
import { catalogRootAbove, statOf } from '../catalog/files.js';
import type { RunSettings } from '../runner/types.js';
import { resolveBaseUrl } from '../settings/base-url.js';
import { type Config, loadConfig, type RunConfig } from '../settings/config.js';
import { useJsonOutput } from './output.js';

/** What a command was asked for. For `param` and `paramsFile`, see `readParams`. */
export interface Settings extends Omit<RunConfig, 'params'> {
  param?: string[];
  /** `--base-url` as it was typed, if it was. */
  baseUrlFlag?: string;
  config: Config;
}

const VARIABLES: Record<string, string> = { catalog: 'CATWALK_CATALOG', chrome: 'CHROME_PATH' };

/** A flag that chooses the browser or the login overrules the config's other ways to choose it. */
const OVERRULED_BY: Record<string, string[]> = {
  cdp: ['profile', 'chrome'],
  profile: ['cdp', 'storageState'],
  storageState: ['cdp', 'profile'],
};

/** The flags that `command` declares: each as it was given, else from its variable, else from the config's `run`. */
export async function resolveSettings<OwnFlags = object>(command: Command): Promise<Settings & OwnFlags> {
  const config = await loadConfig();
  const flags = command.opts();
  const declared = new Set(command.options.map((option) => option.attributeName()));
  const configured = Object.entries(config.run ?? {}).filter(
    ([name]) => name !== 'paramsFile' && !OVERRULED_BY[name]?.some((rival) => flags[rival] !== undefined),
  );
  const variables = Object.entries(VARIABLES).map(([name, variable]) => [name, process.env[variable] || undefined]);
  const defaults = [...configured, ...variables].filter(
    ([name = '', value]) => declared.has(name) && value !== undefined,
  );
  const settings = { ...Object.fromEntries(defaults), ...flags, baseUrlFlag: flags.baseUrl, config };
  if (declared.has('json')) useJsonOutput(settings.json === true);
  if (declared.has('baseUrl')) settings.baseUrl = resolveBaseUrl(flags.baseUrl, process.env, config.run?.baseUrl);
  return settings;
}

/** The catalog's folder: the one that was set, else the one that holds `file`, else `./catalog`, else `.`. */
export function catalogFolder(settings: Pick<Settings, 'catalog'>, file?: string): string {
  const holder = file !== undefined && statOf(file) ? catalogRootAbove(file) : undefined;
  return settings.catalog ?? holder ?? (statOf('catalog')?.isDirectory() ? 'catalog' : '.');
}

/** `PACE_FLAGS`, under the runner's names. */
export function paceOf({ timeout, observable, delay, screenshotDir }: Settings): RunSettings {
  return { timeoutMs: timeout, observable, observableDelayMs: delay, screenshotDir };
}
