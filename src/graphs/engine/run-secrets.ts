import { endsInSecretWord, isSecretName, isSecretVariable, type Secrets } from '../../core/secrets.js';

/** A value such as that of `USE_TOKEN=1` is a switch, and masking it would garble everything else. */
const MIN_GUESSED_LENGTH = 8;

/** Adds each text that lies under a key with a secret's name. */
export function addSecretFields(data: unknown, secrets: Secrets): void {
  // Records repeat their keys, and a large input has many records.
  const verdicts = new Map<string, boolean>();
  const isSecret = (key: string) => verdicts.get(key) ?? verdicts.set(key, isSecretName(key)).get(key);
  forEachLeaf(data, (value, path) => {
    const holdsSecret = typeof value === 'string' ? path.some(isSecret) : endsInSecretWord(path.at(-1) ?? '');
    if (holdsSecret) secrets.add(String(value));
  });
}

export function addSecretVariables(env: NodeJS.ProcessEnv, secrets: Secrets): void {
  for (const [name, value = ''] of Object.entries(env)) {
    if (value.length >= MIN_GUESSED_LENGTH && isSecretVariable(name)) secrets.add(value);
  }
}

/** Finds the secrets that nodes put in the state, such as a login's token. */
export class StateSecretScanner {
  /** A value that is handed on from node to node is searched once. */
  readonly #searched = new WeakSet<object>();

  constructor(private readonly secrets: Secrets) {}

  search(key: string, value: unknown): void {
    const holders: object[] = [{ [key]: value }];
    for (const holder of holders) {
      for (const name of Object.keys(holder)) {
        const item: unknown = Reflect.get(holder, name);
        if (typeof item === 'string') {
          if (item.length >= MIN_GUESSED_LENGTH && endsInSecretWord(name)) this.secrets.add(item);
        } else if (
          typeof item === 'object' &&
          item !== null &&
          !ArrayBuffer.isView(item) &&
          !this.#searched.has(item)
        ) {
          this.#searched.add(item);
          holders.push(item);
        }
      }
    }
  }
}

/** Visits each text and number in plain data. A list's items have the empty key, unless `withIndexes`. */
export function forEachLeaf(
  data: unknown,
  visit: (value: string | number, path: readonly string[]) => void,
  withIndexes = false,
): void {
  const seen = new Set<object>();
  const path: string[] = [];
  const walk = (value: unknown): void => {
    if (typeof value === 'string' || typeof value === 'number') visit(value, path);
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || seen.has(value)) return;
    seen.add(value);
    const isAnonymous = Array.isArray(value) && !withIndexes;
    for (const key of Object.keys(value)) {
      path.push(isAnonymous ? '' : key);
      walk((value as Record<string, unknown>)[key]);
      path.pop();
    }
    seen.delete(value);
  };
  walk(data);
}
