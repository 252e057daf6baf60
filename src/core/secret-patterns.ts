/** A long secret is looked for piece by piece, which keeps each pattern small and also finds it where it is cut off. */
const PIECE_LENGTH = 48;
/** A shorter value is a part of too many words to be masked inside them. */
const MIN_EMBEDDED_LENGTH = 3;
/** A shorter run of base64 or hex digits turns up by chance. */
const MIN_ENCODED_LENGTH = 6;

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
const SPACE = String.raw`(?:\s|\+|%(?:25)?(?:20|0a|0d|09|c2%a0)|\\{1,4}(?:[nrt]|u00(?:0[9ad]|[2a]0)|(?:20|a|d|9) )|&nbsp;|&#(?:32|10|13|9|160|xa|xd|x9|x20);)`;

/** Patterns that between them find a value however it was escaped, encoded, folded or re-cased. */
export function patternsFor(value: string): RegExp[] {
  const core = value.trim() || value;
  if (core.length < MIN_EMBEDDED_LENGTH) {
    return [new RegExp(`(?<![\\p{L}\\p{N}])(?:${spellings(core)})(?![\\p{L}\\p{N}])`, 'giu')];
  }
  const forms = [
    core.normalize('NFC'),
    core.normalize('NFD'),
    core.normalize('NFKC'),
    core.toUpperCase(),
    core.toLowerCase(),
  ];
  // Patterns ignore case, but outside ASCII the two cases of a letter are escaped differently.
  const texts = new Set([core, ...forms].map((form) => form.replace(/[A-Z]/g, (letter) => letter.toLowerCase())));
  const encoded = new Set([value, core].flatMap(bytesOf).flatMap(encodings));
  return [
    ...[...texts].flatMap(piecesOf).map((piece) => new RegExp(spellings(piece), 'gi')),
    ...[...encoded].flatMap(piecesOf).map((piece) => new RegExp(spellingsOfDigits(piece), 'gi')),
  ];
}

function piecesOf(text: string): string[] {
  const characters = [...text.replace(/\s*\n\s*/g, '\n').replace(/[^\S\n]+/g, ' ')];
  const lastStart = Math.max(0, characters.length - PIECE_LENGTH);
  return Array.from({ length: Math.ceil(characters.length / PIECE_LENGTH) }, (_, index) => {
    const start = Math.min(index * PIECE_LENGTH, lastStart);
    return characters.slice(start, start + PIECE_LENGTH).join('');
  });
}

/** Each character in any spelling, since an encoder may escape some and leave others. */
function spellings(text: string): string {
  return text.replace(/\\+|./gsu, (unit) => {
    // A one-line input drops the line breaks of what is typed into it.
    if (/\s/.test(unit)) return unit === '\n' && text.trim() ? `${SPACE}*` : `${SPACE}+`;
    return unit.startsWith('\\') ? String.raw`(?:\\u005c|\\|%(?:25)?5c|&#92;|&#x5c;)+` : spellingsOfCharacter(unit);
  });
}

function spellingsOfCharacter(character: string): string {
  if (/[a-z0-9]/i.test(character)) return character;
  const point = character.codePointAt(0) ?? 0;
  const hex = point.toString(16);
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  const plain = units.map((unit) => `\\u${unit}`).join('');
  const entity = `&(?:amp;)?(?:#0*${point}|#x0*${hex}${character in ENTITIES ? `|${ENTITIES[character]}` : ''});`;
  const percent = Buffer.from(character).toString('hex').replace(/../g, '%(?:25)?$&');
  const json = units.map((unit) => `\\\\{1,2}u${unit}`).join('');
  // The last three for a quote are how YAML, a shell and XPath's concat() write one.
  const quote = character === "'" ? String.raw`|''|'\\''|', \\?"'\\?", '` : '';
  return `(?:${entity}|${percent}|${json}|\\\\{1,2}${hex} |(?:\\\\{0,7}|%5c)(?:${plain}|${entity}|${percent})${quote})`;
}

function spellingsOfDigits(digits: string): string {
  return digits.replace(/[+/=]/g, (sign) => ({ '+': '(?:[+-]|%2b)', '/': '(?:[/_]|%2f)' })[sign] ?? '(?:=|%3d)?');
}

/** In UTF-8, and in Latin-1 where that differs and can hold it, since a page's `btoa` encodes so. */
function bytesOf(value: string): Buffer[] {
  const latin1 = Buffer.from(value, 'latin1');
  return [Buffer.from(value), ...(/[\x80-\xff]/.test(value) && latin1.toString('latin1') === value ? [latin1] : [])];
}

/** Hex, and base64 at each of the three offsets at which a value can lie in a longer text, as in `user:password`. */
function encodings(bytes: Buffer): string[] {
  const shifted = [0, 1, 2].map((offset) => {
    const digits = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64');
    return digits.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  });
  return [bytes.toString('hex'), bytes.toString('base64'), ...shifted].filter(
    (digits) => digits.length >= MIN_ENCODED_LENGTH,
  );
}
