import { InputError } from '../../core/errors.js';
import { EXIT } from '../exit-code.js';
import { nextInterrupt } from '../interrupts.js';
import { type OpenedSession, openSession } from '../open-session.js';
import type { Settings } from '../settings.js';
import type { RunCommandSettings } from './run-in-browser.js';

export async function runWorkflow(name: string, settings: RunCommandSettings): Promise<number> {
  const signal = nextInterrupt();
  if (settings.from !== undefined && settings.cdp === undefined && !settings.dryRun) {
    throw new InputError('usage', '--from goes on in a browser that is still open, so it needs --cdp.');
  }
  if (settings.from !== undefined && settings.check) {
    throw new InputError('usage', '--check and --from do not go together: a check never uses a tab that is open.');
  }
  const started = await startBrowserEarly(settings);
  try {
    // Imported only now, so that Chrome does not wait for them.
    const [{ loadPlan }, { Outline }, { runInBrowser }] = await Promise.all([
      import('./load-plan.js'),
      import('../../runner/outline.js'),
      import('./run-in-browser.js'),
    ]);
    const plan = await loadPlan(name, settings);
    // Made here, because it refuses a --from that names no step.
    const outline = new Outline(plan, settings.from);
    if (!settings.dryRun) return await runInBrowser(plan, { ...settings, reference: name }, signal, started);
    (await import('./dry-run.js')).printDryRun(plan, outline);
    return EXIT.passed;
  } finally {
    await started?.session.close();
  }
}

/**
 * Starts Chrome while the input is still being checked, if it is headless and has a temporary profile. The saved login
 * is chosen by the base URL, so this is not done if a parameter file could still change that URL.
 */
async function startBrowserEarly(settings: Settings): Promise<OpenedSession | undefined> {
  const { dryRun, headed, cdp, profile, baseUrl, baseUrlFlag, paramsFile, config } = settings;
  const isConsoleKnown = baseUrlFlag ?? (baseUrl && !paramsFile && !config.run?.paramsFile);
  if (dryRun || headed || cdp !== undefined || profile !== undefined || !isConsoleKnown) return undefined;
  const opened = await openSession(settings);
  // A failure comes out when the run asks for the browser, so that bad input is reported first.
  opened.session.browser().catch(() => {});
  return opened;
}
