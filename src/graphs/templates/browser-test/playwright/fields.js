/** @import { Query } from '../../../../injected/protocol.js' */
/** @import { Located, PageLink } from './page-link.js' */

/**
 * Replaces a field's content. `commits` leaves the field and checks that the value stayed.
 * @param {PageLink} link @param {Query} query @param {string} value @param {boolean} commits
 */
export function typeInto(link, query, value, commits) {
  const send = async (/** @type {Located} */ { entry }) => {
    if (entry === 'nudge') for (const key of ['ArrowUp', 'ArrowDown']) await link.page.keyboard.press(key);
    if (entry === 'type') await enterText(link, value, !commits);
  };
  const commit = (/** @type {Located} */ field) => link.ask(field, 'commitField', 'an earlier step', commits);
  return link.input(() => link.locate(query, { kind: 'edit', value }), send, commit);
}

/**
 * A real key at the end is what sets many typeaheads going.
 * @param {PageLink} link @param {string} text @param {boolean} endsWithKey
 */
async function enterText({ page: { keyboard } }, text, endsWithKey) {
  if (text === '') return keyboard.press('Delete');
  const last = endsWithKey && /[ -~]$/.test(text) ? text.slice(-1) : '';
  if (text !== last) await keyboard.insertText(text.slice(0, text.length - last.length));
  return keyboard.type(last);
}

/**
 * Clicks an option of the open list, which may load late or be scrolled out of view. Typing to filter comes last.
 * @param {PageLink} link @param {Located} control @param {string} value @param {boolean} isTypeahead
 */
export async function chooseOption(link, control, value, isTypeahead) {
  let [isSearched, hasTyped] = [false, isTypeahead];
  const end = Date.now() + link.timeoutMs;
  while (!isSearched && !(await link.ask(control, 'awaitOption', value, 0))) {
    await link.settle();
    const { found, grew } = await link.ask(control, 'scanOptions', value, link.timeoutMs);
    if (!found && grew && Date.now() < end) continue;
    isSearched = found || hasTyped || !(await filterOptions(link, control, value, false));
    hasTyped = true;
  }
  await link.click(() =>
    link.retry(value, async (wait) => [control, await link.ask(control, 'waitForOption', value, isSearched, wait)]),
  );
  if (!isTypeahead)
    await link.retry(value, async (wait) => [control, await link.ask(control, 'confirmChoice', value, wait)]);
}

/**
 * Types into the dropdown's field, or into the one that takes the focus next. False where there is none.
 * @param {PageLink} link @param {Located} control @param {string} value @param {boolean} inNextField
 */
export async function filterOptions(link, control, value, inNextField) {
  const { ready } = await link.ask(control, 'beginFilter', inNextField, inNextField ? link.timeoutMs : 0);
  if (ready) await enterText(link, value, true).then(() => link.ask(control, 'afterInput'));
  return ready;
}
