import { engine } from '../engine.js';
import { addressOfPointed } from '../recorder/pointing.js';
import { Panel } from './panel.js';
import type { BarApi, BarMessage, BarView, Scene } from './protocol.js';
import { isLoginInput, takeScene } from './scene.js';

/** The entry of the bundle that shows the bar of a recording, and tells Node what the page shows. */

declare const catwalkBar: (payload: string) => void;

const LOOK_EVERY_MS = 50;
/** On a large page a scene is slow to take, so it gets at most this share of the time. */
const LOOKING_SHARE = 0.1;
const LONGEST_PAGE_TEXT = 50_000;
const DRAG_PX = 4;
const POINTER_EVENTS = 'pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu'.split(' ');

let listening = new AbortController();
let heard: Document | undefined;
let panel: Panel | undefined;
/** Absent until Node has answered, and so has configured the engine. */
let view: BarView | undefined;
let timer = 0;
let lastScene = '';
let typedIn: Element | undefined;
/** The press that is under way has pointed at something, so the rest of its events are kept from the page too. */
let isSwallowing = false;
let drag: { x: number; y: number; hasMoved: boolean } | undefined;

const send = (message: BarMessage): void => catwalkBar(JSON.stringify(message));
const targetOf = (event: Event): Element | undefined => event.composedPath().find((node) => node instanceof Element);
const isOnBar = (event: Event): boolean => !!panel && event.composedPath().includes(panel.host);

function swallow(event: Event): void {
  event.stopImmediatePropagation();
  event.preventDefault();
}

function report(input?: Scene['input']): void {
  const scene = takeScene();
  const content = JSON.stringify({ ...scene, timeMs: 0 });
  if (input || content !== lastScene) send({ kind: 'scene', scene: { ...scene, input } });
  lastScene = content;
}

function look(): void {
  clearTimeout(timer);
  const startedAt = performance.now();
  try {
    // The parser would put the body after an element that came too early.
    if (!document.body) return;
    // A new tab's first page takes over the window of the blank one before it, but not its listeners.
    if (heard !== document) api.startBar();
    panel?.keepOnTop();
    report();
  } finally {
    timer = window.setTimeout(look, Math.max(LOOK_EVERY_MS, (performance.now() - startedAt) / LOOKING_SHARE));
  }
}

function reportInput(kind: 'press' | 'typing', target: Element): void {
  typedIn = kind === 'typing' ? target : undefined;
  const text = engine.shownText(document.body).slice(0, LONGEST_PAGE_TEXT);
  report({ kind, isLogin: isLoginInput(target), text });
}

/** The mode changes here at once, since the person's next click may come before Node's answer. */
function point(use: BarView['pointing']): void {
  const timeMs = Date.now();
  if (view) api.showBar({ ...view, pointing: use, pointingMs: timeMs });
  send({ kind: 'point', use, timeMs });
}

function onBar(event: MouseEvent): void {
  // The page must not see a press outside its menu, nor lose the focus.
  swallow(event);
  const name = panel?.nameOf(targetOf(event));
  if (event.type === 'pointerdown')
    drag = name === 'Move' ? { x: event.clientX, y: event.clientY, hasMoved: false } : undefined;
  if (event.type !== 'click') return;
  if (name === 'Move' && !drag?.hasMoved) panel?.changeEdge();
  if (name === 'Undo') send({ kind: 'undo', timeMs: Date.now() });
  if (name === 'Finish') send({ kind: 'finish' });
  const use = name === 'Assert' ? 'assert' : name === 'Extract' ? 'extract' : undefined;
  if (use) point(view?.pointing === use ? undefined : use);
}

function onPointer(event: MouseEvent): void {
  if (event.type === 'pointerdown') isSwallowing = false;
  const target = targetOf(event);
  if (isOnBar(event)) onBar(event);
  else if (isSwallowing) swallow(event);
  else if (event.type !== 'pointerdown' || !target) return;
  else if (!view?.pointing) reportInput('press', target);
  else {
    swallow(event);
    isSwallowing = true;
    const use = view.pointing;
    const timeMs = Date.now();
    api.showBar({ ...view, pointing: undefined, pointingMs: timeMs });
    const found = addressOfPointed(target, use);
    send({ kind: 'pointed', pointed: found && { ...found, use, timeMs }, timeMs });
  }
}

function onMove(event: PointerEvent): void {
  if (view?.pointing) panel?.ring(isOnBar(event) ? undefined : targetOf(event));
  if (!drag || event.buttons === 0) return;
  const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
  if (!drag.hasMoved && Math.hypot(dx, dy) < DRAG_PX) return;
  panel?.moveBy(dx, dy);
  drag = { x: event.clientX, y: event.clientY, hasMoved: true };
}

function onKey(event: KeyboardEvent): void {
  isSwallowing = false;
  const target = targetOf(event);
  if (view?.pointing && event.key === 'Escape') {
    swallow(event);
    point(undefined);
  } else if (target && !isOnBar(event)) {
    const isPress = /^(Enter|Escape)$/.test(event.key) || (event.key === ' ' && !engine.isEditable(target));
    if (isPress) reportInput('press', target);
  }
}

function onTyping(event: InputEvent): void {
  // Enter in a field announces a line break even where it submits the form.
  if (/^insert(LineBreak|Paragraph)$/.test(event.inputType)) return;
  const target = targetOf(event);
  if (target && target !== typedIn) reportInput('typing', target);
}

function listen<Kind extends Event>(type: string, listener: (event: Kind) => void): void {
  const options = { capture: true, signal: listening.signal };
  addEventListener(type, (event) => event.isTrusted && listener(event as Kind), options);
}

const api: BarApi = {
  startBar() {
    listening.abort();
    panel?.remove();
    [listening, heard, panel] = [new AbortController(), document, undefined];
    for (const type of POINTER_EVENTS) listen(type, onPointer);
    listen('pointermove', onMove);
    listen('keydown', onKey);
    listen('beforeinput', onTyping);
    send({ kind: 'hello' });
  },
  showBar(shown) {
    if (listening.signal.aborted) return;
    const isFirst = !panel;
    const { pointing, pointingMs } = view && view.pointingMs > shown.pointingMs ? view : shown;
    view = { ...shown, pointing, pointingMs };
    panel ??= new Panel();
    panel.show(view);
    if (isFirst) look();
  },
  removeBar() {
    listening.abort();
    clearTimeout(timer);
    panel?.remove();
    if (view && document.body) report();
  },
};

Object.assign(engine.extras, api);
