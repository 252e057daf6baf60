import { MASK } from './secret-names.js';
import { patternsFor } from './secret-patterns.js';

export { endsInSecretWord, isSecretLabel, isSecretName, isSecretVariable, MASK } from './secret-names.js';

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
    let masked = '';
    let end = -1;
    for (const [from, to] of this.spansIn(text)) {
      if (from > end) masked += text.slice(Math.max(end, 0), from) + MASK;
      end = Math.max(end, to);
    }
    return masked + text.slice(Math.max(end, 0));
  }

  /** Where the secrets are, in order. All are found in the original text, so masking one cannot break up another. */
  spansIn(text: string): [from: number, to: number][] {
    return this.values.flatMap((value) => this.#spansOf(value, text)).sort(([a], [b]) => a - b);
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
