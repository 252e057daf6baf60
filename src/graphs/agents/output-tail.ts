import type { Stream } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';

const KEPT_CHARACTERS = 2000;

/** The end of what a process wrote to standard error, which is where it says why it failed. */
export class OutputTail {
  #text = '';

  follow(stream: Stream | null): void {
    stream?.on('data', (chunk) => {
      this.#text = (this.#text + chunk).slice(-2 * KEPT_CHARACTERS);
    });
  }

  toString(): string {
    const lines = stripVTControlCharacters(this.#text).split('\n');
    const text = lines.filter((line) => line.trim() !== '' && !/^\s+at |^Node\.js v/.test(line)).join('\n');
    // Only whole words, because half a secret could no longer be masked.
    return text.length > KEPT_CHARACTERS ? text.slice(-KEPT_CHARACTERS).replace(/^\S*/, '…') : text;
  }
}
