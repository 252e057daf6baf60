import { isRecord } from '../core/data-path.js';
import { InputError } from '../core/errors.js';
import { LOG_LEVELS } from '../core/log.js';
import { didYouMean } from '../core/suggest.js';
import { parseAssignments } from './assignments.js';
import type { RunConfig } from './config.js';

interface Kind {
  expected: string;
  accepts(value: unknown): boolean;
}

const TEXT: Kind = { expected: 'text', accepts: (value) => typeof value === 'string' && value !== '' };
const SWITCH: Kind = { expected: 'true or false', accepts: (value) => typeof value === 'boolean' };
const PARAMS: Kind = { expected: "an object, such as { namespace: 'demo' }", accepts: isRecord };
const LEVEL: Kind = {
  expected: `one of ${LOG_LEVELS.join(', ')}`,
  accepts: (value) => LOG_LEVELS.some((level) => level === value),
};
const milliseconds = (min: number): Kind => ({
  expected: `a whole number of milliseconds, ${min} or more`,
  accepts: (value) => typeof value === 'number' && Number.isInteger(value) && value >= min && value < 2 ** 31,
});

const KINDS = new Map<string, Kind>(
  Object.entries({
    catalog: TEXT,
    baseUrl: TEXT,
    params: PARAMS,
    paramsFile: TEXT,
    json: SWITCH,
    dryRun: SWITCH,
    timeout: milliseconds(1),
    observable: SWITCH,
    delay: milliseconds(0),
    step: SWITCH,
    screenshotDir: TEXT,
    report: TEXT,
    junit: TEXT,
    video: TEXT,
    headed: SWITCH,
    cdp: TEXT,
    profile: TEXT,
    storageState: TEXT,
    chrome: TEXT,
    insecure: SWITCH,
    logLevel: LEVEL,
  } satisfies Record<keyof RunConfig, Kind>),
);

/** Checks the config's `run`, and reports all its mistakes at once. */
export function checkRunConfig(run: unknown, file: string): RunConfig {
  if (!isRecord(run)) throw new InputError('invalid_config', `${file}: run must be an object of the flags' defaults.`);
  // An unset variable, as in `baseUrl: process.env.CONSOLE`, sets nothing.
  const entries = Object.entries(run)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]): [string, unknown] => (key === 'param' ? ['params', paramsAsMap(value)] : [key, value]));
  const problems = entries.flatMap(([key, value]) => problemWith(key, value) ?? []);
  if (problems.length === 0) return Object.fromEntries(entries);
  throw new InputError('invalid_config', problems.map((problem) => `${file}: ${problem}`).join('\n'));
}

/** `param` is the flag's own name, so it also takes the flag's own `name=value` texts. */
function paramsAsMap(value: unknown): unknown {
  const texts = [value].flat();
  return texts.every((text) => typeof text === 'string') ? parseAssignments(texts, "The config's run.param") : value;
}

function problemWith(key: string, value: unknown): string | undefined {
  const kind = KINDS.get(key);
  if (kind?.accepts(value)) return undefined;
  if (kind) return `run.${key} must be ${kind.expected}.`;
  const advice = didYouMean(key, KINDS.keys()) ?? `The settings are ${[...KINDS.keys()].join(', ')}.`;
  return `run.${key} is not a setting. ${advice}`;
}
