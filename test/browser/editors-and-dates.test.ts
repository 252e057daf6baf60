import { describe, expect, it } from 'vitest';
import { showsSameDate, writeDate } from '../../src/injected/widgets/date-text.js';
import { button, click, expectFailure, expectPass, field, fill, usePages } from '../support/pages.js';

const play = usePages({ shareTab: true });

const GO = click(button('Go'));
const SEND = '<button onclick="did(model)">Go</button>';

describe('a code editor', () => {
  const CODE = 'rules: [\n    "a" (\n]\n';
  /** It draws only its first line, and knows of no selection but its own. */
  const editor = (
    input,
    take = 'text',
  ) => `<div style="height: 80px">${input}<pre id="lines">old</pre></div>${SEND}<script>
    let model = 'old', all = false;
    keys.onkeydown = (event) => { all = event.key === 'a' ? event.ctrlKey || event.metaKey : all && event.key !== 'ArrowRight'; event.preventDefault() };
    keys.addEventListener('paste', (event) => { const text = event.clipboardData.getData('text/plain');
      model = (all ? '' : model) + ${take}; all = false; lines.textContent = model.split('\\n')[0]; event.preventDefault() });
    keys.addEventListener('copy', (event) => { event.clipboardData.setData('text/plain', all ? model : ''); event.preventDefault() })</script>`;
  const TEXTAREA =
    '<textarea id="keys" aria-label="Policy" style="width: 1px; height: 1px; padding: 0; opacity: 0"></textarea>';

  it.each([
    ['a hidden textarea', TEXTAREA],
    [
      'an EditContext',
      '<div id="keys" role="textbox" aria-label="Policy" style="position: absolute"></div><script>keys.editContext = new EditContext()</script>',
    ],
    [
      'an editable element',
      '<div id="keys" contenteditable aria-label="Policy" style="font-family: monospace; white-space: pre">old</div>',
    ],
  ])('with %s takes lines and brackets as given', async (_kind, input) => {
    expectPass(await play(editor(input), [fill(field('Policy'), CODE), GO]), [CODE]);
  });

  it('fails the step if it changes a line that is not drawn', async () => {
    const page = editor(TEXTAREA, "text.replace('    ', ' ')");
    expectFailure(await play(page, [fill(field('Policy'), CODE), GO]), 's1', 'value_not_kept');
  });
});

describe('a date', () => {
  const segments = (
    most,
  ) => `<div role="group" aria-label="Ablauf">${[31, 12, most].map((max) => `<span role="spinbutton" tabindex="0" aria-valuemax="${max}">01</span>`).join('.')}</div>
    ${SEND}<script>let model; for (const span of document.querySelectorAll('span')) { let keys; span.onfocus = () => { keys = '' };
      span.onkeydown = ({ key }) => { span.textContent = Math.min(keys += key, span.ariaValueMax); model = span.parentNode.textContent } }</script>`;

  it.each(['2031-03-15', '15.03.2031'])('%s goes into segments', async (value) => {
    expectPass(await play(segments(9999), [fill(field('Ablauf'), value), GO]), ['15.3.2031']);
  });

  it('fails the step if a segment ends with another number', async () => {
    expectFailure(await play(segments(2030), [fill('[role=group]', '2031-03-15'), GO]), 's1', 'value_not_kept');
  });

  it("is typed in the placeholder's format", async () => {
    const page = `<input aria-label="Due" placeholder="dd/mm/yyyy" oninput="model = value">${SEND}`;
    expectPass(await play(page, [fill(field('Due'), '2031-03-04'), GO]), ['04/03/2031']);
  });

  it('is refused where the format cannot be known', async () => {
    const page = '<input aria-label="Due" value="01/02/2030" oninput="did(value)">';
    expectFailure(await play(page, [fill(field('Due'), '2031-03-04')]), 's1', 'value_refused');
  });

  it.each([
    ['MM/DD/YYYY', '', '03/04/2031'],
    ['Ablauf (TT.MM.JJJJ)', '', '04.03.2031'],
    ['jj/mm/aaaa', '', '04/03/2031'],
    ['MMM D, YYYY', '', 'Mar 04, 2031'],
    ['', '31/01/2030', '04/03/2031'],
    ['', '1/31/2030', '03/04/2031'],
    ['', '2030/01/02', '2031/03/04'],
    ['', 'January 1, 2030', 'March 4, 2031'],
    ['Pick a date', '', '2031-03-04'],
    ['', '1.2.3', '2031-03-04'],
    ['', '01/02/2030', undefined],
  ])('with the hint "%s" and the date "%s" is written %s', (hint, shown, written) => {
    expect(writeDate('2031-03-04', [hint], shown)).toBe(written);
  });

  it.each([
    ['3/4/2031', '03/04/2031', true],
    ['04/03/2031', '03/04/2031', false],
    ['Mar 4, 2031', '2031-03-04', true],
    ['Apr 4, 2031', '2031-03-04', false],
    ['3/3/2031', '2031-03-04', false],
  ])('shown as %s after typing %s is the same: %s', (shown, typed, isSame) => {
    expect(showsSameDate(shown, typed, '2031-03-04')).toBe(isSame);
  });
});
