import type { RunPlan } from '../catalog/plan-types.js';
import { Outline } from '../runner/outline.js';
import { CaseBrowser } from './case-browser.js';
import { type CaseSpec, planCase } from './case-plan.js';
import { type CaseOutcome, outcomeWithoutRuns, type PlayedRun, reasonOf } from './outcome.js';
import { type CaseOptions, type CasePlayer, runCase } from './run-case.js';
import type { Login, RunPlace, SuiteLogin } from './suite-login.js';

/** Plays a case's runs, and starts one over with a new login if it met the login form before its first write. */
class RenewingPlayer implements CasePlayer {
  #browser: CaseBrowser;
  /** A case that logs in by itself may be another user, and must not go on as the suite's. */
  #hasOwnLogin = false;

  constructor(
    private readonly shared: SuiteLogin,
    private login: Login,
    private readonly place: RunPlace,
    private readonly setupPlace: RunPlace,
  ) {
    this.#browser = this.#newBrowser();
  }

  async play(plan: RunPlan, label: string, signal?: AbortSignal): Promise<PlayedRun> {
    const { shared, setupPlace } = this;
    const outline = new Outline(plan, undefined);
    const workflows = [plan, ...outline.steps.flatMap(({ child }) => child ?? [])];
    this.#hasOwnLogin ||= workflows.some(({ workflow }) => workflow.operation === 'login');
    const mayRenew = !this.#hasOwnLogin && shared.canRenew(plan) && outline.canStartOver;
    const needsLogin = ({ record }: PlayedRun) =>
      mayRenew && record.error?.code === 'login_required' && record.sideEffects === 'none';

    const latest = await shared.current(setupPlace, signal);
    let run = await this.#browser.play(plan, label, signal);
    let isReplay = false;
    while (needsLogin(run)) {
      // A login that was made after this run began cannot have expired already.
      if (isReplay && this.login !== latest) {
        shared.giveUp(this.login);
        break;
      }
      const renewed = await shared.renew(this.login, plan, setupPlace, signal);
      if (renewed.error) break;
      await this.close();
      this.login = renewed;
      isReplay = true;
      this.#browser = this.#newBrowser();
      for (const secret of renewed.secrets) plan.secrets.add(secret);
      run = await this.#browser.play(plan, label, signal);
    }
    return run;
  }

  close(): Promise<void> {
    return this.#browser.close();
  }

  #newBrowser(): CaseBrowser {
    const { place, login } = this;
    return new CaseBrowser({
      ...place,
      storageState: login.storageState,
      play: { ...place.play, leavesLoginToCaller: true, unapplied: login.unapplied },
    });
  }
}

/** Runs one case in a context of its own. `setupPlace` is where the login is renewed. It does not throw. */
export async function playCase(
  spec: CaseSpec,
  shared: SuiteLogin,
  { place, setupPlace }: { place: RunPlace; setupPlace: RunPlace },
  options: CaseOptions,
): Promise<CaseOutcome> {
  try {
    const login = await shared.current(setupPlace, options.interrupt);
    if (login.error) return outcomeWithoutRuns('skipped', login.error);
    const plan = await planCase(spec, place.plan, login.secrets);
    return await runCase(
      plan,
      new RenewingPlayer(shared, login, { ...place, quit: options.quit }, setupPlace),
      options,
    );
  } catch (error) {
    return outcomeWithoutRuns('fail', reasonOf(error));
  }
}

/** Whether the next case would find no browser either. */
export function lacksBrowser({ error }: CaseOutcome): boolean {
  return ['chrome_not_found', 'browser_launch_failed', 'browser_unreachable'].includes(error?.code ?? '');
}
