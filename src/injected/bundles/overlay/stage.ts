import { engine } from '../engine.js';
import { STYLE } from './style.js';

const SVG = 'http://www.w3.org/2000/svg';

function part(className: string, ...children: Node[]): HTMLElement {
  const element = Object.assign(document.createElement('div'), { className });
  element.append(...children);
  return element;
}

function arrow(): Node {
  const [svg, path] = [document.createElementNS(SVG, 'svg'), document.createElementNS(SVG, 'path')];
  svg.setAttribute('viewBox', '0 0 24 24');
  path.setAttribute('d', 'M3.5 2.5v17l4.6-4.2 3 6.7 3-1.4-3-6.5h6.3z');
  svg.append(path);
  return svg;
}

/**
 * The overlay's elements. They are in a closed shadow root, so all that the page can notice is one empty element after
 * its body. They are built node by node and styled by a constructed sheet, which no content security policy forbids.
 */
export class Stage {
  readonly ring = part('ring');
  readonly ripple = part('ripple');
  readonly pointer = part('pointer', arrow());
  readonly count = part('count');
  readonly words = part('words');
  readonly progress = part('progress');
  readonly caption = part('caption', this.count, this.words, this.progress);
  readonly #sheet = part('stage', this.ring, this.caption, this.ripple, this.pointer);
  readonly #host = document.createElement('catwalk-overlay');
  #topLayer: readonly Element[] = [];

  constructor() {
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    const root = this.#host.attachShadow({ mode: 'closed' });
    root.adoptedStyleSheets = [style];
    root.append(Object.assign(this.#sheet, { popover: 'manual', ariaHidden: 'true' }));
    for (const element of [this.ring, this.pointer, this.caption]) element.hidden = true;
  }

  /** In the browser's top layer the newest is on top, so it enters again after each modal dialog or popover. */
  keepOnTop(): void {
    if (!this.#host.isConnected) engine.unnoticed(() => document.documentElement.append(this.#host));
    const topLayer = engine.queryAll('dialog, [popover]').filter((rival) => rival.matches(':modal, :popover-open'));
    const isOutdone = topLayer.some((rival) => !this.#topLayer.includes(rival));
    this.#topLayer = topLayer;
    if (isOutdone) this.#sheet.togglePopover(false);
    this.#sheet.togglePopover(true);
    // Positions are in the window's pixels, whatever the page has zoomed.
    this.#sheet.style.zoom = String(1 / (Number(getComputedStyle(document.documentElement).zoom) || 1));
  }

  remove(): void {
    engine.unnoticed(() => this.#host.remove());
  }
}
