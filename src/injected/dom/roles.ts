import { getRole } from 'dom-accessibility-api';
import { queryAll } from './shadow-roots.js';
import { closest } from './tree.js';

const withRole = (...roles: string[]): string => roles.map((role) => `[role~="${role}"]`).join(', ');

export const FIELDS = `input:not([type="hidden"]), select, textarea, [contenteditable]:not([contenteditable="false"]), ${withRole('textbox', 'combobox', 'spinbutton', 'checkbox', 'radio', 'switch')}`;
const OPTION_ROLES = ['option', 'menuitem', 'menuitemradio', 'menuitemcheckbox'];
export const OPTIONS = withRole(...OPTION_ROLES);
export const PRESSABLE = `button, a, summary, ${withRole('button', 'link', 'tab', 'treeitem')}, ${OPTIONS}`;
export const CONTROLS = `${FIELDS}, ${PRESSABLE}`;
/** What says that it opens a list of choices. */
const DROPDOWNS = `${withRole('combobox')}, [aria-haspopup="listbox"]`;
/** These may open a menu of actions or a calendar instead, so only a name makes one a dropdown to a selector. */
export const POPUP_OPENERS = ':is(button, input, [role="button"])[aria-haspopup]:not([aria-haspopup="false"])';
export const FORM_SHIMS = 'input[aria-hidden="true"], select[aria-hidden="true"]';
export const ALERTS = '[role="alert"], [role="status"], [aria-live]';
export const HEADINGS = `h1, h2, h3, h4, h5, h6, legend, caption, ${withRole('heading')}`;

/** Not an ARIA role: `findByRole` takes it for `POPUP_OPENERS`. */
export const POPUP_OPENER = 'popup-opener';

/** The roles that a selector's role also stands for. */
const COVERED: Record<string, string[]> = {
  listbox: ['combobox'],
  option: OPTION_ROLES,
  dialog: ['alertdialog'],
  cell: ['gridcell', 'rowheader'],
};

/** The tags that can have a role without saying so. For any other role every element is asked. */
const TAGS: Record<string, string> = {
  button: 'button, input, summary',
  link: 'a, area',
  textbox: 'input, textarea, [contenteditable], [role="group"]',
  searchbox: 'input',
  spinbutton: 'input',
  slider: 'input',
  checkbox: 'input',
  radio: 'input',
  switch: 'input',
  listbox: `select, input, ${DROPDOWNS}`,
  combobox: `select, input, ${DROPDOWNS}`,
  [POPUP_OPENER]: POPUP_OPENERS,
  option: 'option',
  heading: 'h1, h2, h3, h4, h5, h6',
  dialog: 'dialog',
  row: 'tr',
  cell: 'td, th',
  table: 'table',
  tab: '',
  menu: '',
  menuitem: '',
  alert: '',
};

export function isEditable(element: Element): boolean {
  if (element instanceof HTMLInputElement)
    return !/^(checkbox|radio|file|button|submit|reset|image)$/.test(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

/** A custom dropdown's control. Some give the role of a list to the closed control, which has no options in it. */
export function isDropdown(element: Element): boolean {
  if (element.matches(`${DROPDOWNS}, ${POPUP_OPENERS}`)) return true;
  return element.matches(withRole('listbox')) && queryAll(OPTIONS, element).length === 0;
}

/** ARIA gives no role to a password or date field, nor to an anchor that a script drives; people do. */
export function roleOf(element: Element): string | undefined {
  const role = getRole(element);
  if (role) return role;
  if (element.localName === 'a') return 'link';
  return element.matches(FIELDS) && isEditable(element) ? 'textbox' : undefined;
}

/** A date in segments looks like one text box. Where it has a labelled input too, that input stands for it. */
function isSegmentedField(element: Element): boolean {
  if (!element.matches('[role="group"]') || queryAll('[role="spinbutton"]', element).length < 2) return false;
  const isLabelled = (input: Element): boolean => input instanceof HTMLInputElement && Boolean(input.labels?.length);
  return !queryAll('input', element).some(isLabelled);
}

function hasRole(element: Element, role: string, roles: string[]): boolean {
  if (roles.includes(roleOf(element) ?? '')) return true;
  if (role === 'textbox') return isSegmentedField(element);
  if (role === POPUP_OPENER) return element.matches(POPUP_OPENERS);
  if (role === 'listbox' || role === 'combobox') return element.matches(DROPDOWNS);
  // A button stays one to its user when it is dressed as a tab.
  return role === 'button' && element.localName === 'button' && !element.matches(FIELDS);
}

/** `mightMatch` is a cheap test that spares most elements of a large page the slower ones. */
export function findByRole(role: string, top?: Element, mightMatch = (_element: Element) => true): Element[] {
  const roles = [role, ...(COVERED[role] ?? [])];
  const css = [TAGS[role] ?? '*', withRole(...roles)].filter(Boolean).join(', ');
  return queryAll(css, top).filter((element) => mightMatch(element) && hasRole(element, role, roles));
}

export function isSearchBox(element: Element): boolean {
  const attributes = (...names: string[]): string[] => names.map((name) => element.getAttribute(name) ?? '');
  // "Search domain" may be a setting's label, so there the word must stand alone.
  const labels = [...((element as HTMLInputElement).labels ?? [])].map(({ textContent }) => textContent ?? '');
  return (
    closest(element, 'search, [role="search"]') !== undefined ||
    attributes('placeholder', 'aria-label').some((text) => /^\s*(type to )?(search|filter)\b/i.test(text)) ||
    [...attributes('name', 'id'), ...labels].some((text) => /^\W*search\W*$/i.test(text))
  );
}
