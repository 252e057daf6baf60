import { describe, it } from 'vitest';
import { BRIEFLY, button, click, expectFailure, expectPass, field, fill, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

const drop = (name) => `<button onclick="did('${name}')">Drop</button>`;
const dropRow = (name, rest) => click(`row:has-text('${name}') >> ${button('Drop')}`, rest);
const box = (name) => `<input onchange="did('${name}')">`;

describe('a row that spans the table', () => {
  it.each(['Name', 'Title'])('does not prove the name that it echoes, under the header %s', async (header) => {
    const page = `<table><tr><th>${header}<th>Zone<tr><td colspan="2">Nothing matches <b>web</b></table>`;
    const run = await play(page, [], { postconditions: ['resource_name_in_list: web'], options: { timeoutMs: 3000 } });
    expectFailure(run, undefined, 'postcondition_failed');
  });

  it('is no data row, and lends its button to the table', async () => {
    const page = `<table><tr><th>Port<th>Host<tr><td>${box('port')}<td>${box('host')}<tr><td colspan="2">${drop('all')}</table>`;
    const steps = [
      fill('textbox', 'a', { context: 'Host table row' }),
      click(button('Drop'), { context: 'Host table' }),
    ];
    expectPass(await play(page, steps), ['host', 'all']);
  });

  it('is found by its whole text, as the head of a group is', async () => {
    const page = `<table><tr><th>Title<th>Zone<tr><td colspan="2"><b>web</b> ${drop('group')}</table>`;
    expectPass(await play(page, [dropRow('web')]), ['group']);
  });
});

describe('a column', () => {
  it('is found under a header of two rows', async () => {
    const page = `<table><thead><tr><th rowspan="2">Rule<th colspan="2">Ports<tr><th>From<th>To</thead>
      <tr><td>${box('rule')}<td>${box('from')}<td>${box('to')}</table>`;
    expectPass(await play(page, [fill('textbox', '1', { context: 'From table' })]), ['from']);
  });

  it('is found beside a cell that spans rows', async () => {
    const page = `<table><tr><th>Zone<th>Name<th>Target<th>
      <tr><td rowspan="2">east<td>db<td>-<td>${drop('db')}<tr><td>proxy<td>web<td>${drop('proxy')}</table>`;
    expectPass(await play(page, [dropRow('proxy')]), ['proxy']);
    expectFailure(await play(page, [dropRow('web', BRIEFLY)]), 's1', 'not_found');
  });
});

it('joins the pieces of a row in a grid with pinned columns', async () => {
  const cell = (role, column, content) => `<span role="${role}" aria-colindex="${column}">${content}</span>`;
  const row = (index, cells) => `<div role="row" aria-rowindex="${index}">${cells}</div>`;
  const page = `<div role="grid">
    <div style="display:flex">${row(1, cell('columnheader', 1, 'Name'))}${row(1, cell('columnheader', 2, 'Target') + cell('columnheader', 3, 'Actions'))}</div>
    <div style="display:flex"><div>${row(2, cell('gridcell', 1, 'proxy'))}${row(3, cell('gridcell', 1, 'web'))}</div>
    <div>${row(2, cell('gridcell', 2, 'web') + cell('gridcell', 3, drop('proxy')))}${row(3, cell('gridcell', 3, drop('web')) + cell('gridcell', 2, 'db'))}</div></div></div>`;
  const steps = [
    dropRow('web'),
    click(button('Drop'), { context: 'row containing proxy' }),
    click(`row:cell('Name', 'web'):cell('Target', 'db') >> ${button('Drop')}`),
  ];
  expectPass(await play(page, steps), ['web', 'proxy', 'web']);
});

it.each([button('Drop'), `${button('Drop')} >> nth=0`])(
  'waits for the list that a filter brings before it clicks %s in a row that it does not name',
  async (selector) => {
    const page = `<input aria-label="Find" oninput="fetch('/x?wait=700').then(() => { rows.innerHTML = fresh.innerHTML })">
      <table id="rows"><tr><td>db<td>${drop('db')}</table><template id="fresh"><tr><td>web<td>${drop('web')}</template>`;
    expectPass(await play(page, [fill(field('Find'), 'web'), click(selector)]), ['web']);
  },
);
