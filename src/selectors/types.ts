/** Plain data only: parsed selectors travel to the page as JSON. */

export interface LiteralText {
  value: string;
  /** A parameter went into it, so it must not match as part of a longer name. */
  hasParameter: boolean;
  /** The values that went into it. Absent where it is one parameter's value and nothing else. */
  parameters?: string[];
  /** Written as `text-is`: only the whole text matches, and only in this letter case. */
  exact?: true;
}

export interface PatternText {
  pattern: string;
  flags: string;
}

export type TextMatcher = LiteralText | PatternText;

/** What a row shows under a column's header. */
export interface ColumnText {
  column: string;
  text: LiteralText;
}

export type SelectorPart =
  /** `text('Save')`, `text(/pattern/)` */
  | { kind: 'text'; text: TextMatcher }
  /** `button:text('Save')`, `textbox[name='Name']`, `listbox` */
  | { kind: 'role'; role: string; text?: TextMatcher; name?: LiteralText }
  /** `row:has-text('x')`, `row:contains('x')`, `row:cell('Name', 'x')`; all that are given must hold */
  | { kind: 'row'; hasText?: LiteralText; contains?: LiteralText; cells?: ColumnText[] }
  | { kind: 'css'; css: string }
  | { kind: 'xpath'; xpath: string }
  /** A field that the page has just reported by its label. It has no syntax, and only the `set` action makes one. */
  | { kind: 'field'; handle: string }
  | { kind: 'nth'; index: number };

export interface Selector {
  /** The selector with its values quoted into it. Parsing it gives the same parts, `hasParameter` aside. */
  source: string;
  /** The pieces between `>>`. */
  parts: SelectorPart[];
}

/** A step's `context`. `source` is the phrase, with its values in it. A label with a parameter in it has `text` too. */
export type Scope = { source: string } & (
  | { kind: 'region'; label: string; text?: LiteralText }
  | { kind: 'table'; label: string; text?: LiteralText; row: 'first' | 'last' }
  | { kind: 'row'; text: LiteralText }
  | { kind: 'footer' }
  | { kind: 'dialog' }
);

/** The part of a site profile that the page needs. */
export interface PageProfile {
  busy: Selector[];
  errors: Selector[];
  dismiss: Selector[];
  login: Selector[];
  dialogs: Selector[];
  disabled?: Selector[];
  nameColumn?: string;
  nextPage?: Selector;
  searchBox?: Selector;
  rows?: Selector[];
}

/** What a step acts on: its `selector`, within its `context`. */
export interface Target {
  selector: Selector;
  scope?: Scope;
}
