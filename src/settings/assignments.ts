import { InputError } from '../core/errors.js';

/** Reads `name=value` texts. A name that is repeated gives a list. */
export function parseAssignments(texts: readonly string[], source: string): Record<string, string | string[]> {
  const values = new Map<string, string | string[]>();
  for (const [index, text] of texts.entries()) {
    const equals = text.indexOf('=');
    const name = text.slice(0, Math.max(equals, 0)).trim();
    if (name === '') {
      // Only what looks like a name is quoted: anything else may be a secret that lost its name.
      const which = /^[a-z_]+$/.test(text) ? `"${text}"` : `number ${index + 1}`;
      throw new InputError('invalid_param', `${source} ${which} is not of the form name=value.`);
    }
    const earlier = values.get(name);
    const value = text.slice(equals + 1);
    values.set(name, earlier === undefined ? value : [earlier, value].flat());
  }
  return Object.fromEntries(values);
}
