import { patternsFor } from './secret-patterns.js';

export const MASK = '***';

/** Status fields are never masked: with the password "pass", a result must still say `status: pass`. */
const VERDICT =
  /^(status:(pass|checked|fail|skipped|error|lost|verified|failed|unchecked)|sideEffects:(none|possible)|proof:(confirmed|accepted|none)|verdict:(accepted|refused|unanswered|opaque))$/;

/** Knows a run's secret values, and removes them from whatever is about to be shown or stored. */
export class Secrets {
  /** Patterns are made on first use, since most plans of a suite never mask anything. */
  readonly #patterns = new Map<string, RegExp[] | undefined>();

  add(value: string): void {
    if (value !== '' && !this.#patterns.has(value)) this.#patterns.set(value, undefined);
  }

  get values(): string[] {
    return [...this.#patterns.keys()];
  }

  /** Also masks a value that is URL-, JSON-, HTML-, CSS-, base64- or hex-encoded, folded or in another letter case. */
  mask(text: string): string {
    // Every match is found in the original text, so that masking one secret cannot break up another that overlaps it.
    const spans = this.values.flatMap((value) => this.#spansOf(value, text)).sort(([a], [b]) => a - b);
    let masked = '';
    let end = -1;
    for (const [from, to] of spans) {
      if (from > end) masked += text.slice(Math.max(end, 0), from) + MASK;
      end = Math.max(end, to);
    }
    return masked + text.slice(Math.max(end, 0));
  }

  /** A copy of plain data with every string in it masked. */
  maskDeep<T>(data: T): T {
    const json = JSON.stringify(data, (key, value) =>
      typeof value === 'string' && !VERDICT.test(`${key}:${value}`) ? this.mask(value) : value,
    );
    return json === undefined ? data : JSON.parse(json);
  }

  #spansOf(value: string, text: string): [from: number, to: number][] {
    const patterns = this.#patterns.get(value) ?? patternsFor(value);
    this.#patterns.set(value, patterns);
    const spans: [number, number][] = [];
    for (const pattern of patterns) {
      for (let match = pattern.exec(text); match; match = pattern.exec(text))
        spans.push([match.index, pattern.lastIndex]);
    }
    return spans;
  }
}

const SECRET_WORD = /passw(or)?d|passphrase|secret(?!ar)|token(?!i[sz])|(api|access|private|secret)[-_ ]?key/.source;
const HAS_SECRET_WORD = new RegExp(`${SECRET_WORD}|kube[-_ ]?config`, 'i');
const ENDS_IN_SECRET_WORD = new RegExp(`(${SECRET_WORD})$`, 'i');
const PAGING_TOKEN = /(page|next|continuation)[-_]?token$/i;
const SECRET_VARIABLE = /(^|_)(key|pass|pat|credentials?)$|^ANTHROPIC_CUSTOM_HEADERS$/i;

/**
 * Whether a name says that its value is secret. The word may be in any style (`api_key`, `apiKey`, `API-KEY`) and
 * anywhere in the name, because masking too much does less harm than masking too little.
 */
export function isSecretName(name: string): boolean {
  return HAS_SECRET_WORD.test(name.replace(/([a-z0-9])([A-Z])/g, '$1_$2'));
}

/** For a field's label, which goes by its last words: "Client Secret" holds a secret, and "Secret Name" does not. */
export function isSecretLabel(label: string): boolean {
  const words = (label.split(' > ').at(-1) ?? '').replace(/\(.*\)|#\d+$/g, '').trim();
  return endsInSecretWord(words) || /\b(pin|passcode|kube[-_ ]?config|password (again|confirmation))$/i.test(words);
}

/** As `isSecretName`, for an environment variable. There `STRIPE_KEY` is a secret, though a field called `key` is not. */
export function isSecretVariable(name: string): boolean {
  return isSecretName(name) || SECRET_VARIABLE.test(name);
}

/**
 * The narrow form of `isSecretName`, for numbers and for what nodes produce, where a wrong guess would hide a result.
 * It is true of `accessToken`, but not of `max_tokens`, `secretName` or `nextPageToken`.
 */
export function endsInSecretWord(name: string): boolean {
  return ENDS_IN_SECRET_WORD.test(name) && !PAGING_TOKEN.test(name);
}
