import { join, resolve } from 'node:path';
import type { BrowserTool } from '../../browser/browser-tool.js';
import { Catalog } from '../../catalog/catalog.js';
import { runOptionsOf } from '../../settings/options.js';
import { configuredLimits } from '../../tools/limits.js';
import { INSTRUCTIONS, openToolset } from '../../tools/toolset.js';
import { nodeFolderName } from '../engine/saved/sessions.js';
import type { NodeScope, OpenSkill, RunScope, Skill } from '../engine/skill.js';
import { browserSessionOf, consoleOf, settingsOf } from '../nodes/shared-session.js';
import { openTools } from './open-tools.js';
import { SIGHTINGS_KEY, SightingBrowser } from './sightings.js';
import { originsIn } from './spec-origins.js';

/** The state's key for what agents have done in the browser: a list of `RecordedStep`. */
export const RECORDING_KEY = 'browserSteps';

/** The tools of `catwalk mcp`, on the page that the graph's catalog nodes use. The config's `browser` has the limits. */
export const browserSkill: Skill = { name: 'browser', open, promptFragment };

export function catalogOf(run: RunScope): Catalog | undefined {
  return Catalog.find(resolve(run.cwd, settingsOf(run).catalog ?? '.'));
}

async function open(node: NodeScope): Promise<OpenSkill> {
  const { cwd, config, env, state, secrets, signal, log, noteWrite } = node;
  const baseUrl = await consoleOf(node);
  const limits = configuredLimits(config);
  const named =
    baseUrl === undefined ? originsIn(String(state.get('testSpec') ?? state.get('input.testSpec') ?? '')) : [];
  const { screenshotDir = node.sessionPath, ...runOptions } = runOptionsOf(settingsOf(node));
  const sighted = sightingsInto(node);
  const toolset = openToolset({
    catalogFolder: catalogOf(node)?.folder,
    browser: async (waiting) => sighted(await (await browserSessionOf(node, baseUrl)).browser(waiting)),
    limits: { ...limits, allowOrigins: [limits.allowOrigins ?? [], named].flat() },
    defaults: config.run?.params,
    pace: {
      ...runOptions,
      screenshotDir: screenshotDir && join(screenshotDir, nodeFolderName(node.nodeName)),
      ...{ cwd, log },
    },
    earlier: state.get(RECORDING_KEY),
    onRecord: (step) => signal.aborted || state.append(RECORDING_KEY, step),
    ...{ baseUrl, env, secrets, signal, noteWrite },
  });
  const opened = await openTools('browser', toolset.tools);
  return { ...opened, close: () => toolset.close().finally(opened.close) };
}

/** Wraps a browser so that each step also leaves its Playwright locators in the state, for a generated test. */
function sightingsInto({ state, signal }: NodeScope): (browser: BrowserTool) => BrowserTool {
  // The tools take another browser object for a restart, so each browser keeps its wrapper.
  const wrappers = new WeakMap<BrowserTool, BrowserTool>();
  return (browser) => {
    const wrapper =
      wrappers.get(browser) ??
      new SightingBrowser(browser, (sightings) => {
        const place = state.get<unknown[] | undefined>(RECORDING_KEY)?.length ?? 0;
        if (!signal.aborted) state.append(SIGHTINGS_KEY, { place, sightings });
      });
    wrappers.set(browser, wrapper);
    return wrapper;
  };
}

async function promptFragment(node: NodeScope): Promise<string> {
  const baseUrl = await consoleOf(node);
  return [INSTRUCTIONS, ...(baseUrl ? [`The console is at ${baseUrl}.`] : [])].join(' ');
}
