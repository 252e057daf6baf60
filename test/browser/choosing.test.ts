import { describe, expect, it } from 'vitest';
import { BRIEFLY, expectFailure, expectPass, field, select, step, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

const ZONE = "listbox[name='Zone']";

/** A dropdown whose `load(filter)` gives its options. Typing into it is reported. */
const dropdown = (load, { tag = 'input', extra = '' } = {}) => `
  <${tag} id="box" role="combobox" aria-label="Zone" tabindex="0">${tag === 'input' ? '' : 'Choose</div>'}
  <div id="list" role="listbox" hidden style="position:absolute;max-height:100px;overflow:auto;background:#fff"></div>
  <script>
    const draw = (names) => { list.innerHTML = names.map((name) => '<div role="option" style="height:20px">' + name + '</div>').join('') };
    const load = ${load};
    box.onclick = async () => { list.hidden = !list.hidden; if (!list.hidden) draw(await load('')) };
    box.oninput = async () => { did('typed ' + box.value); draw(await load(box.value)) };
    list.onclick = ({ target }) => { list.hidden = true; did(box.value = box.textContent = target.textContent) };
    ${extra}
  </script>`;

describe('select', () => {
  it('chooses in a native dropdown with a trusted change, and only the wanted value is ever announced', async () => {
    const page = `<label>Zone <select onchange="did(event.isTrusted + ' ' + this.value)"><option>a<option>b<option disabled>c<option value="4">d</select></label>`;
    expectPass(await play(page, [select(ZONE, 'd'), select(ZONE, 'd'), select(ZONE, 'a')]), ['true 4', 'true a']);
  });

  it('lists the options of a native dropdown that lacks the value', async () => {
    const run = await play('<select aria-label="Zone"><option>east-2<option>west</select>', [
      select(ZONE, 'east', BRIEFLY),
    ]);
    expectFailure(run, 's1', 'option_not_found');
    expect(run.error.message).toContain('"east-2", "west"');
  });

  it.each([
    ['a request', "() => fetch('/x?wait=900').then(() => ['far east', 'east'])"],
    ['a timer', "() => new Promise((late) => setTimeout(late, 900, ['far east', 'east']))"],
  ])('waits for options that %s brings, and types nothing', async (_source, load) => {
    expectPass(await play(dropdown(load), [select(ZONE, 'east')]), ['east']);
  });

  it('leaves a choice that is already made', async () => {
    expectPass(await play(dropdown("() => ['east']", { extra: "box.value = 'east'" }), [select(ZONE, 'east')]), []);
  });

  it('scrolls through a list that draws only what is in view', async () => {
    const extra = `const paint = () => { const first = Math.floor(list.scrollTop / 20);
        track.innerHTML = [0, 1, 2, 3, 4, 5].filter((at) => first + at < 40).map((at) => '<div role="option" style="position:absolute;top:' + (first + at) * 20 + 'px">z' + (first + at) + '</div>').join('') };
      box.onclick = () => { list.hidden = false; list.innerHTML = '<div id="track" style="position:relative;height:800px;width:80px"></div>'; paint() }; list.onscroll = paint`;
    expectPass(await play(dropdown('() => []', { extra }), [select(ZONE, 'z33')]), ['z33']);
  });

  it('scrolls on while more is loaded at the end', async () => {
    const extra = `let count = 10; list.onscroll = async () => { if (list.scrollTop + 105 < list.scrollHeight || count >= 30) return;
      const next = count += 10; await fetch('/more/' + next + '?wait=200'); draw(names(next)) };
      const names = (length) => Array.from({ length }, (_, at) => 'z' + at)`;
    expectPass(await play(dropdown('() => names(10)', { extra }), [select(ZONE, 'z27')]), ['z27']);
  });

  it('types to filter when nothing else brings the option', async () => {
    const run = await play(dropdown("(typed) => typed === 'é' ? ['éa', 'é'] : ['a', 'b']"), [select(ZONE, 'é')]);
    expectPass(run, ['typed é', 'é']);
  });

  it('undoes its typing and lists the options when there is no such one', async () => {
    const run = await play(dropdown("(typed) => typed ? [] : ['a', 'é-2']"), [
      select(ZONE, 'é', { wait_timeout_ms: 5000 }),
    ]);
    expectFailure(run, 's1', 'option_not_found', ['typed é', 'typed ']);
    expect(run.error.message).toContain('"é-2", "a"');
  });

  it('takes namespace/value only if it is the only one', async () => {
    const among = (names) =>
      play(dropdown(`() => ${JSON.stringify(names)}`, { tag: 'div' }), [
        select(ZONE, 'web', { wait_timeout_ms: 4000 }),
      ]);
    expectPass(await among(['team/web-2', 'team/web']), ['team/web']);
    expectPass(await among(['team/web', 'web']), ['web']);
    expectFailure(await among(['team/web', 'shared/web']), 's1', 'ambiguous');
  });

  it("does not take another list's option", async () => {
    const other = `<div role="listbox" aria-label="Other"><div role="option" onclick="did('other')">east</div></div>`;
    expectPass(
      await play(other + dropdown("() => fetch('/x?wait=300').then(() => ['east'])", { tag: 'div' }), [
        select(ZONE, 'east'),
      ]),
      ['east'],
    );
  });

  it('fails when the dropdown goes on showing another option', async () => {
    const extra = "box.textContent = 'west'; list.onclick = () => { list.hidden = true }";
    expectFailure(
      await play(dropdown("() => ['east', 'west']", { tag: 'div', extra }), [
        select(ZONE, 'east', { wait_timeout_ms: 3000 }),
      ]),
      's1',
      'value_not_kept',
    );
  });

  it('chooses in a list that has no roles', async () => {
    const page = `<p>east</p><button id="box" onclick="list.innerHTML = '<li>west</li><li>east</li>'">Choose</button>
      <ul id="list" onclick="did(box.textContent = event.target.textContent); this.innerHTML = ''"></ul>`;
    expectPass(await play(page, [select('#box', 'east')]), ['east']);
  });
});

it('picks a label key, then its value in the field that has the focus next', async () => {
  const page = `<input id="key" aria-label="Label"><input id="value" hidden><div id="list" role="listbox"></div><script>
    const offer = (input, names) => { input.onblur = () => { list.innerHTML = '' };
      input.onkeyup = () => setTimeout(() => { if (document.activeElement === input) list.innerHTML = names.map((name) => '<div role="option">' + name + '</div>').join('') }, 300) };
    offer(key, ['tier-old', 'tier']); offer(value, ['gold-2', 'gold']);
    list.onmousedown = (event) => event.preventDefault();
    list.onclick = ({ target }) => { did(target.textContent); list.innerHTML = ''; value.hidden = false; value.focus() }</script>`;
  expectPass(await play(page, [step('selectLabel', field('Label'), { value: 'tier=gold' })]), ['tier', 'gold']);
});
