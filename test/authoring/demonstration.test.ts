import { describe, expect, test } from 'vitest';
import { draftOf } from '../../src/authoring/demonstration.js';
import { parseReference } from '../../src/authoring/new-file.js';
import { nameFromLabel } from '../../src/authoring/recorded-params.js';

const BASE = 'https://console.test';

const fill = (label, value, more = {}) => ({
  action: 'fill',
  selector: `textbox[name='${label}']`,
  role: 'textbox',
  label,
  value,
  ...more,
});
const click = (label, more = {}) => ({
  action: 'click',
  selector: `button:text('${label}')`,
  role: 'button',
  label,
  ...more,
});
const inRow = (row, label, more = {}) =>
  click(label, { row, selector: `row:has-text('${row}') >> button:text('${label}')`, ...more });
const secret = (label) => fill(label, undefined, { isSecret: true });
const mark = (kind, text) => ({ kind, text, selector: `text-is('${text}')`, isCovered: false });

/** Each step may have what the page shows `after` it, a `write`, and `isLogin`. */
function draft(done, { ref = 'pool/create', given = {}, start = {}, path = '/pools' } = {}) {
  let page = { url: BASE + path, landmarks: [], rows: undefined, ...start };
  const scene = (timeMs, input) => {
    const lists = page.rows ? [{ place: page.url, columns: 'Name', heading: '', tab: '', rows: page.rows }] : [];
    return { timeMs, frameId: 'main', url: page.url, pageUrl: page.url, landmarks: page.landmarks, lists, input };
  };
  const [acts, scenes, writes] = [[], [], []];
  for (const [index, { after, write, isLogin = false, ...step }] of done.entries()) {
    const timeMs = 10 * (index + 1);
    if (step.action !== 'navigate')
      scenes.push(scene(timeMs, { kind: 'press', isLogin, text: page.landmarks.map(({ text }) => text).join() }));
    acts.push({ id: `${index}`, gestureIds: [], startMs: timeMs, timeMs, ...step });
    if (write) writes.push({ inputMs: timeMs, method: 'POST', isRefused: write === 'refused' });
    page = { ...page, ...after };
    scenes.push(scene(timeMs + 5, undefined));
  }
  const setup = { reference: parseReference(ref), baseUrl: BASE, startUrl: BASE + path, given };
  const { workflow, warnings } = draftOf({ acts, scenes, writes }, setup);
  return { ...workflow, warnings, values: workflow.steps.flatMap(({ value }) => value ?? []) };
}

test.each([
  ['Origin Port (TCP) *', 'origin_port'],
  ['Enter your e-mail', 'e_mail'],
  ['Catégorie', 'categorie'],
  ['Größe', 'grosse'],
  ["Owner's name", 'owners_name'],
  ['2nd server', 'text_2nd_server'],
  ['名前', 'text'],
])('the label %s names the parameter %s', (label, name) => {
  expect(nameFromLabel(label, 'text')).toBe(name);
});

