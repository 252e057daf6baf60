// The `set` action: finds each field by its label, and types, chooses or checks as the field needs.

import { aimAt } from '../browser/basic-tool.js';
import { PageFailure } from '../browser/failure.js';
import { Deadline } from '../core/deadline.js';
import { quoted } from '../core/problems.js';
import type { Target } from '../selectors/types.js';
import { type FieldValue, fieldTarget } from '../workflow/field-values.js';
import { parseBoolean } from '../workflow/params.js';
import type { ActionContext } from './action-context.js';
import { fieldsCalled, type NamedField, nameFields, nearestNames, shownValueOf, simplified } from './field-names.js';

/** Between two looks for a label that is missing. */
const LOOK_AGAIN_MS = 200;

const listOf = (texts: string[]): string => texts.map((text) => quoted(text)).join(', ');

class FieldSetter {
  #fields: NamedField[] = [];

  constructor(private readonly context: ActionContext) {}

  /** In the order given, since a choice may bring the next field. */
  async setAll(wanted: FieldValue[]): Promise<void> {
    const { browser, stepId, noteSet } = this.context;
    const countChanges = async () => (await browser({ action: 'count_changes', stepIds: [stepId] })).count;
    const left = new Map<string, string>();
    await this.#read();
    for (const { label, value } of wanted) {
      const field = await this.#find(label);
      if (field.isSecret) await this.context.addSecrets([value].flat());
      const changesBefore = await countChanges();
      await this.#set(field, label, value);
      const changed = (await countChanges()) > changesBefore;
      if (changed) await this.#read();
      const now = this.#only(label) ?? { ...field, value: [value].flat().join(', ') };
      left.set(label, now.value);
      noteSet({ stepId, label: field.name, old: shownValueOf(field), new: shownValueOf(now), changed });
    }
    for (const [label, value] of left) {
      const now = this.#only(label);
      if (!now || now.value === value) continue;
      throw new PageFailure('value_not_kept', {
        expected: `the field ${quoted(label)} to keep its value`,
        found: `it holds ${quoted(shownValueOf(now))} since a later field was set`,
        hint: 'set it after the fields that it depends on',
      });
    }
  }

  async #read(): Promise<void> {
    this.#fields = nameFields((await this.context.browser({ action: 'read_fields' })).fields);
  }

  #only(label: string): NamedField | undefined {
    const [field, twin] = fieldsCalled(label, this.#fields);
    return twin ? undefined : field;
  }

  async #find(label: string): Promise<NamedField> {
    const deadline = new Deadline(this.context.timeoutMs);
    const expected = `one field labelled ${quoted(label)}`;
    for (;;) {
      const found = fieldsCalled(label, this.#fields);
      const [field] = found;
      if (field && field.kind !== 'shown') {
        if (found.length === 1) return field;
        const candidates = found.map(({ name }) => name);
        const hint = 'give one of these names';
        throw new PageFailure('ambiguous', { expected, found: listOf(candidates), candidates, hint });
      }
      if (deadline.expired) throw this.#missing(label, expected, field);
      await this.context.browser({ action: 'pause', durationMs: LOOK_AGAIN_MS });
      await this.#read();
    }
  }

  #missing(label: string, expected: string, shown: NamedField | undefined): PageFailure {
    if (shown) {
      const found = `${quoted(shown.name)}, which is nothing to type in, choose from or check`;
      return new PageFailure('not_editable', { expected, found, hint: 'change it with steps of its own' });
    }
    const candidates = nearestNames(label, this.#fields);
    if (candidates.length === 0)
      return new PageFailure('not_found', { expected, found: 'no form with labelled fields' });
    const hint = 'if a switch or a choice brings the field, set that first';
    return new PageFailure('not_found', {
      expected,
      found: `none. The nearest are ${listOf(candidates)}`,
      candidates,
      hint,
    });
  }

  async #set(field: NamedField, label: string, value: FieldValue['value']): Promise<void> {
    const { browser } = this.context;
    const target = fieldTarget(label, field.handle);
    const values = [value].flat();
    const refuse = (found: string, candidates?: string[]) =>
      new PageFailure(candidates ? 'option_not_found' : 'value_refused', {
        expected: `a value that the field ${quoted(label)} can hold`,
        found,
        candidates,
      });
    if (field.kind === 'choice') return this.#choose(field, label, target, values.filter(Boolean));
    const [text = '', ...more] = values;
    if (more.length > 0) throw refuse(`${values.length} values, where it takes one`);
    if (field.kind === 'toggle') {
      const checked = parseBoolean(text.replace(/^(yes|on)$/i, 'true').replace(/^(no|off)$/i, 'false'));
      if (checked === undefined) throw refuse(`${quoted(text)}, where it takes true or false`);
      await browser({ action: 'set_checked', target, checked });
    } else if (field.options) {
      const exact = field.options.filter((option) => option.label === text);
      const alike = field.options.filter((option) => simplified(option.label) === simplified(text));
      const [option, twin] = exact.length > 0 ? exact : alike;
      const labels = field.options.map((each) => each.label);
      if (!option || twin) throw refuse(`${quoted(text)}, where it takes one of ${listOf(labels)}`, labels);
      await browser({ action: 'set_checked', target: fieldTarget(label, option.handle), checked: true });
    } else if (field.isSecret || field.value !== text) await browser({ action: 'fill', ...aimAt(target), value: text });
  }

  async #choose(field: NamedField, label: string, target: Target, values: string[]): Promise<void> {
    const { browser } = this.context;
    const holds = ({ items }: NamedField) =>
      items.length === values.length && values.every((each) => items.includes(each));
    if (holds(field)) return;
    const [value, ...more] = values;
    if (value === undefined || more.length > 0) return void (await browser({ action: 'select_only', target, values }));
    await browser({ action: 'select', target, value });
    // Only now does a dropdown show whether it keeps its earlier choices beside the new one.
    await this.#read();
    const now = this.#only(label);
    if (!now || holds(now)) return;
    // Some show only how many choices they have.
    const mayHoldOthers =
      now.value.split(', ').length > value.split(', ').length || !simplified(now.value).includes(simplified(value));
    if (mayHoldOthers && field.isMultiple !== false)
      await browser({ action: 'select_only', target: fieldTarget(label, now.handle), values });
  }
}

export function setFields(wanted: FieldValue[], context: ActionContext): Promise<void> {
  return new FieldSetter(context).setAll(wanted);
}
