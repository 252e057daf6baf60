import type { Control, Inspection } from './inspection.js';

/** Controls as YAML: each line is a whole step, and what is not a step is a comment. */

const ID_WORDS = 4;

/** JSON's strings are YAML's too, once what a terminal or an editor would act on is escaped. */
function quoted(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/g, escaped);
}

function wordsOf({ name, role }: Control): string[] {
  const words = name
    .normalize('NFKD')
    .replaceAll('\u0421', 'C')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  const taken = words?.slice(0, ID_WORDS) ?? [];
  // YAML would read these as something other than text.
  const isWord = /^[a-z]/.test(taken[0] ?? '') && !/^(null|true|false)$/.test(taken.join('-'));
  return isWord ? taken : [...role.split(/\W+/), ...taken];
}

function remarksOn(control: Control): string[] {
  const { name, role, selector, context, value, checked, options } = control;
  const isNamed = name === '' || `${selector} ${context}`.includes(name);
  const flags = (['required', 'disabled', 'readOnly', 'expanded', 'selected'] as const).filter((flag) => control[flag]);
  return [
    isNamed ? (name === '' && !selector.includes(role) ? role : '') : `${role} ${quoted(name)}`,
    value ? `holds ${quoted(value)}` : '',
    checked === undefined ? '' : checked === 'mixed' ? checked : checked ? 'checked' : 'unchecked',
    ...flags.map((flag) => flag.replace('readOnly', 'read-only')),
    options ? `options: ${options.map(quoted).join(' ')}` : '',
  ].filter(Boolean);
}

/** A step that needs a value gets a placeholder, so that pasting it asks for one instead of typing nothing. */
export function formatControls(controls: Control[]): string[] {
  const ids = new Set<string>();
  return controls.map((control) => {
    const { action, selector, context } = control;
    const stem = wordsOf(control).join('-');
    let id = stem;
    for (let count = 2; ids.has(id); count++) id = `${stem}-${count}`;
    ids.add(id);
    const fields = [
      `id: ${id}`,
      `action: ${action}`,
      `selector: ${quoted(selector)}`,
      ...(context ? [`context: ${quoted(context)}`] : []),
      ...(/^(fill|select|upload)$/.test(action) ? [`value: "{${id.replaceAll('-', '_')}}"`] : []),
    ];
    const remarks = remarksOn(control).join(', ');
    return `- { ${fields.join(', ')} }${remarks && `  # ${remarks}`}`;
  });
}

export function formatInspection({ url, title, controls, omitted }: Inspection): string[] {
  const lines = formatControls(controls);
  const firstBehind = controls.findIndex(({ behindDialog }) => behindDialog);
  if (firstBehind >= 0) lines.splice(firstBehind, 0, '# Behind the open dialog:');
  if (controls.length === 0) lines.push('# The page shows no controls.');
  if (omitted > 0)
    lines.push(`# ${omitted} more are left out: later rows of tables, or over the limit of size or time.`);
  return [`# ${title ? `${quoted(title)} at ` : ''}${url}`, ...lines];
}
