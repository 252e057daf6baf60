import { engine } from '../engine.js';
import type { BarView } from './protocol.js';

const SHOWN_STEPS = 3;
const EDGE_PX = 8;
const NAMES = ['Undo', 'Assert', 'Extract', 'Finish', 'Move'] as const;
export type ButtonName = (typeof NAMES)[number];

const HINTS: Record<ButtonName, string> = {
  Undo: 'Drop the last step. The page stays as it is',
  Assert: 'Point at something that a run must see',
  Extract: 'Point at something that a run should read',
  Finish: 'Save the workflow',
  Move: 'Drag the bar, or click to send it to the other edge',
};

const STYLE = `
  :host { all: initial !important; display: contents !important }
  [hidden] { display: none !important }
  .panel { position: fixed; inset: auto auto ${EDGE_PX}px 50%; translate: -50% 0; box-sizing: border-box; width: 340px;
    margin: 0; padding: 6px; border: 0; border-radius: 10px; overflow: visible; background: #161b26eb; color: #e8ecf4;
    font: 12px/18px system-ui, sans-serif; box-shadow: 0 2px 12px #0006; pointer-events: none; user-select: none }
  .panel.raised { inset: ${EDGE_PX}px auto auto 50% }
  .buttons { display: flex; gap: 4px }
  button { flex: 1; padding: 4px 8px; border: 0; border-radius: 6px; background: #343d52; color: inherit; font: inherit;
    cursor: pointer; pointer-events: auto; touch-action: none }
  button:hover { filter: brightness(1.25) }
  button[aria-disabled="true"] { color: #8a93a6 }
  button[aria-pressed="true"] { background: #2563eb }
  .Finish { background: #15803d; font-weight: 600 }
  .Move { flex: none; order: -1; background: none; cursor: move }
  .Move::before { content: "⠿" }
  .ring { position: fixed; inset: auto; margin: 0; padding: 0; border: 0; outline: 2px solid #2563eb;
    background: #2563eb22; pointer-events: none }
  .line { padding: 0 4px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; color: #aab3c5 }
  .line:last-child { padding-bottom: 5px; color: #fff }
  .title::before { content: "● "; color: #f43f5e }
`;

function part(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function buttonNamed(name: ButtonName): HTMLElement {
  const button = name === 'Move' ? part('button', name) : part('button', name, name);
  return Object.assign(button, { title: HINTS[name], ariaLabel: name });
}

/**
 * The bar's elements, built node by node and styled by a constructed sheet, which no content security policy forbids.
 * The buttons are in an open shadow root, where tools can reach them. The steps are in a closed one.
 */
export class Panel {
  readonly host = document.createElement('catwalk-bar');
  readonly #buttons = new Map(NAMES.map((name) => [name, buttonNamed(name)]));
  readonly #lines = part('div', 'lines');
  readonly #ring = Object.assign(part('div', 'ring'), { popover: 'manual' });
  readonly #panel: HTMLElement;
  readonly #root = this.host.attachShadow({ mode: 'open' });
  /** The page's modal dialogs and popovers, in the order in which they opened. */
  #topLayer: Element[] = [];

  constructor() {
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    const steps = part('div', 'steps');
    const closed = steps.attachShadow({ mode: 'closed' });
    closed.append(this.#lines);
    const inner = new CSSStyleSheet();
    inner.replaceSync(STYLE.replace(/:host.*/, ''));
    closed.adoptedStyleSheets = [inner];
    this.#panel = part('div', 'panel', steps, part('div', 'buttons', ...this.#buttons.values()));
    Object.assign(this.#panel, { popover: 'manual', role: 'group', ariaLabel: 'catwalk recorder' });
    this.#root.adoptedStyleSheets = [style];
    this.#root.append(this.#ring, this.#panel);
    this.host.setAttribute('data-catwalk-bar', '');
    // Each world has its own wrapper of an element, so this hides the bar from the engine and from nobody else.
    Object.defineProperty(this.host, 'shadowRoot', { value: null });
  }

  nameOf(target: EventTarget | undefined): ButtonName | undefined {
    return NAMES.find((name) => this.#buttons.get(name) === target);
  }

  show({ steps, pointing, notice }: BarView): void {
    const title = pointing
      ? `Click what to ${pointing}, or press Escape`
      : (notice ?? `Recording: ${steps.length} ${steps.length === 1 ? 'step' : 'steps'}`);
    const lines = steps.map((step, index) => part('div', 'line', `${index + 1}. ${step}`)).slice(-SHOWN_STEPS);
    this.#lines.replaceChildren(part('div', 'line title', title), ...lines);
    this.#buttons.get('Undo')?.setAttribute('aria-disabled', String(steps.length === 0));
    this.#buttons.get('Assert')?.setAttribute('aria-pressed', String(pointing === 'assert'));
    this.#buttons.get('Extract')?.setAttribute('aria-pressed', String(pointing === 'extract'));
    if (!pointing) this.ring(undefined);
  }

  /**
   * A modal dialog makes everything outside it inert, and a popover closes at a press outside it. So the bar moves into
   * whichever opened last. Only the top frame shows the panel.
   */
  keepOnTop(): void {
    const open = engine.queryAll('dialog, [popover]').filter((rival) => rival.matches(':modal, :popover-open'));
    const holders = open.filter((rival) => !rival.shadowRoot && !rival.matches('[role="tooltip"], [popover="manual"]'));
    this.#topLayer = [...new Set([...this.#topLayer.filter((rival) => holders.includes(rival)), ...holders])];
    const parent = this.#topLayer.at(-1) ?? document.documentElement;
    if (this.host.parentNode !== parent) engine.unnoticed(() => parent.append(this.host));
    this.#panel.togglePopover(window === top);
  }

  ring(element: Element | undefined): void {
    if (this.host.isConnected) this.#ring.togglePopover(element !== undefined);
    if (!element) return;
    const { x, y, width, height } = element.getBoundingClientRect();
    Object.assign(this.#ring.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  }

  moveBy(dx: number, dy: number): void {
    const { x, bottom, width, height } = this.#panel.getBoundingClientRect();
    const left = Math.max(0, Math.min(x + dx, innerWidth - width));
    const below = Math.max(0, Math.min(innerHeight - bottom - dy, innerHeight - height));
    Object.assign(this.#panel.style, { inset: `auto auto ${below}px ${left}px`, translate: 'none' });
  }

  changeEdge(): void {
    const isLow = this.#panel.getBoundingClientRect().y > innerHeight / 2;
    Object.assign(this.#panel.style, { inset: '', translate: '' });
    this.#panel.classList.toggle('raised', isLow);
  }

  remove(): void {
    engine.unnoticed(() => this.host.remove());
  }
}