describe('parameters', () => {
  const choose = (label, value) => fill(label, value, { action: 'select' });
  test.each([
    ['typed values', [fill('Name', 'a'), fill('Name ', 'b')], {}, ['{name}', '{name_2}']],
    ['a given value', [fill('Title', 'shop'), fill('Note', 'For shop')], { name: 'shop' }, ['{name}', 'For {name}']],
    [
      'equal given values',
      [fill('Port', '5'), fill('Retries', '5')],
      { retries: '5', port: '5' },
      ['{port}', '{retries}'],
    ],
    ['a number that is equal by chance', [fill('Port', '5'), fill('Wait', '5')], { port: '5' }, ['{port}', '{wait}']],
    ['a number in a longer text', [fill('Port', '5'), fill('Note', 'top 5')], { port: '5' }, ['{port}', '{note}']],
    ['options', [choose('Mode', 'Block'), choose('Kind', 'TCP')], { mode: 'Block' }, ['{mode}', 'TCP']],
    ['a repeated password', [secret('Password'), secret('Confirm password')], {}, ['{password}', '{password}']],
    [
      'fields of one label in two sections',
      [fill('Host', 'x.test'), secret('Key')].flatMap((step) =>
        ['Primary', 'Backup'].map((title) => ({ ...step, context: `${title} section` })),
      ),
      {},
      ['{primary_host}', '{backup_host}', '{primary_key}', '{backup_key}'],
    ],
    ['a one-time code', [fill('One-time code', '246810')], {}, ['{one_time_code}']],
    ['a search for a row', [fill('Search', 'shop'), inRow('shop', 'Edit')], {}, ['{name}']],
  ])('%s', (_title, steps, given, values) => {
    const workflow = draft(steps, { given });
    expect(workflow.values).toEqual(values);
    expect(JSON.stringify(workflow)).not.toContain('246810');
  });

  test('a typed name stands in later rows, and not in the first address or in a button', () => {
    const { steps } = draft([fill('Title', 'pools'), inRow('pools', 'Edit'), fill('Word', 'Delete'), click('Delete')]);
    expect(steps.map(({ url, selector }) => url ?? selector)).toMatchObject({
      0: '/pools',
      2: "row:has-text('{title}') >> button:text('Edit')",
      4: "button:text('Delete')",
    });
    expect(steps[2]).toMatchObject({ id: 'click-edit', description: 'Click Edit in the row of {title}' });
  });

  test.each([[[]], [[fill('Search', 'shop')]]])('a clicked row has no default, after %j', (search) => {
    expect(draft([...search, inRow('shop', 'Delete')]).params).toEqual({ name: { example: 'shop' } });
  });

  test('a typed name has no default if its row is deleted', () => {
    const steps = [fill('Title', 'shop'), inRow('shop', 'Delete', { write: true, after: { rows: [] } })];
    const { params } = draft(steps, { start: { rows: ['shop'] } });
    expect(params).toEqual({ title: { description: 'Title', example: 'shop' } });
  });

  test("a parameter gives way to the page's own <name>, in the proof too", () => {
    const save = click('Save <name>', { write: true, after: { rows: ['shop'] } });
    const workflow = draft([fill('Name', 'shop'), save], { start: { rows: [] } });
    expect(workflow).toMatchObject({ values: ['{name_2}'], postconditions: ['resource_name_in_list: {name_2}'] });
    expect(workflow.steps[2].selector).toBe("button:text('Save <name>')");
  });

  test.each([
    ['a', [], "button:text('Make a copy')"],
    ['copy', [mark('button', 'Make a copy')], "button:text('Make a copy')"],
    ['copy', [], "button:text('Make a {word}')"],
  ])('a typed %s is in a button only if it put the word there, case %#', (word, landmarks, selector) => {
    const { steps } = draft([fill('Word', word), click('Make a copy')], { start: { landmarks } });
    expect(steps[2].selector).toBe(selector);
  });

  test('a typed number is asserted as its parameter, and read under a name of its own', () => {
    const cell = { selector: "cell:text('8080')", label: '8080', text: '8080' };
    const read = { ...cell, use: 'extract', selector: '#port', label: 'Port' };
    const { steps } = draft([fill('Port', '8080'), { ...cell, use: 'assert' }, read]);
    expect(steps.slice(2)).toMatchObject([{ selector: "cell:text('{port}')" }, { as: 'shown_port' }]);
  });

  test("a given secret is not written, and the page's braces stay text", () => {
    const workflow = draft([secret('PIN'), click('Use {this}')], { given: { password: 'hunter' } });
    expect(workflow.params).toEqual({ password: { secret: true } });
    expect(workflow.steps[2].selector).toBe("button:text('Use {{this}}')");
  });
});

