import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/errors.js';
import type { PlayOptions } from '../../runner/types.js';
import { BrowserSession, type SessionOptions } from '../../session/session.js';
import { resolveBaseUrl } from '../../settings/base-url.js';
import {
  optionsFromVariables,
  type RunConfig,
  SESSION_OPTION_NAMES,
  type SessionOptionName,
  sessionOptionsOf,
} from '../../settings/options.js';
import type { RunResource, RunScope } from '../engine/skill.js';

export type BrowserOptions = Pick<SessionOptions, SessionOptionName>;

/** What the run's nodes have asked of the browser, gathered before the first of them runs. */
const REQUESTED_OPTIONS: RunResource<SessionOptions> = { key: 'browser options', open: () => ({}) };

/** Under a command, its settings. Otherwise the config's `run`, with the variables over it. */
export function settingsOf(scope: RunScope): RunConfig {
  const { settings, config, env } = scope;
  return settings ?? { ...config.run, ...optionsFromVariables(env) };
}

const UNAPPLIED: RunResource<Set<string>> = { key: 'unapplied objects', open: () => new Set() };

/** A node or a stage may ask for a check of its own, but cannot leave that of the whole run. */
export async function checkOptionsOf(run: RunScope, own?: boolean): Promise<Pick<PlayOptions, 'check' | 'unapplied'>> {
  return { check: own || settingsOf(run).check, unapplied: await run.use(UNAPPLIED) };
}

export function baseUrlOf(run: RunScope, own?: string): string | undefined {
  return resolveBaseUrl(own ?? run.settings?.baseUrl, run.env, run.config.run?.baseUrl);
}

/** The base URL for a node that names none: the run's, else that of its first catalog node. */
export async function consoleOf(run: RunScope): Promise<string | undefined> {
  return baseUrlOf(run) ?? (await run.use(REQUESTED_OPTIONS)).baseUrl;
}

/** The one browser and login of a run, closed at its end. No browser starts until the session is used. */
export function browserSessionOf(run: RunScope, baseUrl?: string): Promise<BrowserSession> {
  return run.use({
    key: 'browser',
    open: async (scope) => newSession(scope, { ...(await scope.use(REQUESTED_OPTIONS)), ...(baseUrl && { baseUrl }) }),
    close: (session) => session.close(),
  });
}

/** Adds a node's browser options to the run's. Throws if they are invalid, or differ from another node's. */
export async function requestBrowserOptions(run: RunScope, options: BrowserOptions, baseUrl?: string): Promise<void> {
  const requested = await run.use(REQUESTED_OPTIONS);
  for (const name of SESSION_OPTION_NAMES.filter((option) => options[option] !== undefined)) {
    if (requested[name] !== undefined && !isDeepStrictEqual(requested[name], options[name])) {
      throw new InputError('invalid_graph', `its ${name} differs from an earlier node's, and a run has one browser.`);
    }
    Object.assign(requested, { [name]: options[name] });
  }
  requested.baseUrl ??= baseUrl;
  await newSession(run, requested).close();
}

function newSession(run: RunScope, requested: SessionOptions): BrowserSession {
  const options = sessionOptionsOf({ ...settingsOf(run), ...requested });
  const inCwd = <T>(path: T) => (typeof path === 'string' ? resolve(run.cwd, path) : path);
  return new BrowserSession({
    ...options,
    baseUrl: baseUrlOf(run, requested.baseUrl),
    profile: inCwd(options.profile),
    storageState: inCwd(options.storageState),
    log: run.log,
    env: run.env,
  });
}
