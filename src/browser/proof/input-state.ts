/**
 * How far the page has been followed since the last input.
 *
 * - `sent`: the input has gone out, and the page may still be working on it.
 * - `settled`: that work is over, but the page has not been looked at since.
 * - `checked`: it showed no error. This is also the state before any input.
 */
export type InputStage = 'sent' | 'settled' | 'checked';

export class InputState {
  #stage: InputStage = 'checked';
  #hasPageChanged = false;

  get stage(): InputStage {
    return this.#stage;
  }

  /** Whether the page may show an error that nobody has looked for. */
  get needsCheck(): boolean {
    return this.#hasPageChanged || this.#stage === 'settled';
  }

  sent(): void {
    this.#stage = 'sent';
  }

  settled(): void {
    if (this.#stage === 'sent') this.#stage = 'settled';
  }

  /** It changed while no wait was looking: it navigated, got an answer, or time passed. */
  pageChanged(): void {
    this.#hasPageChanged = true;
  }

  /** A look at a page that is still working proves nothing of how the work ends, so `sent` stays. */
  checked(): void {
    this.#hasPageChanged = false;
    if (this.#stage === 'settled') this.#stage = 'checked';
  }
}
