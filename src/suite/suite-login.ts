import { join } from 'node:path';
import type { StorageState } from '../browser/page/storage-state.js';
import type { RunPlan } from '../catalog/plan-types.js';
import { isSurroundingsCode } from '../core/errors.js';
import { CaseBrowser, type CaseBrowserOptions } from './case-browser.js';
import { type PlanSettings, planCase, type RunSpec } from './case-plan.js';
import { type PlayedRun, type Reason, reasonOf } from './outcome.js';
import { playInOrder } from './run-case.js';

/** What `setup` leaves for the cases. It stays in this process's memory. */
export interface Login {
  runs: PlayedRun[];
  storageState?: StorageState;
  secrets: string[];
  /** Under a check: the names of the objects that it would have made. */
  unapplied?: Set<string>;
  /** With it, no case can run. */
  error?: Reason;
}

export interface RunPlace extends CaseBrowserOptions {
  plan: PlanSettings;
}

/** The login that a suite's cases share. Once a login has failed no other is tried, so that no account is locked. */
export class SuiteLogin {
  #current: Promise<Login> | undefined;
  readonly #replaced = new WeakSet<Login>();
  #renewals = 0;

  constructor(private readonly setup: RunSpec[]) {}

  /** The first call runs `setup`. While the login is being renewed, this waits for the new one. It does not throw. */
  current(place: RunPlace, signal?: AbortSignal): Promise<Login> {
    this.#current ??=
      this.setup.length === 0
        ? Promise.resolve({ runs: [], secrets: [], storageState: place.storageState })
        : logIn(() => this.#planSetup(place), { ...place, folder: join(place.folder, 'setup') }, signal);
    return this.#current;
  }

  canRenew(plan: RunPlan): boolean {
    return this.setup.length > 0 || plan.login !== undefined;
  }

  /** Runs `setup` again, or else the profile's login workflow: once, however many cases report the same `expired`. */
  renew(expired: Login, { login }: RunPlan, place: RunPlace, signal?: AbortSignal): Promise<Login> {
    if (expired.error || this.#replaced.has(expired)) return this.current(place, signal);
    this.#replaced.add(expired);
    const plans = async () => (this.setup.length === 0 && login ? [login] : this.#planSetup(place));
    const folder = join(place.folder, `login-${++this.#renewals}`);
    const play = { ...place.play, isLogin: this.setup.length === 0 };
    this.#current = logIn(plans, { ...place, play, folder }, signal).then(({ error, ...renewed }) => {
      if (!error) return renewed;
      const code = error.code === 'aborted' || isSurroundingsCode(error.code) ? error.code : 'login_required';
      return { ...renewed, error: { code, message: `The console asked for a login. ${error.message}` } };
    });
    return this.#current;
  }

  /** For a login that seemed to work, after which the console still shows its login form. */
  giveUp(login: Login): void {
    if (this.#replaced.has(login)) return;
    this.#replaced.add(login);
    const message = 'The console still asks for a login straight after a new one, so no more are tried.';
    this.#current = Promise.resolve({ ...login, error: { code: 'login_required', message } });
  }

  async #planSetup(place: RunPlace): Promise<RunPlan[]> {
    return (await planCase({ runs: this.setup, teardown: [] }, place.plan)).runs;
  }
}

/** Runs the plans in a context of their own. It does not throw. */
async function logIn(plan: () => Promise<RunPlan[]>, place: RunPlace, signal?: AbortSignal): Promise<Login> {
  const browser = new CaseBrowser(place);
  const failed = (runs: PlayedRun[], { code, message }: Reason): Login => ({
    runs,
    secrets: [],
    error: { code, message: `${code === 'aborted' ? 'The setup was interrupted' : 'The setup failed'}.\n${message}` },
  });
  try {
    const plans = await plan();
    const { runs, error } = await playInOrder(plans, browser, 'run', signal);
    if (error) return failed(runs, error);
    return {
      runs,
      unapplied: browser.unapplied,
      storageState: await browser.storageState(signal),
      secrets: plans[0]?.secrets.values ?? [],
    };
  } catch (error) {
    return failed([], reasonOf(error));
  } finally {
    await browser.close();
  }
}
