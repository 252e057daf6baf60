import { fold } from '../../../selectors/text-match.js';
import { closest, isWithin, referencedBy } from '../../dom/tree.js';
import { engine } from '../engine.js';

/** What a custom dropdown holds, worked out from the options that were picked and from what it then shows. */

/** Such as "+2", which stands for chips that do not fit. */
const COUNTER = /^\+\s*\d/;

const unique = (texts: string[]): string[] => [...new Set(texts)];

/** An option may have a description under its name. */
export function textOfOption(option: Element): string {
  const whole = fold(engine.shownText(option));
  const lead = engine.leadOf(option);
  const name = lead ? fold(engine.shownText(lead)) : '';
  const isOwnLine = lead && lead.getBoundingClientRect().height < 0.55 * option.getBoundingClientRect().height;
  const isShared = (): boolean =>
    engine
      .shownOptions()
      .some((other) => other !== option && fold(engine.shownText(engine.leadOf(other) ?? other)) === name);
  if (name && name !== whole && isOwnLine && !isShared()) return name;
  return (!engine.isRendered(option) && option.ariaLabel) || whole || fold(option.textContent ?? '');
}

/** The option that Enter would choose. */
export function activeOption(focused: Element): Element | undefined {
  const [active] = referencedBy(focused, 'aria-activedescendant');
  return active ?? closest(focused, engine.OPTIONS);
}

export class Choices {
  /** Every option that the list has shown. */
  readonly offered = new Set<string>();
  values: string[] = [];
  isMultiple = false;
  #picked: { text: string; before: string[] } | undefined;

  constructor(private readonly control: Element) {}

  get hasPicked(): boolean {
    return this.#picked !== undefined;
  }

  noteOffered(): void {
    for (const option of engine.shownOptions()) this.offered.add(fold(engine.shownText(option)));
  }

  noteActive(focused: Element): void {
    const option = activeOption(focused);
    if (option) this.offered.add(textOfOption(option));
  }

  /** The choices that its box shows. Commas part them only where every piece is an option. */
  shown(): string[] {
    const drawn = engine.drawnChoices(this.control).map((chip) => fold(engine.shownText(chip)).replace(/\s*,$/, ''));
    const items = drawn.length > 0 ? drawn : (engine.shownValue(this.control)?.items ?? []).map(fold);
    return items.flatMap((item) => {
      const pieces = item.split(/\s*,\s*/);
      return !this.offered.has(item) && pieces.every((piece) => this.offered.has(piece)) ? pieces : [item];
    });
  }

  /** Call it before the page reacts to the pick. */
  pick(option: Element): void {
    this.noteOffered();
    const text = textOfOption(option);
    const listed = this.shown().filter((item) => this.offered.has(item));
    const ticked = engine
      .shownOptions()
      .filter((other) => engine.isTicked(other, () => listed.includes(textOfOption(other))))
      .map(textOfOption);
    const before = unique([...(this.isMultiple ? this.values : []), ...listed, ...ticked]);
    this.isMultiple ||=
      closest(option, '[aria-multiselectable="true"], [role="menuitemcheckbox"]') !== undefined ||
      engine.queryAll('[type="checkbox"], [role="checkbox"]', option).length > 0;
    this.#picked = { text, before };
    this.offered.add(text);
    this.values = this.isMultiple ? toggled(before, text) : [text];
  }

  /** Corrects the last pick by what the box now shows. Many lists do not say that they take several choices. */
  review(): void {
    if (!this.#picked) return;
    const { text, before } = this.#picked;
    const shown = this.shown();
    const kept = before.filter((item) => item !== text && shown.includes(item));
    const chips = this.#chipsLike(text);
    const hasToggled = shown.includes(text) !== before.includes(text);
    if (!this.isMultiple && hasToggled && (kept.length > 0 || chips.length > 1)) {
      this.isMultiple = true;
      this.values = toggled(before, text);
    }
    // A list may leave out what is chosen already. Then only the chips tell of it.
    if (this.isMultiple && hasToggled) this.values = unique([...chips.filter((chip) => chip !== text), ...this.values]);
  }

  /** For a chip that was taken out with its button or with Backspace. */
  remove(gone: string[], left: string[]): void {
    this.#picked = undefined;
    this.values = unique([...(this.isMultiple ? this.values : []), ...left]).filter((item) => !gone.includes(item));
    this.isMultiple = true;
  }

  /** The texts that are drawn in the same way as this one. */
  #chipsLike(text: string): string[] {
    const drawn = engine.drawnChoices(this.control);
    const textOf = (chip: Element): string => fold(engine.shownText(chip));
    const model = drawn.find((chip) => textOf(chip) === text);
    const isAlike = (chip: Element): boolean =>
      chip.localName === model?.localName &&
      chip.className === model.className &&
      chip.parentElement?.className === model.parentElement?.className &&
      (chip.className !== '' || chip.parentElement !== model.parentElement || chip === model);
    return drawn
      .filter(isAlike)
      .map(textOf)
      .filter((chip) => !COUNTER.test(chip));
  }
}

function toggled(values: string[], text: string): string[] {
  return values.includes(text) ? values.filter((value) => value !== text) : [...values, text];
}

/** The option of the open dropdown that lies at this element. */
export function optionAt(element: Element): Element | undefined {
  const options = engine.shownOptions();
  const [only, second] = options.filter((option) => isWithin(option, element));
  return options.find((option) => isWithin(element, option)) ?? (second ? undefined : only);
}
