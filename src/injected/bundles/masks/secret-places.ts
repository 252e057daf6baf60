import { ancestryOf } from '../../dom/tree.js';
import { engine } from '../engine.js';
import type { MaskOrder } from '../protocol.js';

/** The elements that show a secret. */

const FIELDS = 'input:not([type="hidden"]), textarea, select, [contenteditable]';
const UNSHOWN = 'script, style, template, noscript, textarea, select';
const LONGEST_SENTENCE = 200;

export class SecretPlaces {
  readonly #patterns: RegExp[];

  constructor(private readonly order: MaskOrder) {
    this.#patterns = order.patterns.map(({ pattern, flags }) => new RegExp(pattern, flags));
  }

  /** Cheap enough for every frame, which it must be: a script can set a value with no mutation. */
  inFields(): Element[] {
    return engine.queryAll(FIELDS).filter((field) => {
      const { value = field.textContent, placeholder } = field as Partial<HTMLInputElement>;
      const held = field instanceof HTMLSelectElement ? [...field.options].map(({ label }) => label).join('\n') : value;
      const wasTyped = engine.highlights.secretFields.has(field) && (held !== '' || field.matches(':focus'));
      return wasTyped || this.#tells(held || placeholder);
    });
  }

  /** What the run is going to extract as a secret, whose value is not known yet. */
  inTargets(): Element[] {
    return this.targets().map(boxAround);
  }

  targets(): Element[] {
    return this.order.targets.flatMap((query) => {
      try {
        const { all, ignoredContext } = engine.findCandidates(query, { mode: 'observe' }, new engine.Layers());
        return ignoredContext && all.length > 1 ? [] : all.map(({ element }) => element);
      } catch {
        // A selector that the browser cannot read fails its own step.
        return [];
      }
    });
  }

  inText(root: Element | ShadowRoot): Element[] {
    if ((root instanceof Element && root.matches(UNSHOWN)) || !this.#tells(root.textContent)) return [];
    const inner = [...root.children].flatMap((child) => this.inText(child));
    // What is left may hold it again, perhaps spread over several elements.
    const restOf = (node: Node): string | null => {
      if (node instanceof Comment) return '';
      return node instanceof Element && this.#tells(node.textContent) ? '\0' : node.textContent;
    };
    const isInRest = this.#tells([...root.childNodes].map(restOf).join(''));
    return isInRest ? [...inner, boxAround(root instanceof Element ? root : root.host)] : inner;
  }

  #tells(text: string | null | undefined): boolean {
    return !!text && this.#patterns.some((pattern) => pattern.test(text));
  }
}

/** A mask that fitted the word would give its width away, so it takes the short block that the word stands in. */
function boxAround(element: Element): Element {
  const displayOf = (node: Element): string => getComputedStyle(node).display;
  const line = ancestryOf(element).filter((node) => displayOf(node) !== 'contents');
  const [own = element] = line;
  const block = line.find((node) => displayOf(node) !== 'inline');
  if (!block || block === document.body || own.matches(FIELDS)) return own;
  const isShort = block.textContent.length <= own.textContent.length + LONGEST_SENTENCE;
  return isShort && [...block.children].every((child) => displayOf(child) === 'inline') ? block : own;
}
