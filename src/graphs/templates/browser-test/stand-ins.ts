import { escapePlaceholders } from '../../../selectors/template.js';

const STAND_IN = /73\d{3}1937/g;

/**
 * Steps are bound here, long before the secrets and the extracted values of a replay are known. Each of those is bound
 * to a number, which fits any type and which no encoding changes, and becomes a placeholder again afterwards.
 */
export class StandIns {
  readonly values: Record<string, string> = {};

  add(name: string): void {
    this.values[name] ??= `73${String(Object.keys(this.values).length).padStart(3, '0')}1937`;
  }

  /** The stand-ins that a text has in it. */
  foundIn(text: string): string[] {
    return Object.values(this.values).filter((standIn) => text.includes(standIn));
  }

  /** A text in pieces: plain text, and the name of each value that has a stand-in there. */
  split(text: string): (string | { name: string })[] {
    const pieces = text.split(new RegExp(`(${STAND_IN.source})`)).filter(Boolean);
    return pieces.map((piece) => {
      const name = Object.keys(this.values).find((key) => this.values[key] === piece);
      return name === undefined ? piece : { name };
    });
  }

  templateOf(text: string): string {
    return escapePlaceholders(text).replace(STAND_IN, (found) => {
      const name = Object.keys(this.values).find((key) => this.values[key] === found);
      return name === undefined ? found : `{${name}}`;
    });
  }
}
