import type { PlaywrightView } from '../../../browser/capture/inspection.js';
import { FIRST, type Locator, translate, VISIBLE } from '../../../injected/bundles/inspect/locator.js';
import type { ChoiceInput, LocatedElement } from '../../../injected/bundles/protocol.js';
import type { Target } from '../../../workflow/bound-step.js';
import { addressOf, isInput, type Sighting, textsOf, type Use } from './sightings.js';
import type { StandIns } from './stand-ins.js';

export interface Placed {
  locator: Locator;
  /** Absent where the element was never seen. */
  kind?: LocatedElement['kind'];
  inputs?: ChoiceInput[];
  view?: PlaywrightView;
  writes: Sighting['writes'];
}

/** Gives each step of a replay the locator that was noted when it ran. Steps must ask in their order. */
export class SpecLocators {
  readonly #waiting: Sighting[];
  /** The last locator for each address. */
  readonly #earlier = new Map<string, Pick<Placed, 'locator' | 'kind'>>();

  constructor(
    sightings: Sighting[],
    private readonly standIns: StandIns,
    private readonly warn: (message: string) => void,
  ) {
    this.#waiting = [...sightings];
  }

  take(use: Use, target?: Target): Sighting | undefined {
    const pieces = this.standIns.split(addressOf(target));
    const source = pieces.map((piece) => (typeof piece === 'string' ? piece.replace(/\W/g, '\\$&') : '.*'));
    const address = new RegExp(`^${source.join('')}$`, 's');
    const place = this.#waiting.findIndex((each) => each.use === use && address.test(each.address));
    if (place < 0) return undefined;
    if (isInput(use)) return this.#waiting.splice(0, place + 1).at(-1);
    // A check that was added for an assertion never ran, and must not take what was seen after a later input.
    return this.#waiting.slice(0, place).some((each) => isInput(each.use))
      ? undefined
      : this.#waiting.splice(place, 1)[0];
  }

  /** `unseen` is for an element that the page did not show, in place of the selector's translation. */
  place(use: Use, target: Target, { choice, unseen }: { choice?: string; unseen?: Locator } = {}): Placed {
    const sighting = this.take(use, target);
    const { view, writes = [] } = sighting ?? {};
    const address = addressOf(target);
    const shown = this.standIns.templateOf(address);
    const texts = textsOf(target, choice);
    const inputs = this.#withStandIns(view?.inputs, sighting, texts, choice ?? '')?.map((input) =>
      'locator' in input ? { ...input, locator: [...(view?.frame ?? []), ...input.locator] } : input,
    );
    const own = this.#withStandIns(view?.element?.locator, sighting, texts, address);
    const seen = own && { locator: [...(view?.frame ?? []), ...own], kind: view?.element?.kind };
    const earlier = this.#earlier.get(address);
    const rest = { inputs, view, writes };

    if (use === 'gone') {
      // A locator that once found the element is known to be able to fail, unless it depends on what is open now.
      const isLasting = earlier?.locator.every((link) => link.by !== 'nth' || link === earlier.locator.at(-1));
      const known = isLasting ? earlier?.locator.filter(({ by }) => by !== 'nth' && by !== 'visible') : undefined;
      const isPlain = known && !known.some((link) => link.by === 'role' && link.role.endsWith('dialog'));
      const locator = (isPlain && known) || seen?.locator || translate(target, { texts: 'contained' });
      return { ...rest, locator: [...locator, VISIBLE] };
    }
    if (seen) {
      if (view?.element?.byPosition) this.warn(`The Playwright test finds ${shown} only by its position among others.`);
      this.#earlier.set(address, seen);
      return { ...rest, ...seen };
    }
    if (unseen) return { ...rest, locator: [...(view?.frame ?? []), ...unseen] };
    if (earlier && use === 'see') return { ...rest, ...earlier };
    this.warn(
      `The Playwright test's locator for ${shown} is translated from the selector, and was not tried on the page.`,
    );
    const translated = translate(target, { texts: isInput(use) ? 'whole' : 'contained' });
    const ending = use === 'upload' ? [] : use === 'see' ? [VISIBLE, FIRST] : [VISIBLE];
    return { ...rest, locator: [...(view?.frame ?? []), ...translated, ...ending] };
  }

  /** Puts stand-ins where the run's own values are. Undefined if one that `wanted` has finds no place. */
  #withStandIns<T>(data: T, sighting: Sighting | undefined, texts: string[], wanted: string): T | undefined {
    if (data === undefined) return undefined;
    const swaps = texts.flatMap((text, at) => {
      const was = sighting?.texts[at];
      return was && this.standIns.foundIn(text).length > 0 ? [{ was, text }] : [];
    });
    const json = JSON.stringify(data, (key, value) =>
      typeof value === 'string' && (key === 'text' || key === 'label')
        ? swaps.reduce((swapped, { was, text }) => swapped.replaceAll(was, () => text), value)
        : value,
    );
    return this.standIns.foundIn(wanted).every((standIn) => json.includes(standIn)) ? JSON.parse(json) : undefined;
  }
}
