import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../core/errors.js';
import { BrowserSession, type SessionOptions } from '../../session/session.js';
import { resolveBaseUrl } from '../../settings/base-url.js';
import type { RunConfig } from '../../settings/config.js';
import type { RunResource, RunScope } from '../engine/skill.js';

export const BROWSER_OPTIONS = ['headed', 'cdp', 'profile', 'storageState', 'chrome', 'insecure'] as const;

export type BrowserOptions = Pick<SessionOptions, (typeof BROWSER_OPTIONS)[number]>;

/** What the run's nodes have asked of the browser, gathered before the first of them runs. */
const WISHES: RunResource<SessionOptions> = { key: 'browser options', open: () => ({}) };

/** Under a command, its settings. Otherwise the config's `run`, with the variables over it. */
export function settingsOf(scope: RunScope): RunConfig {
  const { settings, config, env } = scope;
  const run: RunConfig = config.run ?? {};
  return settings ?? { ...run, catalog: env.CATWALK_CATALOG || run.catalog, chrome: env.CHROME_PATH || run.chrome };
}

export function baseUrlOf(run: RunScope, own?: string): string | undefined {
  return resolveBaseUrl(own ?? run.settings?.baseUrl, run.env, run.config.run?.baseUrl);
}

/** The base URL for a node that names none: the run's, else that of its first catalog node. */
export async function consoleOf(run: RunScope): Promise<string | undefined> {
  return baseUrlOf(run) ?? (await run.use(WISHES)).baseUrl;
}

/** The one browser and login of a run, closed at its end. No browser starts until the session is used. */
export function browserSessionOf(run: RunScope, baseUrl?: string): Promise<BrowserSession> {
  return run.use({
    key: 'browser',
    open: async (scope) => newSession(scope, { ...(await scope.use(WISHES)), ...(baseUrl && { baseUrl }) }),
    close: (session) => session.close(),
  });
}

/** Throws where two nodes want different browsers, or where the options are refused. */
export async function askOfBrowser(run: RunScope, options: BrowserOptions, baseUrl?: string): Promise<void> {
  const wishes = await run.use(WISHES);
  for (const name of BROWSER_OPTIONS.filter((option) => options[option] !== undefined)) {
    if (wishes[name] !== undefined && !isDeepStrictEqual(wishes[name], options[name])) {
      throw new InputError('invalid_graph', `its ${name} differs from an earlier node's, and a run has one browser.`);
    }
    Object.assign(wishes, { [name]: options[name] });
  }
  wishes.baseUrl ??= baseUrl;
  await newSession(run, wishes).close();
}

function newSession(run: RunScope, wishes: SessionOptions): BrowserSession {
  const { headed, cdp, profile, storageState, chrome, insecure } = { ...settingsOf(run), ...wishes };
  const inCwd = <T>(path: T) => (typeof path === 'string' ? resolve(run.cwd, path) : path);
  return new BrowserSession({
    baseUrl: baseUrlOf(run, wishes.baseUrl),
    headed,
    cdp,
    chrome,
    insecure,
    profile: inCwd(profile),
    storageState: inCwd(storageState),
    log: run.log,
    env: run.env,
  });
}
