import { engine } from '../engine.js';
import type { RestoreApi } from '../protocol.js';
import {
  LEFT_OUT,
  type SnapshotDocument,
  type SnapshotElement,
  type SnapshotNode,
  STATE_ATTRIBUTE,
} from '../snapshot/tree.js';

/**
 * The entry of the bundle that builds a snapshot's page again. It makes each node itself, because the HTML parser
 * rearranges trees that scripts often make, such as a `<div>` in a `<p>`, and selectors would then match differently.
 */

const HTML = 'http://www.w3.org/1999/xhtml';

/** What the DOM refuses, such as an attribute called `@click`, is passed over. */
function attempt<T>(change: () => T): T | undefined {
  try {
    return change();
  } catch {
    return undefined;
  }
}

class Builder {
  readonly #built: [Element, SnapshotElement][] = [];
  readonly #trees: DocumentOrShadowRoot[] = [];
  readonly #sheets = new Map<number, CSSStyleSheet>();
  readonly #frames: Promise<void>[] = [];

  constructor(
    private readonly view: typeof globalThis,
    private readonly saved: SnapshotDocument,
  ) {}

  async build(): Promise<void> {
    const { document } = this.view;
    document.documentElement.replaceWith(this.#node(this.saved.root));
    this.#adopt(document, this.saved.adopted);
    for (const [element, saved] of this.#built) fillIn(element, saved);
    this.#openLayers();
    for (const animation of this.#trees.flatMap((tree) => tree.getAnimations())) attempt(() => animation.finish());
    for (const [element, { scroll }] of this.#built) if (scroll) element.scrollTo({ ...scroll, behavior: 'instant' });
    await Promise.all(this.#frames);
  }

  #node(saved: SnapshotNode): Node {
    const { document } = this.view;
    if (typeof saved === 'string') return document.createTextNode(saved);
    const { namespace = HTML, shadow, sheet } = saved;
    const tag = LEFT_OUT.has(saved.tag.toLowerCase()) ? 'template' : saved.tag;
    const element = attempt(() => document.createElementNS(namespace, tag)) ?? document.createElement('span');
    for (const [name, value] of Object.entries(saved.attributes)) attempt(() => element.setAttribute(name, value));
    if (sheet !== undefined) element.textContent = this.saved.sheets[sheet] ?? '';
    if (tag === 'iframe' || tag === 'frame') this.#frames.push(buildFrame(element as HTMLIFrameElement, saved.frame));
    for (const child of saved.children) element.appendChild(this.#node(child));
    if (shadow) {
      const root = element.attachShadow({ mode: 'open' });
      for (const child of shadow.children) root.appendChild(this.#node(child));
      this.#adopt(root, shadow.adopted);
    }
    this.#built.push([element, saved]);
    return element;
  }

  #adopt(tree: DocumentOrShadowRoot, indexes: number[]): void {
    this.#trees.push(tree);
    tree.adoptedStyleSheets = indexes.map((index) => {
      const known = this.#sheets.get(index);
      if (known) return known;
      const sheet = new this.view.CSSStyleSheet();
      sheet.replaceSync(this.saved.sheets[index] ?? '');
      this.#sheets.set(index, sheet);
      return sheet;
    });
  }

  /** The DOM does not tell the top layer's order. The dialog that has the focus is the top one, under any popover. */
  #openLayers(): void {
    const rank = ({ layer, attributes }: SnapshotElement): number =>
      layer?.kind === 'popover' ? 2 : Number(attributes[STATE_ATTRIBUTE]?.includes('focus-within'));
    const layers = this.#built
      .filter(([, { layer }]) => layer)
      .sort(([a, savedA], [b, savedB]) => rank(savedA) - rank(savedB) || Number(b.contains(a)) - Number(a.contains(b)));
    for (const [element, { layer }] of layers) {
      element.removeAttribute('open');
      const dialog = element as HTMLDialogElement;
      attempt(() => (layer?.kind === 'modal' ? dialog.showModal() : dialog.showPopover()));
    }
  }
}

function fillIn(element: Element, { tag, value, checked, indeterminate }: SnapshotElement): void {
  if (value !== undefined) attempt(() => Object.assign(element, { value }));
  if (checked !== undefined)
    Object.assign(element, tag === 'option' ? { selected: checked } : { checked, indeterminate });
}

/** Each frame gets an empty document of this origin, whatever its own was, and is built from here. */
async function buildFrame(owner: HTMLIFrameElement, saved: SnapshotDocument | undefined): Promise<void> {
  for (const name of ['sandbox', 'loading', 'csp', 'credentialless']) owner.removeAttribute(name);
  if (owner.localName === 'iframe') owner.srcdoc = '';
  else owner.removeAttribute('src');
  await new Promise((resolve) => owner.addEventListener('load', resolve, { once: true }));
  if (saved) await new Builder(owner.contentWindow as unknown as typeof globalThis, saved).build();
}

const api: RestoreApi = { restore: (json) => new Builder(globalThis, JSON.parse(json)).build() };

Object.assign(engine.extras, api);
