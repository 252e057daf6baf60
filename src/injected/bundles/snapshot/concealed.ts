import { endsInSecretWord, isSecretLabel } from '../../../core/secret-names.js';
import { engine } from '../engine.js';
import { SecretPlaces } from '../masks/secret-places.js';
import type { MaskOrder } from '../protocol.js';

const PASSWORDS = '[type="password" i], [autocomplete*="password"], [autocomplete="one-time-code"]';
const WITHOUT_TEXT = /^(checkbox|radio|button|submit|reset|image|file)$/;
/** A shorter value, such as `1` or a row of dots, stands for a secret more often than it is one. */
const SHORTEST_SECRET = 6;

function hasTokenName(element: Element): boolean {
  const names = ['name', 'id', 'property'].map((name) => element.getAttribute(name) ?? '');
  return names.some((name) => endsInSecretWord(name) || /[cx]srf(?![-_]?(param|header))|nonce/i.test(name));
}

function holdsSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.value + field.defaultValue === '' || WITHOUT_TEXT.test(field.type)) return false;
  if (field.matches(PASSWORDS) || hasTokenName(field)) return true;
  const security = getComputedStyle(field).getPropertyValue('-webkit-text-security');
  return (
    /disc|circle|square/.test(security) ||
    engine.namesOf(field, [...(field.labels ?? [])])[0]?.some(isSecretLabel) === true
  );
}

/** The elements whose content no snapshot keeps, and the secrets in them that the run may not know of. */
export function findConcealed(order: MaskOrder): { elements: Set<Element>; secrets: string[] } {
  const places = new SecretPlaces(order);
  const fields = engine.queryAll('input, textarea') as (HTMLInputElement | HTMLTextAreaElement)[];
  const secretFields = fields.filter(holdsSecret);
  const targets = places.targets();
  const secrets = [
    ...secretFields.map(({ value }) => value),
    ...targets.map((target) => engine.fieldValue(target) ?? engine.shownText(target)),
    ...engine.queryAll('meta[content]').flatMap((meta) => (hasTokenName(meta) && meta.getAttribute('content')) || []),
  ];
  return {
    elements: new Set([
      ...secretFields,
      ...targets,
      ...fields.filter(({ type }) => type === 'hidden'),
      // A dropdown's other options are no secret, and its text is masked as any text is.
      ...places.inFields().filter((field) => !(field instanceof HTMLSelectElement)),
    ]),
    secrets: secrets.filter((value) => value.trim().length >= SHORTEST_SECRET && /[\p{L}\p{N}]/u.test(value)),
  };
}
