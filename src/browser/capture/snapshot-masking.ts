import { endsInSecretWord, MASK, type Secrets } from '../../core/secrets.js';
import {
  elementsOf,
  type SnapshotDocument,
  type SnapshotNode,
  STATE_ATTRIBUTE,
} from '../../injected/bundles/snapshot/tree.js';

/** The names under which pages keep tokens that the run knows nothing of. */
const TOKEN_NAME = /[cx]srf|jwt|session[-_]?id|signature|authorization|credential/i;
const QUERY_FIELD = /([?&#;])([\w.-]+)=[^&#\s"')]+/g;
const JSON_FIELD = /"([\w.-]+)"\s*:\s*"(?:[^"\\]|\\.)+"/g;
const URL_PASSWORD = /(\/\/[^\s/:@]+:)[^\s/@]+@/g;

const isTokenName = (name: string): boolean => endsInSecretWord(name) || TOKEN_NAME.test(name);

/** Masks the tree before it becomes a file, so that no escaping of ours can hide a secret from the patterns. */
export function maskDocument(document: SnapshotDocument, secrets: Secrets): void {
  const mask = (text: string): string => withoutTokens(secrets.mask(text));
  document.sheets = document.sheets.map((css) => secrets.mask(css).replace(/url\((?!"?data:)[^)]*\)/g, withoutTokens));
  maskText(document, secrets);
  for (const element of elementsOf([document.root])) {
    const attributes = Object.entries(element.attributes).flatMap(([name, value]) => {
      // These words are not the page's choice. With the password "password", its field must still be one.
      if (name === STATE_ATTRIBUTE || (name === 'type' && value === 'password')) return [[name, value]];
      if (secrets.mask(name) !== name) return [];
      return [[name, value !== '' && isTokenName(name) ? MASK : mask(value)]];
    });
    element.attributes = Object.fromEntries(attributes);
    element.value &&= mask(element.value);
    if (element.frame) maskDocument(element.frame, secrets);
  }
}

function withoutTokens(text: string): string {
  return text
    .replace(QUERY_FIELD, (field, sign, name) => (isTokenName(name) ? `${sign}${name}=${MASK}` : field))
    .replace(JSON_FIELD, (field, name) => (isTokenName(name) ? `"${name}":"${MASK}"` : field))
    .replace(URL_PASSWORD, `$1${MASK}@`);
}

interface TextPlace {
  siblings: SnapshotNode[];
  index: number;
  text: string;
}

function textsIn(siblings: SnapshotNode[], places: TextPlace[] = []): TextPlace[] {
  siblings.forEach((node, index) => {
    if (typeof node === 'string') places.push({ siblings, index, text: node });
    else for (const inner of [node.shadow?.children ?? [], node.children]) textsIn(inner, places);
  });
  return places;
}

/** A secret may be spread over several elements, so it is looked for in all the text together, and in each piece. */
function maskText({ root }: SnapshotDocument, secrets: Secrets): void {
  if (secrets.values.length === 0) return;
  const places = textsIn([root]);
  // Indented markup has blank text between the pieces.
  for (const pieces of [places, places.filter(({ text }) => text.trim())]) {
    const whole = pieces.map(({ text }) => text).join('');
    const isSecret = new Uint8Array(whole.length);
    for (const [from, to] of secrets.spansIn(whole)) isSecret.fill(1, from, to);
    let start = 0;
    for (const piece of pieces) {
      const marks = isSecret.subarray(start, start + piece.text.length);
      start += marks.length;
      if (marks.includes(1))
        piece.text = piece.text.replace(/./gs, (unit, at) => (marks[at] ? (marks[at - 1] ? '' : MASK) : unit));
    }
  }
  for (const { siblings, index, text } of places) siblings[index] = secrets.mask(text);
}
