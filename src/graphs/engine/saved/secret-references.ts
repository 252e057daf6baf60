import { InputError } from '../../../core/errors.js';
import { isSecretName, type Secrets } from '../../../core/secrets.js';
import { type KeptFields, keptOf } from '../result-fields.js';
import { forEachLeaf } from '../run-secrets.js';
import { type StateValues, WorkflowState } from '../state.js';
import { type Encoded, tagOf } from './encoding.js';

/** Replaces secrets with `{"$secret": [where…]}`: a path in the input, config or context, or a variable as `$NAME`. */
export class SecretRedactor {
  readonly #sources = new Map<string, string[]>();

  constructor(
    private readonly secrets: Secrets,
    /** The input with the config and context, as a resumed run will be given them again. */
    private readonly given: StateValues,
  ) {}

  /** Whether secrets were added since the last call. */
  learn(): boolean {
    const fresh = this.secrets.values.filter((value) => !this.#sources.has(value));
    if (fresh.length === 0) return false;
    const found = new Map(fresh.map((value): [string, string[]] => [value, []]));
    const note = (value: string | number, path: readonly string[]) =>
      found.get(String(value))?.push(path.join('.').replace(/^input\./, ''));
    forEachLeaf(this.given, note, true);
    for (const [name, value = ''] of Object.entries(process.env)) found.get(value)?.push(`$${name}`);
    for (const [value, sources] of found) this.#sources.set(value, [...new Set(sources)]);
    return true;
  }

  reveals(text: string): boolean {
    return this.#sources.size > 0 && this.secrets.mask(text) !== text;
  }

  redact(value: Encoded, path: string, kept?: KeptFields | true): Encoded {
    if (typeof value === 'string') return kept === true ? value : this.#redactText(value, path);
    const fields = kept === true ? undefined : kept;
    if (typeof value === 'number' && this.#sources.has(String(value))) {
      return { $number: this.#redactText(String(value), path) };
    }
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => this.redact(item, `${path}.${index}`, fields));
    const tag = tagOf(value);
    if (tag === '$secret') return value;
    if (tag !== undefined) return { [tag]: this.redact(value[tag] ?? null, path) };
    const entries = Object.entries(value).map(([key, item]): [Encoded, Encoded] => [
      this.reveals(key) ? this.#withReferences(key) : key,
      this.redact(item, `${path}.${this.secrets.mask(key)}`, keptOf(value, key, fields)),
    ]);
    return entries.every(([key]) => typeof key === 'string') ? Object.fromEntries(entries) : { $entries: entries };
  }

  #redactText(text: string, path: string): Encoded {
    if (!this.reveals(text)) return text;
    const redacted = this.#withReferences(text);
    const rest = redacted === text ? [text] : ((redacted as { $text?: Encoded[] }).$text ?? []);
    // Masking what is left would resume the run with another value, so the whole text has to be given again.
    const isStillRevealing = rest.some((part) => typeof part === 'string' && this.reveals(part));
    return isStillRevealing ? { $secret: [path.replace(/^input\./, '')] } : redacted;
  }

  #withReferences(text: string): Encoded {
    let parts: Encoded[] = [text];
    for (const [value, sources] of [...this.#sources].sort(([a], [b]) => b.length - a.length)) {
      if (sources.length === 0) continue;
      const split = (part: string) =>
        part
          .split(value)
          .flatMap((piece) => [{ $secret: sources }, piece])
          .slice(1);
      parts = parts.flatMap((part): Encoded[] => (typeof part === 'string' ? split(part) : [part]));
    }
    parts = parts.filter((part) => part !== '');
    return parts.length === 1 ? (parts[0] ?? '') : { $text: parts };
  }
}

/** Takes each referenced secret again from the input or the environment. */
export class SecretFinder {
  readonly #given: WorkflowState;
  readonly #missing = new Set<string>();

  constructor(
    given: StateValues,
    private readonly secrets: Secrets,
  ) {
    this.#given = new WorkflowState({ ...given, ...given.input });
  }

  find(sources: string[]): string {
    const places = [...sources, ...sources.map(otherWayToGive)];
    const values = places.map((place) =>
      place.startsWith('$') ? process.env[place.slice(1)] : this.#given.get(place),
    );
    const value = values.find((found) => (typeof found === 'string' && found !== '') || typeof found === 'number');
    if (value === undefined) this.#missing.add(describeSources(sources));
    else this.secrets.add(String(value));
    return String(value);
  }

  throwIfMissing(): void {
    if (this.#missing.size === 0) return;
    const list = [...this.#missing].join('; ');
    throw new InputError('secret_missing', `Secrets are not saved with a run. To go on, give these again: ${list}.`);
  }
}

/** Maps `db.password` to `$DB_PASSWORD`, and a variable to an input. Only secret names: `pwd` is not `$PWD`. */
function otherWayToGive(source: string): string {
  if (!isSecretName(source)) return source;
  return source.startsWith('$') ? source.slice(1) : `$${source.replace(/\W/g, '_').toUpperCase()}`;
}

function describeSources(sources: string[]): string {
  const ways = sources.map((source) =>
    source.startsWith('$') ? `the variable ${source.slice(1)}` : `"${source}" (--input ${source}=…)`,
  );
  return ways.join(' or ');
}
