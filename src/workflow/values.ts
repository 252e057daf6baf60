import { isRecord } from '../core/data-path.js';
import {
  fillTemplate,
  type Lookup,
  type Placeholder,
  solePlaceholder,
  type Template,
  UnfitValueError,
} from '../selectors/template.js';

export type ParamValue = string | number | boolean | string[];

/** What a step needs from its run to be bound. */
export interface Values {
  /** Undefined leaves a tentative placeholder as text. */
  get(placeholder: Placeholder): ParamValue | undefined;
  /** The absolute address of a path that starts with a slash. */
  underBaseUrl(path: string): string;
  /** The absolute path of a file to upload. `parameter` names where it came from, if not from the workflow. */
  findUpload(path: string, parameter?: string): string;
}

export type Binder<T> = (values: Values) => T;

/** `0` and `false` are set. */
export function isSet(value: unknown): boolean {
  return value !== undefined && value !== null && value !== '' && !(Array.isArray(value) && value.length === 0);
}

/** A scalar of a workflow as text. The only map that the schema allows in its place is an unquoted `{name}`. */
export function writtenText(value: unknown): string {
  return isRecord(value) ? `{${Object.keys(value)[0]}}` : String(value);
}

/** For placeholders that stand for one text. */
export function textLookup(values: Pick<Values, 'get'>): Lookup {
  return (placeholder) => {
    const value = values.get(placeholder);
    if (!Array.isArray(value)) return value === undefined ? undefined : String(value);
    if (value.length <= 1) return value[0] ?? '';
    const reason = `is a list of ${value.length} items where one fits. To enter several, use a fill-list step`;
    throw new UnfitValueError(placeholder.name, reason);
  };
}

/** A template that is only a placeholder keeps the type of its value. */
export function typedValue(template: Template, values: Pick<Values, 'get'>): ParamValue {
  const sole = solePlaceholder(template);
  return (sole && values.get(sole)) ?? fillTemplate(template, textLookup(values)).value;
}

export function itemsOf(value: ParamValue): string[] {
  return Array.isArray(value) ? value : [String(value)];
}

/** The text between a pair of quotes, or undefined if `text` is not quoted. */
export function unquoted(text: string): string | undefined {
  return /^('[^']*'|"[^"]*")$/.test(text) ? text.slice(1, -1) : undefined;
}
