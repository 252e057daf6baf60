import { parseSelector } from '../../../selectors/parse.js';
import { parseScope } from '../../../selectors/scope.js';
import { closest } from '../../dom/tree.js';
import { engine } from '../engine.js';
import { AddressBook } from '../inspect/addresses.js';
import type { RecorderApi } from '../protocol.js';
import * as gestures from './gestures.js';
import { notePointerOver } from './hovering.js';
import { post } from './outbox.js';

/** The entry of the bundle that reports what a person does in a frame. */

/** A field's value changes with no mutation, so the page is looked at this often. */
const REVIEW_MS = 100;

interface NavigateEvent extends Event {
  navigationType: string;
  userInitiated: boolean;
  destination: { url: string };
}

let recording: { stop: AbortController; document: Document; timer: ReturnType<typeof setInterval> } | undefined;

const isFileInput = (element: Element): boolean => element.matches('input[type="file"]');

function listen(signal: AbortSignal): void {
  const on = <Type extends keyof WindowEventMap>(
    type: Type,
    listener: (element: Element, event: WindowEventMap[Type]) => void,
    needsTrust = true,
  ): void => {
    const filtered = (event: WindowEventMap[Type]): void => {
      const [element] = event.composedPath();
      if (!(element instanceof Element) || closest(element, '[data-catwalk-bar]')) return;
      if (event.isTrusted || !needsTrust) listener(element, event);
    };
    addEventListener(type, filtered, { capture: true, signal });
  };
  on('pointerover', notePointerOver);
  on('pointerdown', gestures.onPress);
  on('pointercancel', (_element, event) => gestures.onPressCancelled(event));
  on('dblclick', gestures.onDoubleClick);
  on('keydown', gestures.onKey);
  on('focusin', gestures.onFocus);
  for (const type of ['paste', 'cut', 'beforeinput'] as const) on(type, gestures.onEdit);
  on('input', gestures.onInput);
  on('click', (element) => isFileInput(element) && gestures.onChooserOpened(), false);
  on('cancel', (element) => isFileInput(element) && gestures.onChooserCancelled());
  for (const type of ['blur', 'pagehide']) addEventListener(type, gestures.review, { signal });
  const onNavigate = (event: Event): void => {
    const { navigationType, userInitiated, destination } = event as NavigateEvent;
    if (navigationType === 'traverse' && !userInitiated) post({ traversesTo: destination.url });
  };
  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', onNavigate, { signal });
}

function stop(): void {
  recording?.stop.abort();
  clearInterval(recording?.timer);
  recording = undefined;
}

const api: RecorderApi = {
  beginRecording() {
    stop();
    // A new tab's first page takes over the window of the blank one before it, but not its listeners.
    const tick = (): void => (recording?.document === document ? gestures.review() : api.beginRecording());
    recording = { stop: new AbortController(), document, timer: setInterval(tick, REVIEW_MS) };
    listen(recording.stop.signal);
  },
  endRecording() {
    if (!recording) return;
    gestures.review();
    gestures.leave();
    stop();
  },
  findsAny(addresses) {
    engine.refresh(true);
    const layers = new engine.Layers();
    return addresses.map(({ selector, context }) => {
      const query = { selector: parseSelector(selector), scope: context ? parseScope(context) : undefined };
      const { best, ignoredContext } = engine.findCandidates(query, { mode: 'act' }, layers);
      return best.length > 0 && !ignoredContext;
    });
  },
  selectorOfFrame(frameId) {
    const owner = engine.owners.get(frameId);
    for (const { selector, context } of owner ? new AddressBook().addressesOf(owner) : [])
      if (!context) return selector;
    return undefined;
  },
};

Object.assign(engine.extras, api);
