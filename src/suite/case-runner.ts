import { join } from 'node:path';
import type { StorageState } from '../browser/page/storage-state.js';
import { CaseBrowser, type CaseBrowserOptions } from './case-browser.js';
import { type CaseSpec, type PlanSettings, planCase, type RunSpec } from './case-plan.js';
import { type CaseOutcome, outcomeWithoutRuns, type PlayedRun, type Reason, reasonOf } from './outcome.js';
import { type CaseOptions, playInOrder, runCase } from './run-case.js';

/** What `setup` leaves for the cases. It stays in this process's memory. */
export interface Login {
  runs: PlayedRun[];
  storageState?: StorageState;
  secrets: string[];
  /** With it, no case can run. */
  error?: Reason;
}

export interface RunPlace extends CaseBrowserOptions {
  plan: PlanSettings;
}

/** Runs `setup` in a context of its own. It does not throw. */
export async function logIn(setup: RunSpec[], place: RunPlace, signal?: AbortSignal): Promise<Login> {
  if (setup.length === 0) return { runs: [], secrets: [], storageState: place.storageState };
  const browser = new CaseBrowser({ ...place, folder: join(place.folder, 'setup') });
  const failed = (runs: PlayedRun[], { code, message }: Reason): Login => ({
    runs,
    secrets: [],
    error: { code, message: `${code === 'aborted' ? 'The setup was interrupted' : 'The setup failed'}.\n${message}` },
  });
  try {
    const { runs: plans } = await planCase({ runs: setup, teardown: [] }, place.plan);
    const { runs, error } = await playInOrder(plans, browser, 'run', signal);
    if (error) return failed(runs, error);
    return { runs, storageState: await browser.storageState(signal), secrets: plans[0]?.secrets.values ?? [] };
  } catch (error) {
    return failed([], reasonOf(error));
  } finally {
    await browser.close();
  }
}

/** Runs one case in a context of its own. It does not throw. */
export async function playCase(
  spec: CaseSpec,
  { storageState, secrets }: Login,
  place: RunPlace,
  options: CaseOptions,
): Promise<CaseOutcome> {
  try {
    const plan = await planCase(spec, place.plan, secrets);
    return await runCase(plan, new CaseBrowser({ ...place, storageState, quit: options.quit }), options);
  } catch (error) {
    return outcomeWithoutRuns('fail', reasonOf(error));
  }
}

/** Whether the next case would find no browser either. */
export function lacksBrowser({ error }: CaseOutcome): boolean {
  return ['chrome_not_found', 'browser_launch_failed', 'browser_unreachable'].includes(error?.code ?? '');
}
