import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { VIEWPORT } from '../../../browser/cdp/chrome-process.js';
import { parseKeyChord } from '../../../core/keys.js';
import { packageFile } from '../../../core/package-files.js';
import { safeFileName } from '../../../files/work-folder.js';
import { collapse } from '../../../selectors/text-match.js';
import type { BoundStep } from '../../../workflow/bound-step.js';
import { variablesOf } from '../../../workflow/params.js';
import { literalsIn, type Operation, type Replay } from './replay.js';

export interface ScriptOptions {
  /** Where the script will lie. */
  folder: string;
  timeoutMs: number;
}

/** The one way in which any text gets into the script. */
const literal = (value: unknown): string => JSON.stringify(value) ?? 'undefined';

/** A Playwright test that does what the workflow does, and needs nothing but `@playwright/test`. */
export function playwrightScript(replay: Replay, options: ScriptOptions): string {
  const { plan, operations, secrets } = replay;
  const body = operations.flatMap((operation) => linesOf(operation, replay, options));
  const allowanceMs = operations.reduce(
    (sum, { timeoutMs = options.timeoutMs, step }) =>
      sum + 2 * timeoutMs + ('durationMs' in step ? (step.durationMs ?? 0) : 0),
    0,
  );
  const variables = secrets.map((name) => [name, [...variablesOf(name), ...(/^[A-Z]/.test(name) ? [name] : [])]]);
  return `import { resolve } from 'node:path';
import { expect, test } from '@playwright/test';

test.use({ viewport: ${literal(VIEWPORT)} });
if (process.env.CHROME_PATH) test.use({ launchOptions: { executablePath: process.env.CHROME_PATH } });

test(${literal(plan.workflow.label)}, async ({ page, baseURL }) => {
  test.setTimeout(${allowanceMs});
  const ui = await ConsolePage.open(page, siteAt(baseURL), PAGE_SCRIPT);

${[...body, 'await ui.finish();'].map((line) => `  ${line}`).join('\n')}
});

function siteAt(configured) {
  const variable = (process.env.F5XC_API_URL || process.env.XCSH_API_URL)?.replace(/\\/api\\/?$/, '');
  const address = variable ?? configured ?? ${literal(plan.baseUrl)};
  return {
    baseUrl: address?.replace(/^(?!https?:)/, 'https://').replace(/\\/+$/, ''),
    secrets: ${literal(Object.fromEntries(variables))},
    timeoutMs: ${options.timeoutMs},
    profile: ${literal(plan.profile)},
  };
}

function besideTest(path) {
  return resolve(test.info().file, '..', path);
}

// What follows is the same in every generated test. It gives selectors and waits the meaning that they have in catwalk.

${readFileSync(packageFile('dist', 'playwright-helpers.txt'), 'utf8')}`;
}

function linesOf(operation: Operation, replay: Replay, options: ScriptOptions): string[] {
  const { step, role, owner } = operation;
  if (step.action === 'finish') return ['await ui.finish();'];
  if (step.action === 'assert-list-page') return ['await expect(ui.assertListPage()).resolves.toBe(true);'];
  const call = callOf(step as BoundStep, operation, replay, options);
  const description =
    operation.description && replay.standIns.templateOf(operation.description).replace(/\{(\{[\w.-]+\})\}/g, '$1');
  const note = role === 'step' ? replay.plan.steps[owner]?.definition.note : undefined;
  const comments = [step.action === 'assert' ? undefined : description, note].flatMap((text) =>
    text ? `// ${collapse(String(text))}` : [],
  );
  if (step.action !== 'assert') return call ? [...comments, `await ${call};`] : [];
  return [
    ...comments,
    `await expect(${[call, ...(description ? [literal(description)] : [])].join(', ')}).resolves.toBe(true);`,
  ];
}

function callOf(
  step: BoundStep,
  { timeoutMs }: Operation,
  { plan, standIns }: Replay,
  { folder }: ScriptOptions,
): string | undefined {
  const template = (text: string | undefined) => text && standIns.templateOf(text);
  const text = (value: string | undefined) => literal(template(value));
  const target = 'target' in step ? step.target : undefined;
  const selector = text(target?.selector.source);
  const names = [
    ...new Set(
      literalsIn(step)
        .filter(({ hasParameter }) => hasParameter)
        .map(({ value }) => value),
    ),
  ].filter((name) => template(name) === name);
  const call = (method: string, args: string[], own: object = {}): string => {
    const common = { context: template(target?.scope?.source), waitFor: template(step.waitFor?.source), timeoutMs };
    const fields = Object.entries<unknown>({ ...own, ...common, names: names.length > 0 ? names : undefined })
      .filter(([, value]) => value !== undefined && value !== false)
      .map(([key, value]) => `${key}: ${literal(value)}`);
    return `ui.${method}(${[...args, ...(fields.length > 0 ? [`{ ${fields.join(', ')} }`] : [])].join(', ')})`;
  };
  switch (step.action) {
    case 'navigate': {
      const base = plan.baseUrl;
      return call('navigate', [text(base && step.url.startsWith(`${base}/`) ? step.url.slice(base.length) : step.url)]);
    }
    case 'click':
      return call('click', [selector], { dialog: step.dialog });
    case 'fill':
    case 'select':
    case 'selectLabel':
      return call(step.action, [selector, text(step.value)]);
    case 'fill-list':
      return call('fillList', [selector, literal(step.values.map(template))]);
    case 'check':
    case 'uncheck':
      return call('setChecked', [selector, literal(step.action === 'check' && step.checked)]);
    case 'hover':
    case 'scroll':
      return call(step.action, [selector]);
    case 'key-press': {
      const { modifiers, key } = parseKeyChord(step.key);
      return call('press', [literal([...modifiers, key].map((each) => each.key).join('+')), selector]);
    }
    case 'wait':
      return target
        ? call('wait', [selector], { hidden: step.hidden })
        : call('pause', [literal(step.durationMs ?? 0)]);
    case 'assert':
      return call('assert', [selector], {
        text: template(step.expectedText?.value),
        value: template(step.expectedValue),
        hidden: step.hidden,
      });
    case 'screenshot':
      return call('screenshot', [`test.info().outputPath(${literal(`${safeFileName(step.name ?? 'page')}.png`)})`]);
    case 'extract':
      return call('extract', [selector, literal(step.as)]);
    case 'upload':
      return call('upload', [
        selector,
        `${literal(step.files.map((file) => relative(folder, file).replaceAll(sep, '/')))}.map(besideTest)`,
      ]);
    case 'run-workflow':
      return step.waitFor && `ui.wait(${text(step.waitFor.source)})`;
  }
}
