import { basename, dirname } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { Catalog, WorkflowParamError } from '../../src/catalog/public.js';
import { ToolError } from '../../src/core/errors.js';
import { CatalogWorkflowRunner } from '../../src/runner/public.js';
import { tempFolder } from '../support/cli.js';
import { click, fill, HEAD, select, step, workflowOf } from '../support/pages.js';

const PROMISED = ['goto', 'wait_for_selector', 'click', 'fill', 'press', 'get_text', 'screenshot'];

/** A user's own tool: the promised actions only. `answer` may give a result or throw. */
async function runOnOwnTool(workflow, { answer = () => undefined, ...options } = {}) {
  const calls = [];
  const tool = {
    async execute(request) {
      if (!PROMISED.includes(request.action)) throw new ToolError('unsupported_action', `no ${request.action}`);
      const { action, url, selector, value, key } = request;
      if (action !== 'screenshot') calls.push([action, url, selector, value, key].filter(Boolean).join(' '));
      return answer(request);
    },
  };
  const settings = { baseUrl: 'https://console.test/app', screenshotDir: tempFolder(), ...options };
  return { ...(await new CatalogWorkflowRunner(tool, {}).run(workflow, settings)), calls };
}

const statuses = ({ steps }) => steps.map(({ stepId, status }) => `${stepId} ${status}`);
const failOn = (selector) => (request) =>
  request.selector === selector ? Promise.reject(new Error('no such element')) : undefined;

describe("on a user's own tool", () => {
  it('refuses a check, and runs nothing', async () => {
    const run = await runOnOwnTool(workflowOf([click('button')]), { check: true });
    expect(run).toMatchObject({ status: 'fail', error: { code: 'gate_unavailable' }, calls: [] });
  });

  it('runs the basic actions through the promised ones, with values quoted into selectors', async () => {
    const steps = [
      click('button', { context: 'row containing {name}', wait_for: "text('Edit')" }),
      fill('textbox', '{name}'),
      step('fill-list', '#tags', { values: ['a'] }),
      select('listbox', '{name}'),
      step('assert', 'h1', { expected_text: 'Saved {name}' }),
      { action: 'key-press', key: 'Escape' },
    ];
    const workflow = workflowOf(steps, { params: { name: {} }, postconditions: ['list_page_visible'] });
    const run = await runOnOwnTool(workflow, { params: { name: "o'x" }, answer: () => ({ text: "Saved o'x." }) });
    expect(run.calls).toEqual([
      'goto https://console.test/app/',
      "click row:has-text('o\\'x') >> button",
      "wait_for_selector text('Edit')",
      "fill textbox o'x",
      'fill #tags a',
      'press #tags Enter',
      'click listbox',
      "click option:text('o\\'x')",
      'get_text h1',
      'press Escape',
    ]);
    expect(run).toMatchObject({
      status: 'pass',
      sideEffects: 'possible',
      conditions: [{ name: 'list_page_visible', status: 'unchecked' }],
    });
  });

  it('does not take a longer name as proof', async () => {
    const workflow = workflowOf([step('assert', 'h1', { expected_text: '{name}' })], { params: { name: {} } });
    const run = await runOnOwnTool(workflow, { params: { name: 'app' }, answer: () => ({ text: 'app-2' }) });
    expect(run).toMatchObject({ failedAtStep: 's1', error: { code: 'assertion_failed' }, sideEffects: 'none' });
  });

  it('fails a step that the tool cannot do', async () => {
    expect((await runOnOwnTool(workflowOf([step('hover', 'a')]))).error.code).toBe('unsupported_action');
  });
});

it('throws for bad input before the browser hears of the run', async () => {
  const execute = vi.fn();
  const run = new CatalogWorkflowRunner({ execute }, {}).run(
    workflowOf([fill('a', '{name}')], { params: { name: {} } }),
    { baseUrl: 'https://console.test' },
  );
  await expect(run).rejects.toBeInstanceOf(WorkflowParamError);
  expect(execute).not.toHaveBeenCalled();
});

