import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { importRecording } from '../../src/authoring/import/imported-workflow.js';
import { readRecorderFile } from '../../src/authoring/import/recorder-file.js';
import { parseReference } from '../../src/authoring/new-file.js';
import { planWorkflow } from '../../src/catalog/plan.js';
import { tempFolder } from '../support/cli.js';

const OPEN = { type: 'navigate', url: 'https://console.example.com/pools' };
const click = (...selectors) => ({ type: 'click', selectors, offsetX: 1, offsetY: 1 });
const change = (value, ...selectors) => ({ type: 'change', value, selectors });
const down = (key) => ({ type: 'keyDown', key });
const press = (key) => [down(key), { type: 'keyUp', key }];
const read = (text) => readRecorderFile(join(tempFolder({ 'flow.json': text }), 'flow.json'));

function imported(steps, { first = OPEN, ...setup } = {}) {
  const file = read(JSON.stringify({ title: 'Flow', steps: [first, ...steps.flat()] }));
  const result = importRecording(file, { reference: parseReference('pool/create'), given: {}, ...setup });
  const workflow = parse(result.text);
  return {
    ...result,
    workflow,
    steps: workflow.steps.slice(1).map(({ id: _id, description: _words, ...step }) => step),
  };
}

describe("the Recorder's selectors", () => {
  it.each([
    [['#a', 'aria/Save[role="button"]', 'text/Save'], "button[name='Save']"],
    [['aria/Save', '#save'], "text('Save')"],
    [['aria/Close', 'div > button'], "button[name='Close']"],
    [['aria/Close', "[data-testid='close']"], "[data-testid='close']"],
    [['aria/Add a new origin pool', 'a', 'text/Add a new origin'], "text('Add a new origin pool')"],
    [[['aria/Save', 'aria/[role="generic"]'], 'button > span'], "text('Save')"],
    [[['aria/[role="dialog"]', 'aria/Delete[role="button"]']], "dialog >> button[name='Delete']"],
    [[['aria/shop[role="row"]', 'aria/[role="button"]'], 'tr:nth-of-type(2) button'], "row[name='shop'] >> button"],
    [['span.b', 'text/Save'], "text('Save')"],
    [['span.b', 'text/Add a (new) origin'], 'text(/^Add a \\(new\\) origin( |$)/)'],
    [['form input', 'text/8080'], 'form input'],
    [['aria/Port', '#port', 'text/8080'], '#port'],
    [['#password', 'text/hunter2'], '#password'],
    [['#a', "[data-qa='b']"], "[data-qa='b']"],
    [[['my-app', 'button']], 'my-app >> :is(button)'],
    [['xpath///*[@id="a"]/b', 'pierce/#b'], '#b'],
    [['xpath///*[@id="a"]/b'], 'xpath=//*[@id="a"]/b'],
  ])('%j become %s', (selectors, selector) => {
    expect(imported([click(...selectors)]).steps).toEqual([{ action: 'click', selector }]);
  });

  it('get a warning where they go by position', () => {
    expect(imported([click('tr:nth-of-type(2) button')]).warnings).toEqual([expect.stringContaining('position')]);
  });
});

