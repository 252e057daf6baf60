import { createMirror, snapshot, stringifyStylesheet } from 'rrweb-snapshot';
import { MASK } from '../../../core/secret-names.js';
import { engine } from '../engine.js';
import type { MaskOrder, SnapshotApi } from '../protocol.js';
import { findConcealed } from './concealed.js';
import {
  type CapturedFrame,
  LEFT_OUT,
  type SnapshotElement,
  type SnapshotNode,
  STATE_ATTRIBUTE,
  STATES,
} from './tree.js';

/**
 * The entry of the bundle that copies a frame's document. rrweb reads the tree, its style sheets and what is scrolled.
 * This adds what rrweb leaves out: adopted sheets, popovers, pseudo-classes, and the attributes as the page wrote them.
 */

type Serialized = NonNullable<ReturnType<typeof snapshot>>;

/** More would keep the page busy for seconds, in the middle of a run. */
const MOST_ELEMENTS = 100_000;
const HTML = 'http://www.w3.org/1999/xhtml';
/** `onclick` is kept, but empty, since it shows that an element can be pressed. */
const DROPPED_ATTRIBUTES = /^(on(?!click$)[a-z]{3,}|srcdoc|srcset|nonce|ping|autofocus|autoplay)$/;
/** In a concealed element, any other attribute may hold its secret too. */
const DESCRIBING_ATTRIBUTES =
  /^(id|class|style|role|type|name|for|slot|placeholder|autocomplete|contenteditable|tabindex|width|height|rows|cols|maxlength|data-(test-?id|test|qa|cy)|aria-(?!value).*)$/;
const NEVER = /(?!)/;

// An isolated world has no registry. rrweb asks it about every element, and would throw and catch an error each time.
Object.defineProperty(globalThis, 'customElements', { value: new Map() });

class Copier {
  readonly mirror = createMirror();
  readonly sheets = new Map<string, number>();
  readonly #adopted = new Map<CSSStyleSheet, number>();
  readonly #frameIds = new Map([...engine.owners].map(([frameId, owner]) => [owner, frameId]));
  readonly #states = statesByElement();

  constructor(private readonly concealed: Set<Element>) {}

  nodes(nodes: Serialized[], isConcealed: boolean): SnapshotNode[] {
    return nodes.flatMap((node): SnapshotNode[] => {
      const live = this.mirror.getNode(node.id);
      if (live instanceof Text) return [isConcealed && live.data.trim() ? MASK : live.data];
      if (!(live instanceof Element) || !('tagName' in node) || live.localName === 'catwalk-overlay') return [];
      return [this.#element(live, node, isConcealed || this.concealed.has(live))];
    });
  }

  adoptedBy({ adoptedStyleSheets }: DocumentOrShadowRoot): number[] {
    return adoptedStyleSheets
      .filter(({ disabled }) => !disabled)
      .map((sheet) => {
        const index = this.#adopted.get(sheet) ?? this.#keep(stringifyStylesheet(sheet) ?? '');
        this.#adopted.set(sheet, index);
        return index;
      });
  }

  #element(live: Element, node: Extract<Serialized, { tagName: string }>, isConcealed: boolean): SnapshotElement {
    const { localName: tag, namespaceURI, shadowRoot } = live;
    const { _cssText: css, rr_scrollLeft: left = 0, rr_scrollTop: top = 0 } = node.attributes;
    const { sheet } = live as Partial<LinkStyle>;
    if (sheet && !sheet.disabled && !live.matches('[rel~="alternate"]')) return this.#style(sheet, css);
    if (LEFT_OUT.has(tag) || tag === 'style') return { tag: 'template', attributes: {}, children: [] };

    const states = this.#states.get(live);
    const hasChildren = tag !== 'iframe' && tag !== 'textarea';
    const inner = (isShadow: boolean) =>
      this.nodes(
        node.childNodes.filter((child: Serialized) => (child.isShadow === true) === isShadow),
        isConcealed,
      );
    return {
      tag,
      namespace: namespaceURI === HTML ? undefined : (namespaceURI ?? undefined),
      attributes: { ...attributesOf(live, isConcealed), ...(states && { [STATE_ATTRIBUTE]: states.join(' ') }) },
      children: hasChildren ? inner(false) : [],
      shadow: shadowRoot ? { children: inner(true), adopted: this.adoptedBy(shadowRoot) } : undefined,
      scroll: left || top ? { left: Number(left), top: Number(top) } : undefined,
      layer: layerOf(live, states),
      frameId: this.#frameIds.get(live),
      ...fieldStateOf(live, isConcealed),
    };
  }

