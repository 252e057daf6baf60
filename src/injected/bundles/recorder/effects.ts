import { ancestryOf, isWithin } from '../../dom/tree.js';
import { engine } from '../engine.js';
import { send } from './outbox.js';

/** Watches whether a click or a key that seemed idle does something after all. */

/** After this, a change is more likely the page's own. Node also counts a write or a navigation as an effect. */
const WATCHED_MS = 2000;
const STATES = ['class', 'aria-selected', 'aria-expanded', 'aria-sort', 'aria-current'];

/** Gives a text that differs once the page has changed. */
export type Look = () => string;

/** For a gesture that closes a popup or focuses a field, which changes what the page shows but is no effect. */
export const lookAtPlace: Look = () => {
  const isModal = (element: Element): boolean => element.matches(':modal, [aria-modal="true"]');
  return `${location.href} ${new engine.Layers().all.filter(({ element }) => isModal(element)).length}`;
};

/** `ignored` are the field that the gesture leaves and the popup that it closes, which change with the focus. */
export function lookAtPage(element?: Element, ignored: Element[] = []): Look {
  const near = element ? ancestryOf(element).slice(0, 3) : [];
  const parts = ignored.filter((part) => !(element && isWithin(element, part)));
  const isCounted = (field: Element): boolean => !parts.some((part) => isWithin(field, part));
  const textOf = (part: Element): string => (part.isConnected && engine.isRendered(part) ? engine.shownText(part) : '');
  return () => {
    const states = near.flatMap((node) => STATES.map((name) => node.getAttribute(name)));
    const fields = engine
      .queryAll('input, textarea')
      .filter(isCounted)
      .map((field) => engine.isChecked(field) ?? engine.isRendered(field));
    const text = parts.reduce((rest, part) => rest.replace(textOf(part), ''), engine.shownText(document.body));
    return [lookAtPlace(), states, fields, text.replace(/\s/g, '')].join();
  };
}

let watched: { id: string; look: Look; before: string; endsAt: number } | undefined;

export function watchEffect(id: string, look: Look): void {
  watched = { id, look, before: look(), endsAt: performance.now() + WATCHED_MS };
}

/** The second press of a double click goes on from what the first one saw. */
export function passWatchTo(id: string): void {
  if (watched) watched.id = id;
}

export function checkEffect(): void {
  if (!watched) return;
  const hasChanged = watched.look() !== watched.before;
  if (hasChanged) send({ kind: 'effect', of: watched.id });
  if (hasChanged || performance.now() > watched.endsAt) watched = undefined;
}

export function endWatch(): void {
  watched = undefined;
}