describe('steps are folded', () => {
  const NAME = ['aria/Name', '#name'];
  const fill = { action: 'fill', selector: "textbox[name='Name']", value: '{name}' };
  const select = { action: 'select', selector: "listbox[name='Zone']", value: 'eu' };
  const key = (name) => ({ action: 'key-press', key: name });
  it.each([
    [
      [
        click(...NAME),
        down('Shift'),
        change('S', ...NAME),
        press('Backspace'),
        change('shop', ...NAME),
        press('Enter'),
      ],
      [fill, key('Enter')],
    ],
    [
      [click('label', 'text/Name'), click(...NAME), down('Control'), press('a'), change('x', ...NAME), press('Tab')],
      [fill],
    ],
    [[click('aria/Zone', 'select'), change('eu', 'aria/Zone', 'select'), click('aria/Zone', 'select')], [select]],
    [[click('aria/Zone', '#z', 'text/us'), change('eu', 'aria/Zone', '#z', 'text/eu')], [select]],
    [
      [click('aria/Zone[role="combobox"]'), click('aria/eu[role="option"]')],
      [{ ...select, selector: "combobox[name='Zone']" }],
    ],
    [[click('label', 'text/TLS'), click('aria/TLS', '#tls')], [{ action: 'click', selector: "text('TLS')" }]],
    [[click('#a'), { ...click('#a'), type: 'doubleClick' }], [{ action: 'click', selector: '#a', count: 2 }]],
    [[click('#a'), click('#a')], Array(2).fill({ action: 'click', selector: '#a' })],
    [
      [
        { type: 'scroll', y: 9 },
        { type: 'hover', selectors: ['#a'] },
      ],
      [{ action: 'hover', selector: '#a' }],
    ],
    [
      [down('Control'), press('s'), { type: 'keyUp', key: 'Control' }, press('Escape')],
      [key('Control+s'), key('Escape')],
    ],
    [[change('C:\\fakepath\\a.pem', '#key-file')], [{ action: 'upload', selector: '#key-file', value: '{key_file}' }]],
    [
      [{ type: 'waitForElement', selectors: ['#a'], visible: false }],
      [{ action: 'assert', selector: '#a', state: 'hidden' }],
    ],
  ])('%#', (steps, expected) => {
    expect(imported(steps).steps).toEqual(expected);
  });
});

describe('an imported workflow', () => {
  it('names each step that it lacks, at its place', () => {
    const { leftOut, text } = imported([
      { type: 'waitForExpression', expression: 'true' },
      click('#a'),
      { type: 'waitForElement', selectors: ['tr'], count: 3 },
      press('Tab'),
      press('Enter'),
      { type: 'new\nsteps: []' },
    ]);

    expect(leftOut.map(({ number }) => number)).toEqual([2, 4, 7, 9]);
    expect(text).toMatch(
      /^# This workflow is not whole.*navigate.*# Step 2 \(waitForExpression\) was not.*#a.*# Step 4 .*# Step 9 /s,
    );
  });

  it('has no password in it, nor the keys that spelt it', () => {
    const field = ['#pwd', 'text/tiger'];
    const { text, workflow, warnings } = imported(
      [
        click(...field),
        press('§'),
        change('§tiger-lily', ...field),
        change('§tiger-lily', 'aria/Once more'),
        click('text/§tiger-lily'),
      ],
      { first: { type: 'navigate', url: 'https://me:tiger@console.example.com/in?access_token=tiger&to=pools' } },
    );

    expect(text + warnings).not.toMatch(/tiger|§/);
    expect(workflow.steps[0].url).toBe('/in?to=pools');
    expect(workflow.params).toMatchObject({ pwd: { secret: true }, once_more: { secret: true } });
  });

  it("keeps people's text as text", async () => {
    const odd = `O'Neil "{name}" >> <name> \\ #1`;
    const { workflow } = imported([change(`${odd}!`, 'aria/Name'), click(`aria/${odd}[role="link"]`)]);
    const { steps } = await planWorkflow(workflow, { baseUrl: 'https://console.example.com' });

    expect(steps[1].preview.value).toBe(`${odd}!`);
    expect(steps[2].preview.target.selector.parts).toMatchObject([{ role: 'link', name: { value: odd } }]);
  });

  it('has given values as parameters, and addresses under the base URL', () => {
    const first = { type: 'navigate', url: 'https://example.com/console/teams/red' };
    const setup = { first, baseUrl: 'https://example.com/console', given: { team: 'red', name: 'shop' } };
    const { workflow } = imported([click('aria/shop[role="link"]')], setup);

    expect(workflow.steps).toMatchObject([{ url: '/teams/{team}' }, { selector: "link[name='{name}']" }]);
  });
});

it.each([
  ['', 'flow.json:1:1: The file is empty'],
  ['{"steps": [\n  {"value": hunter2}]}', /flow.json:2:13: This is not valid JSON: invalid symbol\. In the/],
  ['[]', 'The top level is not as the Recorder writes it'],
  ['{"title": "x"}', '"steps" is not as the Recorder writes it: it is missing'],
  ['{"steps": [\n{"type": "click"}]}', 'flow.json:2:1: "steps[0].selectors" is not as'],
])('the file %j is refused with its place', (text, message) => {
  expect(() => read(text)).toThrow(message);
});
