import { isRecord } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { didYouMean } from '../core/suggest.js';
import type { Environment } from '../workflow/params.js';

/** What the operator allows. Under `allow` or `readOnly` there is no `browser_step`, and no recording. */
export interface ToolLimits {
  /** Offers only the workflows whose reference matches one of these globs, such as `origin-pool/*`. */
  allow?: readonly string[];
  /** Offers only the workflows whose `operation` is `read`, and stops in the browser any write that one tries. */
  readOnly?: boolean;
  /** Where top-level navigation may go, beyond the base URL's origin and the site profile's. */
  allowOrigins?: readonly string[];
  /** The names of the variables that a `fill` step may type, as `{NAME}`. */
  secrets?: readonly string[];
}

export interface CheckedLimits {
  allow?: string[];
  readOnly: boolean;
  origins: string[];
  /** The value of each variable in `secrets`. */
  variables: Record<string, string>;
}

/** In a config, `secrets` is called `variables`, because a graph masks any setting whose name suggests a secret. */
const CONFIG_KEYS = ['allow', 'readOnly', 'allowOrigins', 'variables'];

/** The limits in a config's `browser`. A misspelt one is an error, since it would otherwise allow everything. */
export function configuredLimits({ browser = {} }: Record<string, unknown>): ToolLimits {
  if (!isRecord(browser)) throw new InputError('invalid_config', "The config's browser must be an object.");
  const unknown = Object.keys(browser).find((key) => !CONFIG_KEYS.includes(key));
  if (unknown !== undefined) {
    const advice = didYouMean(unknown, CONFIG_KEYS) ?? `The settings are ${CONFIG_KEYS.join(', ')}.`;
    throw new InputError('invalid_config', `The config's browser.${unknown} is not a setting. ${advice}`);
  }
  const { variables, ...limits } = browser;
  return { ...limits, secrets: variables } as ToolLimits;
}

export function checkLimits(limits: ToolLimits, env: Environment): CheckedLimits {
  const allow = listOf(limits.allow, 'allow');
  if (allow?.some((glob) => glob.trim() === '' || glob.startsWith('!')))
    throw invalid('What is allowed is a glob such as "origin-pool/*": not empty, and with no "!".');
  return {
    allow,
    readOnly: Boolean(limits.readOnly),
    origins: listOf(limits.allowOrigins, 'allowOrigins')?.map(originOf) ?? [],
    variables: Object.fromEntries(listOf(limits.secrets, 'secrets')?.map((name) => [name, secretIn(name, env)]) ?? []),
  };
}

/** A single text counts as a list of one. */
function listOf(given: unknown, option: string): string[] | undefined {
  if (given === undefined) return undefined;
  const items = [given].flat();
  if (items.every((item) => typeof item === 'string')) return items;
  throw invalid(`${option} must be a list of texts.`);
}

function secretIn(name: string, env: Environment): string {
  // Not quoted: it may be the secret itself.
  if (!/^[A-Za-z_]\w*$/.test(name))
    throw invalid('A secret is given by the name of its variable, such as CONSOLE_PASSWORD.');
  const value = env[name];
  if (!value) throw invalid(`The variable ${name} is listed as a secret, and is not set.`);
  return value;
}

function originOf(text: string): string {
  const address = text.includes('://') ? text : `https://${text}`;
  if (/^https?:\/\/[^*]+$/i.test(address) && URL.canParse(address)) return new URL(address).origin;
  throw invalid(`${quoted(text)} is no origin. Expected one like https://login.example.com.`);
}

function invalid(message: string): InputError {
  return new InputError('invalid_option', message);
}
