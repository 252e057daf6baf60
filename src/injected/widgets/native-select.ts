import { literal, RANK, rankWhole } from '../../selectors/text-match.js';
import { arm } from '../act/guard.js';
import { NotYet } from '../activity/retry.js';
import { CONTROLS } from '../dom/roles.js';
import { queryAll } from '../dom/shadow-roots.js';
import { focusedElement } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { describe, listOf, quote } from '../find/describe.js';
import { requireSettled } from '../find/pick.js';
import type { Entry, Problem, Wait } from '../protocol.js';
import { announceChange } from './fields.js';

/** Whether `text` is `value` in some namespace, as in `shared/value`. */
export function isNamespaced(text: string, value: string): boolean {
  const slash = text.indexOf('/');
  return slash > 0 && rankWhole(text.slice(slash + 1), literal(value)) !== undefined;
}

/** The element itself, or the only control in a wrapper. */
export function nativeSelectIn(element: Element): HTMLSelectElement | undefined {
  const [only, second] = element.matches(CONTROLS) ? [element] : queryAll(CONTROLS, element).filter(isRendered);
  return only instanceof HTMLSelectElement && !second ? only : undefined;
}

/** A library shrinks the dropdown to a dot, draws its own after it, and follows the dropdown's changes. */
export function faceOf(select: HTMLSelectElement): Element {
  const { nextElementSibling: widget, offsetWidth } = select;
  const face = offsetWidth <= 2 && widget && isRendered(widget) ? widget : select;
  return queryAll(CONTROLS, face).find(isRendered) ?? face;
}

export function findNativeOption(select: HTMLSelectElement, value: string, wait: Wait): HTMLOptionElement | NotYet {
  const options = [...select.options].filter(({ hidden }) => !hidden);
  const rankOf = (option: HTMLOptionElement): number | undefined => rankWhole(option.label, literal(value));
  const tiers = [
    options.filter((option) => rankOf(option) === RANK.whole),
    options.filter((option) => rankOf(option) === RANK.otherCase),
    options.filter((option) => option.value === value),
    options.filter((option) => isNamespaced(option.label, value)),
  ];
  const tier = tiers.findIndex((matches) => matches.length > 0);
  const [option, second] = tiers[tier] ?? [];
  const labels = (some: HTMLOptionElement[]): string =>
    listOf(
      some.map(({ label }) => quote(label)),
      30,
    );
  if (!option) {
    return new NotYet(() => ({
      code: 'option_not_found',
      found: `no such option. The options are ${labels(options) || 'none'}`,
    }));
  }
  if (second && second.value !== option.value) {
    return new NotYet(() => ({ code: 'ambiguous', found: `several options match: ${labels(tiers[tier] ?? [])}` }));
  }
  if (option.matches(':disabled'))
    return new NotYet(() => ({ code: 'disabled', found: `${describe(option)}, but it is disabled` }));
  if (tier > 0) requireSettled('brief', wait);
  return option;
}

let chosen: { select: HTMLSelectElement; option: HTMLOptionElement } | undefined;

/**
 * Its popup is out of the protocol's reach. So the option before the wanted one is set silently, and a real arrow key
 * takes the last step. Where an arrow key would open the popup or drop other choices, the events are made up.
 */
export function beginNativeChoice(select: HTMLSelectElement, option: HTMLOptionElement): Entry {
  chosen = { select, option };
  select.focus({ preventScroll: true });
  if (select.multiple || select.size > 1 || focusedElement() !== select || navigator.platform.startsWith('Mac'))
    return 'none';
  select.selectedIndex = option.index - 1;
  arm({ typing: true, accepts: (hit) => hit === select, suppresses: () => !option.selected });
  return 'arrow';
}

/** Drops the choices that `options` does not hold. No key does that, so the events are made up. */
export function keepOnly(select: HTMLSelectElement, options: HTMLOptionElement[]): void {
  const others = [...select.selectedOptions].filter((option) => !options.includes(option));
  for (const option of others) option.selected = false;
  if (others.length > 0) announceChange(select);
}

export function commitChoice(): void {
  if (!chosen || chosen.option.selected) return;
  chosen.option.selected = true;
  announceChange(chosen.select);
}

export function confirmNativeChoice(): Problem | undefined {
  const last = chosen;
  chosen = undefined;
  if (!last?.select.isConnected) return undefined;
  const { select, option } = last;
  select.blur();
  if ([...select.selectedOptions].some(({ value }) => value === option.value)) return undefined;
  return { code: 'value_not_kept', found: `it went back to ${quote(select.selectedOptions[0]?.label ?? '')}` };
}
