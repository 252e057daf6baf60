import { describe, it } from 'vitest';
import { BRIEFLY, expectFailure, expectPass, step, usePages } from '../support/pages.js';

const play = usePages();

describe('drag', () => {
  const drag = (to, rest) => step('drag', "text('Card')", { to: `text('${to}')`, ...rest });
  const NATIVE = `<p draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</p><p>Locked</p>
    <p style="margin-top: 2000px" ondragover="event.preventDefault()" ondrop="did(event.dataTransfer.getData('text/plain'))">Done</p>`;
  const POINTER = `<p onpointerdown="held = true; event.preventDefault()">Card</p><p>Doing</p><p>Done</p><script>let held, moves = 0;
    onpointermove = ({ buttons }) => { if (held && buttons) moves++ };
    onpointerup = ({ target }) => { if (moves > 2) did(target.textContent) }</script>`;

  it('drops natively, on a place that is out of view', async () => {
    expectPass(await play(NATIVE, [drag('Done')]), ['card']);
  });

  it('moves the pointer with its button held', async () => {
    expectPass(await play(POINTER, [drag('Done')]), ['Done']);
  });

  it('fails where the place does not take the drop', async () => {
    expectFailure(await play(NATIVE, [drag('Locked')]), 's1', 'value_refused');
  });

  it('picks nothing up where the place is missing', async () => {
    expectFailure(await play('<p onpointerdown="did(1)">Card</p>', [drag('Done', BRIEFLY)]), 's1', 'not_found');
  });
});
