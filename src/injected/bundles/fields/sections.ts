// The titles above a field, which tell it from another field with the same label.

import { fold, hasWords } from '../../../selectors/text-match.js';
import { ancestryOf, closest, compareOrder, isWithin } from '../../dom/tree.js';
import { engine } from '../engine.js';

const { HEADINGS, ROWS, queryAll, shownText } = engine;

const LONGEST_TITLE = 80;
/** Such as "3 items", which will soon say something else. */
const COUNTER = /^\d+ \p{Ll}/u;

export class Sections {
  readonly #headings: Element[];
  readonly #regions = new Map<Element, ((element: Element) => boolean)[]>();

  /** `labels` are the fields' own, which head no section. */
  constructor(
    private readonly root: Element,
    private readonly labels: Set<Element>,
  ) {
    this.#headings = queryAll(HEADINGS, root).filter(engine.isRendered);
  }

  /** From the nearest outward. */
  above(element: Element): string[] {
    const line = ancestryOf(element);
    const headings = this.#headings.filter((heading) => this.#heads(heading, element)).reverse();
    const titles = line.slice(1, line.indexOf(this.root) + 1).flatMap((node) => {
      if (node.matches(ROWS)) return engine.nameOfRow(node);
      const lead = closest(node, ROWS) ? undefined : engine.leadOf(node);
      const isPlainTitle =
        lead && !closest(lead, `${HEADINGS}, ${ROWS}`) && !ancestryOf(lead).some((part) => this.labels.has(part));
      const written = [
        ...headings.filter((heading) => isWithin(heading, node)),
        ...(isPlainTitle && this.#heads(lead, element) ? [lead] : []),
      ];
      return [node.getAttribute('aria-label') ?? '', ...written.map(shownText)];
    });
    const isUsable = (text: string) => hasWords(text) && text.length <= LONGEST_TITLE && !COUNTER.test(text);
    return [...new Set(titles.map(fold))].filter(isUsable);
  }

  #heads(title: Element, element: Element): boolean {
    if (compareOrder(title, element) >= 0 || isWithin(element, title)) return false;
    const regions = this.#regions.get(title) ?? [...engine.regionsOf(title)];
    this.#regions.set(title, regions);
    return regions.some((holds) => holds(element));
  }
}
