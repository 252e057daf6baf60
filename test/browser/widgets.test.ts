import { describe, expect, it } from 'vitest';
import {
  BRIEFLY,
  button,
  click,
  expectFailure,
  expectPass,
  field,
  fill,
  select,
  step,
  usePages,
} from '../support/pages.js';

/** The markup that widget libraries make. */
const play = usePages({ shareTab: true });

const ZONE = "listbox[name='Zone']";
const CLIPPED =
  'position:absolute;width:1px;height:1px;margin:-1px;padding:0;border:0;overflow:hidden;clip:rect(0,0,0,0)';

describe('a menu with no roles that a class shows', () => {
  const page = `<style>.menu { display:none; position:absolute; background:#fff; max-height:60px; overflow:auto } .show { display:block }</style>
    <p>west</p><div><button id="box" onclick="menu.classList.toggle('show')">Zone</button>
    <div id="menu" class="menu" onclick="did(box.textContent = event.target.textContent); menu.classList.remove('show')">
    <div>east</div><div>west</div><div>west-2</div></div></div>`;

  it('gives its option', async () => {
    expectPass(await play(page, [select('#box', 'west'), select('#box', 'east')]), ['west', 'east']);
  });

  it('has its options listed when the wanted one is missing', async () => {
    const run = await play(page, [select('#box', 'north', { wait_timeout_ms: 3000 })]);
    expectFailure(run, 's1', 'option_not_found');
    expect(run.error.message).toContain('"east", "west", "west-2"');
  });

  it('is scrolled through where it draws only what is in view', async () => {
    const virtual = `<button id="box" onclick="menu.hidden = false; draw()">Zone</button>
      <div id="menu" hidden style="position:absolute;height:100px;width:99px;overflow:hidden" onscroll="draw()" onclick="did(box.textContent = event.target.textContent)">
      <div id="room" style="height:600px;box-sizing:border-box"></div></div><script>function draw() {
        const first = Math.floor(menu.scrollTop / 20); room.style.paddingTop = first * 20 + 'px';
        room.innerHTML = [0, 1, 2, 3, 4].map((at) => '<div style="height:20px">zone-' + (first + at) + '</div>').join('') }</script>`;
    expectPass(await play(virtual, [select('#box', 'zone-22')]), ['zone-22']);
  });
});

describe('a choice that shows as a chip beside the input', () => {
  const chips = (
    options,
  ) => `<div style="display:flex"><span>east</span><input id="box" role="combobox" aria-label="Zone"
    onclick="menu.hidden = false" onblur="setTimeout(() => { menu.hidden = true }, 200)"></div>
    <div id="menu" role="listbox" hidden style="position:absolute" onclick="did(event.target.textContent)">${options}<div role="option">west</div></div>`;

  it.each([
    ['marks it', '<div role="option" aria-selected="true">east</div>'],
    ['leaves it out', ''],
  ])('is left alone where the list %s', async (_how, options) => {
    expectPass(await play(chips(options), [select(ZONE, 'east')], { operation: 'update' }), []);
  });

  it('is not believed where the list still offers it', async () => {
    expectPass(await play(chips('<div role="option">east</div>'), [select(ZONE, 'east')]), ['east']);
  });
});

it('does not take typed text for a choice', async () => {
  const page = `<input id="box" role="combobox" aria-label="Zone" onclick="menu.hidden = false">
    <div id="menu" role="listbox" hidden onclick="did('east'); menu.hidden = true"><div role="option">east</div></div>`;
  expectPass(await play(page, [fill(ZONE, 'east'), select(ZONE, 'east')]), ['east']);
});

it('does not take the highlighted piece of an option for the whole', async () => {
  const page = `<input role="combobox" aria-label="Zone" onclick="menu.hidden = false"><div id="menu" role="listbox" hidden onclick="did('wrong')">
    <div role="option"><span style="font-weight:700">east</span><span>ern</span></div></div>`;
  expectFailure(await play(page, [select(ZONE, 'east', BRIEFLY)]), 's1', 'option_not_found');
});

it('opens a dropdown with the role listbox in a form that has just come', async () => {
  const page = `<button onclick="sheet.innerHTML = fields.innerHTML">Add</button><div id="sheet"></div>
    <template id="fields"><div id="box" role="listbox" aria-label="Zone" onclick="menu.hidden = false">Choose</div></template>
    <div id="menu" hidden onclick="did(box.textContent = 'east'); menu.hidden = true"><div role="option">east</div></div>`;
  expectPass(await play(page, [click(button('Add')), select(ZONE, 'east')]), ['east']);
});

