import type { Command } from 'commander';
import { catalogRootAbove, statOf } from '../catalog/files.js';
import { resolveBaseUrl } from '../settings/base-url.js';
import { type Config, loadConfig } from '../settings/config.js';
import { type FlagValues, OPTION_ROWS, optionsFromVariables } from '../settings/options.js';
import { useJsonOutput } from './output.js';

/** What a command was asked for. For `param` and `paramsFile`, see `readParams`. */
export interface Settings extends FlagValues {
  /** `--base-url` as it was typed, if it was. */
  baseUrlFlag?: string;
  config: Config;
}

/** The flags that `command` declares: each as it was given, else from its variable, else from the config's `run`. */
export async function resolveSettings<OwnFlags = object>(command: Command): Promise<Settings & OwnFlags> {
  const config = await loadConfig();
  const flags = command.opts();
  const declared = new Set(command.options.map((option) => option.attributeName()));
  const overruled = OPTION_ROWS.filter(([, row]) => row.overruledBy?.some((rival) => flags[rival] !== undefined));
  // The config's parameter file ranks lower than the flag's, so `readParams` reads it from the config itself.
  const ignored = new Set(['paramsFile', ...overruled.map(([name]) => name)]);
  const configured = Object.entries(config.run ?? {}).filter(([name]) => !ignored.has(name));
  const variables = Object.entries(optionsFromVariables(process.env));
  const defaults = [...configured, ...variables].filter(([name]) => declared.has(name));
  const settings: Settings = { ...Object.fromEntries(defaults), ...flags, baseUrlFlag: flags.baseUrl, config };
  if (declared.has('json')) useJsonOutput(settings.json === true);
  if (declared.has('baseUrl')) settings.baseUrl = resolveBaseUrl(flags.baseUrl, process.env, config.run?.baseUrl);
  return settings as Settings & OwnFlags;
}

/** The catalog's folder: the one that was set, else the one that holds `file`, else `./catalog`, else `.`. */
export function catalogFolder(settings: Pick<Settings, 'catalog'>, file?: string): string {
  const holder = file !== undefined && statOf(file) ? catalogRootAbove(file) : undefined;
  return settings.catalog ?? holder ?? (statOf('catalog')?.isDirectory() ? 'catalog' : '.');
}
