/** Turns an inventory's sections into the practice console's, by rules that know no resource and no workflow. */
import type { Field, Section, Values } from '../../fixtures/console/model/fields.js';
import { METADATA } from '../../fixtures/console/model/resources.js';

/** The objects that every list starts with, and that every dropdown of objects offers. */
export const SAMPLE_NAMES = ['sample-one', 'sample-two'];

const UNRECORDED_OPTION = 'Unrecorded option';
const UNRECORDED_FORM: Field[] = [{ widget: 'note', key: 'unrecorded', label: 'Fields', text: 'Not in the inventory' }];
const SECRET_FORM: Field[] = [{ widget: 'text', key: 'secret', label: 'Secret', multiline: true, required: true }];
const RESERVED_KEYS = ['kind', 'namespace', 'name', 'revision', 'modified'];

const keyOf = (label: string) =>
  label
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('_') ?? 'field';

export function sectionsOf(recorded): Section[] {
  const sections = recorded.flatMap((section) => [section, ...(section.subsections ?? [])]);
  const entries = sections.flatMap((section) => section.fields ?? []);
  const naming = entries.find(({ name }) => name === 'Name') ?? entries.find(({ widget }) => widget === 'textbox');
  const taken = new Set(RESERVED_KEYS);
  const freeKey = (label: string) => {
    let key = keyOf(label);
    for (let copy = 2; taken.has(key); copy++) key = `${keyOf(label)}_${copy}`;
    taken.add(key);
    return key;
  };
  return sections.map((section) => ({
    title: section.label,
    hasAdvancedSwitch: section.has_advanced_toggle,
    fields: (section.fields ?? []).map((entry) =>
      entry === naming
        ? { ...fieldOf(entry, 'name'), required: true, format: entry.name === 'Name' ? 'name' : undefined }
        : fieldOf(entry, freeKey(entry.name)),
    ),
  }));
}

function fieldOf(entry, key = keyOf(entry.name)): Field {
  const [choice, value] = entry.conditional?.split(' = ') ?? [];
  return {
    key,
    label: entry.name,
    required: entry.required,
    when: choice && [keyOf(choice), value],
    ...widgetOf(entry),
  };
}

function widgetOf(entry) {
  switch (entry.widget) {
    case 'textbox':
    case 'textarea': {
      const initial = String(entry.default ?? /^Pre-populated with '(.+?)'/.exec(entry.note)?.[1] ?? '');
      return { widget: 'text', initial, multiline: entry.widget === 'textarea', disabled: entry.disabled };
    }
    case 'spinbutton': {
      const initial = /^\d+$/.test(entry.default) ? Number(entry.default) : undefined;
      return { widget: 'number', min: 0, max: 2 ** 32 - 1, initial, unit: entry.unit };
    }
    case 'checkbox':
      return { widget: 'checkbox', initial: entry.default === true };
    case 'listbox':
    case 'combobox':
      return dropdownOf(entry);
    case 'label-adder':
      return { widget: 'labels', known: METADATA.fields.find(({ widget }) => widget === 'labels').known };
    case 'table':
      return tableOf(entry);
    case 'configure-link': {
      const startsUnset = entry.state === 'Not configured';
      const fields = /^Secret reference|secret\/blindfold/.test(entry.note) ? SECRET_FORM : UNRECORDED_FORM;
      return { widget: 'nested', fields, startsUnset, linkText: startsUnset ? undefined : entry.action };
    }
    case 'file-import-button':
    case 'file-upload-button':
    case 'info-text':
      return { widget: 'note', text: entry.action ?? entry.note, required: false };
    default:
      throw new Error(`The field "${entry.name}" has the widget "${entry.widget}", which cannot be drawn.`);
  }
}

/** Its options are its default and those that its note lists after "Options". */
function dropdownOf(entry) {
  const initial = String([entry.default_selected ?? entry.default].flat()[0] ?? '');
  const listed = /Options(?::| include) (.+?)(?:\. |\.?$)/.exec(entry.note?.replace(/ \(.*?\)/g, ''))?.[1].split(', ');
  const others = entry.type === 'resource-selector' ? SAMPLE_NAMES : (listed ?? []);
  const options = [...new Set([initial, ...others])].filter((option) => option !== '' && option !== 'etc');
  return { widget: 'choice', initial, options: options.length > 0 ? options : [UNRECORDED_OPTION] };
}

/** A table whose columns are recorded is edited in place. Any other opens a form for each row. */
function tableOf(entry) {
  const columns = entry.columns?.filter((heading) => heading !== 'Order' && heading !== 'Actions');
  const cells = columns?.map((heading, index) => {
    const [, mark, name, widget = 'textbox'] = /^(\*?)(.+?)(?: \((\w+)\))?$/.exec(heading);
    return { widget, required: mark === '*' || (entry.required && index === 0), ...entry.row_fields?.[index], name };
  });
  const fields = (cells ?? entry.row_fields)?.map((cell) => fieldOf(cell));
  if (!fields) return { widget: 'items', title: entry.name, fields: UNRECORDED_FORM };
  const isOrdered = entry.columns?.includes('Order') ?? false;
  return { widget: 'grid', fields, initialRows: entry.items ?? 0, isOrdered, addText: entry.add_action };
}

/** Values for what a form demands and leaves empty, so that a sample can be saved again as it is. */
export function sampleValues(fields: Field[]): Values {
  return Object.fromEntries(fields.map((field) => [field.key, sampleValue(field)]));
}

function sampleValue(field: Field) {
  if (field.widget === 'grid') return field.required || field.initialRows > 0 ? [sampleValues(field.fields)] : [];
  if (!field.required) return undefined;
  switch (field.widget) {
    case 'text':
      return field.initial || 'filled-in';
    case 'number':
      return field.initial ?? 1;
    case 'choice':
      return field.initial || field.options[0];
    case 'items':
      return [sampleValues(field.fields)];
    case 'nested':
      return sampleValues(field.fields);
    default:
      return undefined;
  }
}