describe('a native dropdown', () => {
  const options = 'onchange="did(this.value)"><option>east<option>west</select>';

  it('is reached through the widget that hides it', async () => {
    const page = `<label for="zone">Zone</label><select id="zone" aria-hidden="true" tabindex="-1" style="${CLIPPED}" ${options}
      <span><span role="combobox" tabindex="0">east</span></span>`;
    expectPass(await play(page, [select(ZONE, 'west')]), ['west']);
  });

  it('is reached through its wrapper', async () => {
    const page = `<span id="zone"><select ${options}</span>`;
    expectPass(await play(page, [select('#zone', 'west')]), ['west']);
  });
});

it('passes over the hidden inputs that widgets keep for their forms', async () => {
  const shim = 'aria-hidden="true" tabindex="-1" style="position:absolute;opacity:0;pointer-events:none"';
  const page = `<fieldset><legend>Site</legend><div role="combobox">east</div><input ${shim} onchange="did('shim')"><p><input onchange="did('name')"></fieldset>
    <p id="terms"><button role="checkbox" aria-checked="false" onclick="did(this.ariaChecked = 'true')">x</button><input type="checkbox" ${shim}></p>`;
  const steps = [fill('textbox', 'a', { context: 'Site section' }), step('check', '#terms')];
  expectPass(await play(page, steps), ['name', 'true']);
});

it('names a dropdown by its label where its accessible name also has its value', async () => {
  const page = `<span id="caption">Zone</span><div id="box" role="combobox" aria-labelledby="caption shown" onclick="did('box')"><span id="shown">east</span></div>`;
  expectPass(await play(page, [click(ZONE)]), ['box']);
});

it("names a web component's input by the label of its host", async () => {
  const page = `<label for="host">Name</label><x-field id="host"></x-field><script>customElements.define('x-field', class extends HTMLElement {
    static formAssociated = true;
    connectedCallback() { this.attachShadow({ mode: 'open' }).innerHTML = '<input onchange="did(this.value)">' } })</script>`;
  expectPass(await play(page, [fill(field('Name'), 'web')]), ['web']);
});

it.each([
  ['an icon', '<i aria-hidden="true">add</i> Add'],
  ['words for screen readers', `Add<span style="${CLIPPED}"> a site</span>`],
])('reads a button without %s', async (_what, content) => {
  const page = `<button onclick="did('add')">${content}</button><button>Add all</button>`;
  const steps = [click(button('Add')), click("text('Add')")];
  expectPass(await play(page, steps), ['add', 'add']);
});

it('goes on with a list whose input loses its placeholder to the first chip', async () => {
  const page = `<input placeholder="Hosts" onkeydown="if (event.key === 'Enter') { did(this.value); this.value = this.placeholder = '' }">`;
  const steps = [step('fill-list', field('Hosts'), { values: ['a', 'b'] })];
  expectPass(await play(page, steps), ['a', 'b']);
});

it.each([
  ['after', (name) => `<input type="checkbox" onchange="did('${name}')"><label>${name}</label>`],
  ['before', (name) => `<label>${name}</label><input type="checkbox" onchange="did('${name}')">`],
])('gives each checkbox the loose label %s it', async (_side, choice) => {
  const steps = [step('check', "checkbox[name='Logs']"), step('check', "text('Traces')")];
  const page = `<div>${['Alerts', 'Logs', 'Traces'].map(choice).join('')}</div>`;
  expectPass(await play(page, steps), ['Logs', 'Traces']);
});

it('sends a key with no selector to the field that was just filled', async () => {
  const page = '<form onsubmit="did(host.value); return false"><input id="host"></form>';
  expectPass(await play(page, [fill('textbox', 'web'), { action: 'key-press', key: 'Enter' }]), ['web']);
});

describe('a checkbox whose aria-checked stays as it was', () => {
  const box = (handler) => `<input type="checkbox" aria-checked="false" onclick="did(1); ${handler}">`;

  it('is checked, with a warning, if the input itself has turned', async () => {
    const run = await play(box(''), [step('check', 'checkbox')]);
    expectPass(run, ['1']);
    expect(run.warnings.join()).toContain('its aria-checked did not follow');
  });

  it('is not checked if the page has turned the input back', async () => {
    const steps = [step('check', 'checkbox', { wait_timeout_ms: 3000 })];
    expectFailure(await play(box('return false'), steps), 's1', 'value_not_kept', ['1']);
  });
});
