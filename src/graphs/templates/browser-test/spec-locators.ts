import type { PlaywrightView } from '../../../browser/capture/inspection.js';
import { either, FIRST, type Locator, translate, VISIBLE } from '../../../injected/bundles/inspect/locator.js';
import type { ChoiceInput, LocatedElement } from '../../../injected/bundles/protocol.js';
import type { Target } from '../../../workflow/bound-step.js';
import { addressOf, isInput, type Sighting, textsOf, type Use } from '../../skills/sightings.js';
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

  /** What the next input did, if it went to this target. */
  nextUseOf(target: Target): Use | undefined {
    const next = this.#waiting.find(({ use }) => isInput(use));
    return next?.address === addressOf(target) ? next.use : undefined;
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
      const locator = absenceOf(target, seen?.locator, earlier?.locator);
      if (!earlier) this.#earlier.set(address, { locator });
      return { ...rest, locator };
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

/** What must find nothing. An absent element cannot be looked at, so an earlier sight of it is the best guide. */
function absenceOf(target: Target, translated: Locator | undefined, earlier: Locator = []): Locator {
  const frame = earlier.slice(0, earlier.findLastIndex(({ by }) => by === 'frame') + 1);
  const written = translated ?? translate(target, { texts: 'contained' });
  if (earlier.length === 0) return [...written, VISIBLE];
  const known = withoutPosition(earlier.slice(frame.length), target);
  const last = target.selector.parts.at(-1);
  if (last?.kind === 'row' || (last?.kind === 'role' && last.name)) return [...frame, ...known, VISIBLE];
  // The locator of one match of a text may leave out the others, so it is added only if the page spells the text otherwise.
  const isSpelledAlike = textsOf(target).every((text) => JSON.stringify(known).includes(text));
  return [...frame, ...either(isSpelledAlike ? [written] : [written, known]), VISIBLE];
}

/** Which dialog is on top, and which match comes first, will have changed. */
function withoutPosition(locator: Locator, { scope }: Target): Locator {
  const [first, second] = locator;
  const own = locator.slice(0, locator.findLastIndex(({ by }) => by !== 'nth' && by !== 'visible') + 1);
  if (first?.by !== 'role' || !first.role.endsWith('dialog') || first.name) return own;
  const inside = own.slice(second?.by === 'nth' ? 2 : 1);
  return scope?.kind === 'dialog' || inside.length === 0 ? [first, ...inside] : inside;
}