describe('proof', () => {
  test.each([
    [[mark('heading', 'Pools'), mark('status', 'Saved shop')], "text-is('Saved {name}')"],
    [[mark('status', 'Saved at 10:42'), mark('heading', 'Details')], "text-is('Details')"],
    [[mark('status', 'Saving…')], undefined],
    [[mark('status', 'Saved shop-backup')], undefined],
    [[mark('heading', 'Pools')], undefined],
    [[{ ...mark('heading', 'Details'), isCovered: true }], undefined],
  ])('after a save that shows %j, a run waits for %s', (landmarks, waitFor) => {
    const steps = [fill('Name', 'shop'), click('Save', { write: true, after: { landmarks } })];
    expect(draft(steps, { start: { landmarks: [mark('heading', 'Pools')] } }).steps[2].wait_for).toBe(waitFor);
  });

  test('what the next address shows is not put down to a click', () => {
    const after = { landmarks: [mark('heading', 'Routes')] };
    const steps = [click('Refresh'), { action: 'navigate', url: `${BASE}/routes`, after }];
    expect(draft(steps).steps.map((step) => step.wait_for)).toEqual([undefined, undefined, undefined]);
  });

  test('a message after a password is not kept, since it may repeat it', () => {
    const save = click('Save', { write: true, after: { landmarks: [mark('status', 'It is now hunter')] } });
    expect(JSON.stringify(draft([secret('Password'), save]))).not.toContain('hunter');
  });

  const save = (write, rows) => [fill('Name', 'shop'), click('Save', { write, after: { rows } })];
  const press = (write, rows) => [inRow('old', 'Go', { write, after: { rows } })];
  test.each([
    ['pool/add', save(true, ['old', 'shop']), ['resource_name_in_list: {name}']],
    ['pool/create', save(true, undefined), ['resource_name_in_list: {name}']],
    ['pool/create', save('refused', ['old']), undefined],
    ['pool/create', save(false, ['old', 'shop']), undefined],
    ['pool/retire', press(true, []), ['resource_removed_from_list: {name}']],
    ['pool/delete', press(true, undefined), ['resource_removed_from_list: {name}']],
    ['pool/delete', press(true, ['old']), undefined],
    ['pool/update', press(true, undefined), undefined],
  ])('postconditions of %s, case %#', (ref, steps, conditions) => {
    expect(draft(steps, { ref, start: { rows: ['old'] } }).postconditions).toEqual(conditions);
  });
});

describe('a refused save', () => {
  const refused = click('Save', { write: 'refused' });
  const ids = (steps) => draft(steps).steps.map(({ id }) => id);

  test('is left out with the mistakes, once the form is corrected and sent again', () => {
    const tries = [fill('Port', 'abc'), refused, fill('Port', '-1'), refused, fill('Port', '90')];
    const { steps, params, warnings } = draft([fill('Name', 'shop'), ...tries, click('Save', { write: true })]);
    expect(steps.map(({ id }) => id)).toEqual(['open-pools', 'fill-name', 'fill-port', 'click-save']);
    expect([params.port.default, warnings]).toEqual(['90', []]);
  });

  test('stays if something else follows, as does one that was accepted', () => {
    expect(ids([refused, click('Discard', { write: true })])).toEqual(['open-pools', 'click-save', 'click-discard']);
    const accepted = [fill('Port', '80'), click('Save', { write: true })];
    expect(ids([...accepted, ...accepted])).toHaveLength(5);
  });
});

describe('a login', () => {
  const steps = [
    click('Next'),
    { ...secret('Password'), isLogin: true },
    click('Sign In', { isLogin: true, after: { url: `${BASE}/home` } }),
    click('Add'),
  ];
  const start = { url: 'https://sso.test/auth?state=1' };

  test('is left out, and the workflow begins where the work did', () => {
    expect(draft(steps, { start })).toMatchObject({
      preconditions: ['user_logged_in'],
      steps: [{ url: '/home' }, { id: 'click-add' }],
    });
  });

  test('is kept where it is what is recorded', () => {
    expect(draft(steps, { start, ref: 'session/login' }).steps).toHaveLength(5);
    expect(draft(steps.slice(1, 3)).steps).toHaveLength(3);
    expect(draft(steps.slice(1, 3), { start }).steps).toEqual([]);
  });
});
