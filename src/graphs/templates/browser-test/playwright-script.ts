import { VIEWPORT } from '../../../browser/cdp/chrome-process.js';
import { either, type Translation, translate, VISIBLE, WORD_START } from '../../../injected/bundles/inspect/locator.js';
import type { Selector } from '../../../selectors/types.js';
import { variablesOf } from '../../../workflow/params.js';
import type { Sighting } from '../../skills/sightings.js';
import type { Replay } from './replay.js';
import { quote, SpecCode, valueNamed } from './spec-code.js';
import { SpecLocators } from './spec-locators.js';
import { type Helper, SpecSteps } from './spec-steps.js';

export interface ScriptOptions {
  /** Where the script will lie. */
  folder: string;
  timeoutMs: number;
  /** What the page showed while the steps ran, in their order. */
  sightings: Sighting[];
  warn(message: string): void;
}

/** A Playwright test that does what the workflow does, and needs nothing but `@playwright/test`. */
export function playwrightScript(replay: Replay, options: ScriptOptions): string {
  const { plan, operations, secrets, standIns } = replay;
  const code = new SpecCode(standIns);
  const locators = new SpecLocators(options.sightings, standIns, options.warn);
  const { lines, helpers } = new SpecSteps(replay, locators, code, options.folder);
  const timeoutMs = Math.max(options.timeoutMs, ...operations.map((operation) => operation.timeoutMs ?? 0));
  const allowanceMs = operations.reduce(
    (sum, { step }) => sum + 2 * timeoutMs + ('durationMs' in step ? (step.durationMs ?? 0) : 0),
    0,
  );
  const shown = (selectors: Selector[], texts: Translation['texts'] = 'contained'): string | undefined => {
    const any = selectors.map((selector) => translate({ selector }, { texts }));
    return any.length > 0 ? code.locator([...either(any), VISIBLE]) : undefined;
  };
  const { busy, errors, nextPage, dismiss } = plan.profile;
  const site = {
    baseUrl: plan.baseUrl,
    busy: shown(busy),
    errors: shown(errors),
    next: shown(nextPage ? [nextPage] : [], 'whole'),
  };
  const banner = shown(dismiss, 'whole');

  const body = [
    `test.setTimeout(${allowanceMs});`,
    helpers.has('site') && 'const site = siteAt(baseURL);',
    Object.keys(standIns.values).length > 0 && 'const values = {};',
    ...secrets.map((name) => {
      const variables = [...variablesOf(name), ...(/^[A-Z]/.test(name) ? [name] : [])];
      return `${valueNamed(name)} = secret(${variables.map(quote).join(', ')});`;
    }),
    banner && `await page.addLocatorHandler(${banner}.first(), (button) => button.click());`,
    '',
    ...lines,
    helpers.has('expectWrite') && site.errors && 'await expect(errorsOn(page)).toHaveCount(0);',
  ].filter((line) => typeof line === 'string');
  const fixtures = [
    'page',
    lines.includes('page = context.pages().at(-1);') && 'context',
    helpers.has('site') && 'baseURL',
  ];
  const functions = [
    ...Object.entries(helperSources(site)).flatMap(([name, source]) => (helpers.has(name as Helper) ? [source] : [])),
    secrets.length > 0 && SECRET,
    code.usesWords && WORDS,
    (code.escapesValues || code.usesWords) && ESCAPE_REG_EXP,
  ];
  const head = `${helpers.has('besideTest') ? "import { resolve } from 'node:path';\n" : ''}import { expect as baseExpect, test } from '@playwright/test';

const expect = baseExpect.configure({ timeout: ${timeoutMs} });
test.use({ viewport: { width: ${VIEWPORT.width}, height: ${VIEWPORT.height} }, actionTimeout: ${timeoutMs} });
if (process.env.CHROME_PATH) test.use({ launchOptions: { executablePath: process.env.CHROME_PATH } });

test(${quote(plan.workflow.label)}, async ({ ${fixtures.filter(Boolean).join(', ')} }) => {
${body.map((line) => line && `  ${line}`).join('\n')}
});`;
  return `${[head, ...functions].filter(Boolean).join('\n\n')}\n`;
}

const WORDS = String.raw`/** Matches the text in any letter case, but not from the middle of a word: Disconnected is not Connected. */
function words(text) {
  const bothCases = (letter) => '[' + letter.toLowerCase() + letter.toUpperCase() + ']';
  const pattern = escapeRegExp(text).replace(/\p{L}/gu, bothCases).replace(/\s+/g, '\\s+');
  return new RegExp('${WORD_START}' + pattern);
}`;

const SECRET = `function secret(...variables) {
  const value = variables.map((name) => process.env[name]).find(Boolean);
  if (!value) throw new Error('This test needs a secret. Set ' + variables[0] + '.');
  return value;
}`;

const ESCAPE_REG_EXP = String.raw`function escapeRegExp(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}`;

/** The site's address, and the code of the locators that its profile gives. */
type Site = Partial<Record<'baseUrl' | 'busy' | 'errors' | 'next', string>>;

function helperSources({ baseUrl = '', busy, errors, next }: Site): Record<Helper, string> {
  const shownErrors = errors ? ', ...(await errorsOn(page).allInnerTexts())' : '';
  return {
    site: String.raw`function siteAt(baseURL) {
  const variable = (process.env.F5XC_API_URL || process.env.XCSH_API_URL)?.replace(/\/api\/?$/, '');
  return (process.env.CATWALK_BASE_URL || variable || baseURL || ${quote(baseUrl)}).replace(/^(?!https?:)/, 'https://').replace(/\/+$/, '');
}`,
    expectWrite: `/** Fails unless the action sends each request and the server accepts it. A * stands for one part of a path. */
async function expectWrite(page, requests, action) {
  const answers = requests.map((wanted) => {
    const parts = wanted.split('/');
    const matches = (response) => {
      const sent = (response.request().method() + ' ' + new URL(response.url()).pathname).split('/');
      return sent.length === parts.length && parts.every((part, at) => part === '*' || part === sent[at]);
    };
    return page.context().waitForEvent('response', matches).catch(() => undefined);
  });
  await action();
  for (const [at, response] of (await Promise.all(answers)).entries()) {
    if (response && response.status() < 400) continue;
    const fate = response ? ' was refused with ' + response.status() : ' was not sent, or not answered';
    throw new Error([requests[at] + fate${shownErrors}].join('; '));
  }
}${errors ? `\n\nfunction errorsOn(page) {\n  return ${errors};\n}` : ''}`,
    loaded: `const openRequests = new Set();
test.beforeEach(({ context }) => {
  openRequests.clear();
  context.on('request', (request) => openRequests.add(request));
  for (const end of ['requestfinished', 'requestfailed']) context.on(end, (request) => openRequests.delete(request));
});

/** Waits for half a second with no request, or for five seconds on a page that always has one open. */
async function loaded(page) {
  for (let ticks = 0, quiet = 0; ticks < 100 && quiet < 10; ticks++) {
    await page.waitForTimeout(50);
    quiet = openRequests.size === 0 ? quiet + 1 : 0;
  }${busy ? `\n  await expect(${busy}).toHaveCount(0);` : ''}
}`,
    turnTo: `/** Turns the list's pages until the row shows, or there is no next page. */
async function turnTo(page, row) {
  const next = ${next}.first();
  await loaded(page);
  while ((await row.count()) === 0 && (await next.isVisible()) && (await next.isEnabled())) {
    await next.click();
    await loaded(page);
  }
}`,
    besideTest: `function besideTest(path) {
  return resolve(test.info().file, '..', path);
}`,
  };
}
