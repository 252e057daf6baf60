import { describe, expect, test } from 'vitest';
import { BRIEFLY, button, click, expectFailure, expectPass, step, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

describe('a panel whose header shows a status beside its name', () => {
  const HEADERS = {
    'a heading': (name) => `<h4><div>Idle</div><div><span>${name}</span></div><div>3 items</div></h4>`,
    'an accordion button': (name) => `<button aria-expanded="true"><div>Idle</div><div>${name}</div></button>`,
  };
  const panelsWith = (header, names) =>
    names.map(
      (name) => `<div class="panel">${header(name)}<p><button onclick="did('${name}')">Edit</button></p></div>`,
    );

  test.each(Object.keys(HEADERS))('in %s is the section of that name', async (kind) => {
    const page = panelsWith(HEADERS[kind], ['Old Photos', 'Photos', 'Music']).join('');
    expectPass(await play(page, [click(button('Edit'), { context: 'Photos section' })]), ['Photos']);
  });

  test.each(Object.keys(HEADERS))("in %s does not take in its neighbours' buttons", async (kind) => {
    const [before, after] = panelsWith(HEADERS[kind], ['Old Photos', 'Music']);
    const page = `${before}<div class="panel">${HEADERS[kind]('Photos')}</div>${after}`;
    expectFailure(
      await play(page, [click(button('Edit'), { context: 'Photos section', ...BRIEFLY })]),
      's1',
      'not_found',
    );
  });
});

describe('text-is', () => {
  const DECOYS = '<h4>Old Photos</h4><h4><i>Idle</i> <span>photos</span></h4><h4><mark>Photos</mark>-raw</h4>';
  const options = { params: { name: 'Photos' } };

  test.each(["text-is('{name}')", "heading:text-is('{name}')"])('%s is not met by a similar name', async (selector) => {
    const steps = [step('assert', selector, { state: 'hidden' }), step('assert', selector, BRIEFLY)];
    expectFailure(await play(DECOYS, steps, options), 's2', 'not_found');
  });

  test('finds the name among them', async () => {
    const page = `${DECOYS}<h4 onclick="did('it')"><i>Paused</i> <span>Photos</span></h4>`;
    const steps = [step('assert', "heading:text-is('{name}') >> text('Paused')"), click("text-is('{name}')")];
    expectPass(await play(page, steps, options), ['it']);
  });
});

test("a profile's polls are no writes, and do not keep an empty list from counting as loaded", async () => {
  const page = `<table><tr><td>Photos</td></tr></table><button>Remove</button><script>
    $('button').onclick = () => {
      $('table').remove();
      for (const method of ['GET', 'POST']) fetch('/api/events?hang', { method });
    };
  </script>`;
  const rest = { profile: { polls: '/api/events' }, postconditions: ['resource_deleted: Photos'] };
  const run = await play(page, [click(button('Remove'))], rest);
  expectPass(run, []);
  expect(run).toMatchObject({ writes: [], conditions: [{ status: 'verified' }] });
});