  /** No script may read a sheet from another origin. It is left as an import, which Node fills in. */
  #style(sheet: CSSStyleSheet, read: unknown): SnapshotElement {
    const css = typeof read === 'string' ? read : stringifyStylesheet(sheet);
    return {
      tag: 'style',
      attributes: sheet.media.length > 0 ? { media: sheet.media.mediaText } : {},
      children: [],
      sheet: this.#keep(css ?? `@import url(${JSON.stringify(sheet.href)});`),
    };
  }

  #keep(css: string): number {
    const index = this.sheets.get(css) ?? this.sheets.size;
    this.sheets.set(css, index);
    return index;
  }
}

function statesByElement(): Map<Element, string[]> {
  const states = new Map<Element, string[]>();
  const note = (state: string, css: string): void => {
    for (const tree of [document, ...engine.shadowRoots])
      for (const element of tree.querySelectorAll(css)) states.set(element, [...(states.get(element) ?? []), state]);
  };
  for (const state of STATES) note(state, `:${state}`);
  note('undefined', ':not(:defined)');
  return states;
}

function attributesOf(element: Element, isConcealed: boolean): Record<string, string> {
  const kept = element.getAttributeNames().flatMap((name) => {
    const value = element.getAttribute(name) ?? '';
    if (DROPPED_ATTRIBUTES.test(name)) return [];
    if (name === 'onclick') return [[name, '']];
    if (/^\s*javascript:/i.test(value)) return [[name, 'javascript:']];
    const isHarmless = !isConcealed || /^(|true|false)$/.test(value) || DESCRIBING_ATTRIBUTES.test(name);
    return [[name, isHarmless ? value : MASK]];
  });
  if (element instanceof HTMLImageElement && (isConcealed || !element.src.startsWith('data:')))
    kept.push(['srcset', placeholderFor(element)]);
  return Object.fromEntries(kept);
}

/** A picture that cannot load has no size, and nor would the button around it. `src` stays for selectors to match. */
function placeholderFor({ naturalWidth, naturalHeight, width, height }: HTMLImageElement): string {
  const size = `width="${naturalWidth || width}" height="${naturalHeight || height}"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} style="background:#8884"/>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function fieldStateOf(element: Element, isConcealed: boolean): Partial<SnapshotElement> {
  if (element instanceof HTMLOptionElement) return { checked: element.selected };
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type))
    return { checked: element.checked, indeterminate: element.indeterminate || undefined };
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return {};
  if (/^(file|button|submit|reset|image)$/.test(element.type)) return {};
  return { value: isConcealed && element.value !== '' ? MASK : element.value };
}

function layerOf(element: Element, states: string[] = []): SnapshotElement['layer'] {
  const kind = states.includes('modal') ? 'modal' : states.includes('popover-open') ? 'popover' : undefined;
  if (!kind) return undefined;
  const { x, y, width, height } = element.getBoundingClientRect();
  const box = `inset:${y}px auto auto ${x}px;width:${width}px;height:${height}px;box-sizing:border-box;margin:0`;
  const backdrop = `box-shadow:0 0 0 100vmax ${getComputedStyle(element, '::backdrop').backgroundColor}`;
  const shown = `display:${getComputedStyle(element).display};position:fixed;z-index:2147483647;transform:none`;
  return { kind, style: [shown, box, ...(kind === 'modal' ? [backdrop] : [])].join(';') };
}

function capture(order: MaskOrder): CapturedFrame {
  if (document.getElementsByTagName('*').length > MOST_ELEMENTS)
    throw new Error(`the page has more than ${MOST_ELEMENTS} elements`);
  engine.rescanShadowRoots();
  engine.refresh(true);
  const { elements, secrets } = findConcealed(order);
  const copier = new Copier(elements);
  const tree = snapshot(document, {
    mirror: copier.mirror,
    blockClass: NEVER,
    maskTextClass: NEVER,
    // These two keep rrweb out of frames. Touching one that is just moving to another process makes Chrome announce a
    // world in its old document, which Node would take for the frame's.
    blockSelector: 'iframe',
    keepIframeSrcFn: () => true,
  });
  const [root] = copier.nodes(tree && 'childNodes' in tree ? tree.childNodes : [], false);
  if (typeof root !== 'object') throw new Error('the page is empty');
  const adopted = copier.adoptedBy(document);
  return {
    document: { root, adopted, sheets: [...copier.sheets.keys()], isQuirks: document.compatMode === 'BackCompat' },
    viewport: { width: innerWidth, height: innerHeight },
    secrets,
  };
}

const api: SnapshotApi = { captureFrame: (order) => JSON.stringify(capture(order)) };

Object.assign(engine.extras, api);
