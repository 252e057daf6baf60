import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { parameterise } from '../../src/authoring/parameterise.js';
import { runCli, tempFolder } from '../support/cli.js';
import { FILL, formWorkflow, OPEN, SAVE, startSmallSite } from '../support/small-site.js';
import { useTools } from './bench.js';

const openTools = useTools();
const fill = (value) => ({ ...FILL, value });

async function explore(options = {}, pages = undefined) {
  const site = await startSmallSite(pages);
  const bench = await openTools({ baseUrl: site.url, ...options });
  const save = (more = {}) => bench.call('save_workflow', { workflow: 'form/new', label: 'New', ...more });
  const text = (ref = 'form/new') => readFileSync(join(bench.catalog, `workflows/${ref}.yaml`), 'utf8');
  return { ...bench, site, save, text };
}

describe('save_workflow', () => {
  it('saves the steps that passed, valid and with relative addresses, and then starts anew', async () => {
    const { site, step, steps, save, text, catalog, call } = await explore();
    await steps({ action: 'navigate', url: `${site.url}/?team=a%20b` }, fill('wrong'));
    await step({ action: 'click', selector: '#missing', wait_timeout_ms: 50 });
    await steps(fill('a b'), SAVE);
    expect((await save({ params: { name: 'a b' }, omit: ['fill'] })).text).toContain(
      "catwalk run form/new -p 'name=a b'",
    );

    expect(parse(text()).steps).toEqual([
      { id: expect.any(String), action: 'navigate', url: '/?team={name}' },
      { ...fill('{name}'), id: 'fill-2' },
      SAVE,
    ]);
    expect((await runCli(['validate', catalog, '--json'])).json()).toMatchObject({
      workflows: 1,
      errors: [],
      warnings: [],
    });
    expect((await save({ workflow: 'form/again' })).text).toContain('There is no recorded step');
    expect((await call('run_workflow', { workflow: 'form/new', params: { name: 'c&d' } })).isError).toBe(false);
    expect(site.saved).toEqual(['a b', 'c&d']);

    await steps(fill('later'));
    await save({ workflow: 'form/later' });
    expect(parse(text('form/later')).steps[0]).toMatchObject({ action: 'navigate', url: '/?team=c%26d' });
  });

  it('warns of a step that is left out although its action was done', async () => {
    const { step, steps, save } = await explore();
    await steps(OPEN);

    expect((await step({ ...fill('shop'), wait_for: '#never', wait_timeout_ms: 2000 })).text).toContain(
      'only wait_for failed',
    );
    expect((await save()).text).toMatch(/steps open\..*warning: fill reached the page but failed/s);
  });

  it('saves no secret, whether it came from a variable or from the model', async () => {
    const page = () => '<label>Name <input></label><label>Password <input type="password"></label>';
    const { steps, save, text, call } = await explore({ env: { PIN: 'alpha-bravo' }, secrets: ['PIN'] }, page);
    const typed = { action: 'fill', selector: "textbox[name='Password']", value: 'delta-hotel' };
    await steps(OPEN, fill('{PIN}'), { ...typed, description: 'Type delta-hotel' });
    await save({ label: 'Log in with delta-hotel' });

    expect(text()).not.toMatch(/alpha|delta/);
    expect(parse(text()).params).toEqual({ PIN: { secret: true }, password: { secret: true } });
    expect(JSON.parse((await call('describe_workflow', { workflow: 'form/new' })).text).secrets).toEqual({
      PIN: 'set by the server',
      password: expect.stringContaining('CATWALK_PARAM_PASSWORD'),
    });
  });

  it('writes over nothing, and nowhere outside the catalog, and keeps the steps after a refusal', async () => {
    const files = {
      'catalog/workflows/form/old.yaml': formWorkflow(),
      'catalog/workflows/form/short.yml': formWorkflow(),
    };
    const { steps, save, text, catalog } = await explore({ files });
    const outside = tempFolder();
    symlinkSync(outside, join(catalog, 'workflows/link'));
    await steps(OPEN, fill('<name> shop'), SAVE);
    const refusals = [
      [{ workflow: 'form/old' }, 'exists already'],
      [{ workflow: 'form/short' }, 'exists already'],
      [{ workflow: '../../up' }, 'is not resource/operation'],
      [{ workflow: 'link/new' }, 'leads out of the catalog'],
      [{ workflow: 'form/read' }, 'sent a write'],
      [{ params: { other: 'sho' } }, 'No recorded step has the value of "other"'],
      [{ params: { a: 'shop', b: 'shop' } }, 'have the same value'],
      [{ params: { name: 'shop' } }, 'would do something else'],
      [{ omit: ['nothing'] }, 'They are: open, fill, save'],
    ];

    for (const [input, message] of refusals)
      expect(await save(input)).toMatchObject({ isError: true, text: expect.stringContaining(message) });
    expect(text('form/old')).toBe(formWorkflow());
    expect(readdirSync(outside)).toEqual([]);
    expect((await save()).isError).toBe(false);
  });
});

describe('a value becomes a parameter', () => {
  const rewrite = (step, params) =>
    parameterise({ steps: [{ id: 'one', action: 'fill', ...step }] }, params, new Map()).workflow;

  it.each([
    [
      { selector: "row:has-text('app') >> text('app-2')" },
      { name: 'app' },
      { selector: "row:has-text('{name}') >> text('app-2')" },
    ],
    [
      { action: 'navigate', url: 'https://app/web-app/app?q=app' },
      { name: 'app' },
      { url: 'https://app/web-app/{name}?q={name}' },
    ],
    [
      { selector: "textbox[name='Name']", value: 'Name' },
      { name: 'Name' },
      { selector: "textbox[name='Name']", value: '{name}' },
    ],
    [{ selector: "row:has-text('O\\'Neil')" }, { name: "O'Neil" }, { selector: "row:has-text('{name}')" }],
    [
      { selector: "li[data-id='li'] >> nth=1", value: 1 },
      { id: 'li', count: 1 },
      { selector: "li[data-id='{id}'] >> nth=1", value: '{count}' },
    ],
    [{ context: 'row containing row' }, { name: 'row' }, { context: 'row containing {name}' }],
    [{ value: '{{app}} app, app store' }, { a: 'app', b: 'app store' }, { value: '{{app}} {a}, {b}' }],
    [{ action: 'fill-list', values: ['a', 'b'] }, { domains: ['a', 'b'] }, { values: '{domains}' }],
    [
      { id: 'find-app', description: 'Find app', value: 'app' },
      { name: 'app' },
      { id: 'find-name', description: 'Find {name}' },
    ],
  ])('where it stands by itself as data: %j', (step, params, expected) => {
    expect(rewrite(step, params).steps[0]).toMatchObject(expected);
  });

  it('with its type and as an example, unless it is secret', () => {
    expect(rewrite({ value: '80 x' }, { port: 80, api_key: 'x' }).params).toEqual({
      port: { type: 'number', example: 80 },
      api_key: { secret: true },
    });
    expect(() => rewrite({ action: 'navigate', url: '/x' }, { password: 'x' })).toThrow(
      'can only be the value of a fill',
    );
  });
});