it('stops at the first failure, with a screenshot, and tries nothing again', async () => {
  const run = await runOnOwnTool(workflowOf([click('#bad'), click('#later')]), { answer: failOn('#bad') });
  expect(statuses(run)).toEqual(['open pass', 's1 fail']);
  expect(run.calls.slice(1)).toEqual(['click #bad']);
  expect(basename(run.steps[1].screenshotPath)).toBe('test-1-s1.png');
});

it('lists children and sub-steps flat, skips them together, and names the innermost failure and its line', async () => {
  const child = {
    ...HEAD,
    id: 'child',
    steps: [
      { id: 'one', ...click('#one') },
      { id: 'two', ...click('#bad') },
    ],
  };
  const catalog = await Catalog.open(tempFolder({ 'workflows/thing/child.yaml': stringify(child) }));
  const optional = Object.fromEntries([
    ['condition', 'params.extra is set'],
    ['then', [{ id: 'sub', ...click('#sub') }]],
  ]);
  const steps = [click('#extra', optional), { action: 'run-workflow', workflow: 'thing/child' }, click('#later')];
  const run = await runOnOwnTool(workflowOf(steps, { params: { extra: { required: false } } }), {
    catalog,
    answer: failOn('#bad'),
  });
  expect(statuses(run)).toEqual(['open pass', 's1 skipped', 'sub skipped', 's2 fail', 's2/one pass', 's2/two fail']);
  expect(run.failedAtStep).toBe('s2/two');
  expect(run.error.message).toMatch(/child\.yaml:10:\d+: step "s2\/two" \(click\) failed: no such element/);
});

it('resolves with the result so far when aborted, though the tool never answers', async () => {
  const abort = new AbortController();
  const answer = ({ action }) => (action === 'click' ? new Promise(() => abort.abort()) : undefined);
  const run = await runOnOwnTool(workflowOf([click('a'), click('b')]), { signal: abort.signal, answer });
  expect(statuses(run)).toEqual(['open pass', 's1 fail']);
  expect(run).toMatchObject({ error: { code: 'aborted' }, sideEffects: 'possible' });
});

it('takes a named screenshot after each observable step, and keeps every one in its folder', async () => {
  const screenshotDir = tempFolder();
  const heard = [];
  const run = await runOnOwnTool(workflowOf([click('a', { id: '../up' })]), {
    ...{ screenshotDir, observable: true, observableDelayMs: 0 },
    onStepStart: ({ id }, index) => heard.push(`${index} ${id}`),
    onStepComplete: ({ screenshotPath }) => heard.push(basename(screenshotPath)),
  });
  expect(heard).toEqual(['0 open', 'test-0-open.png', '1 ../up', 'test-1-up.png']);
  expect(run.steps.map(({ screenshotPath }) => dirname(screenshotPath))).toEqual([screenshotDir, screenshotDir]);
});

it('finishes the operation when a listener throws', async () => {
  const run = await runOnOwnTool(workflowOf([click('a')]), { onStepStart: () => JSON.parse('{') });
  expect(run.status).toBe('pass');
  expect(run.warnings.join()).toContain('listener failed');
});

it('gives an extracted secret in the outputs and nowhere else, and a given one nowhere', async () => {
  const steps = [
    step('extract', '#new', { as: 'api_token' }),
    step('extract', '#echo', { as: 'echo' }),
    step('assert', '#echo', { expected_text: 'x {api_token}' }),
  ];
  const answer = ({ selector }) => ({ text: selector === '#new' ? 'tok-91f3' : 'tok-91f3 for hunter%262' });
  const workflow = workflowOf([fill('a', '{password}'), ...steps], { params: { password: {} } });
  const {
    outputs,
    calls: _calls,
    ...rest
  } = await runOnOwnTool(workflow, { params: { password: 'hunter&2' }, answer });
  expect(outputs).toEqual({ api_token: 'tok-91f3', echo: '*** for ***' });
  expect(rest.status).toBe('fail');
  expect(JSON.stringify(rest)).not.toMatch(/91f3|hunter/);
});
