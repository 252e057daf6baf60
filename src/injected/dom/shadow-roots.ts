import { activity, observe, onContentChange } from '../activity/activity.js';
import { forgetMatches, rememberedMatches } from './query-cache.js';
import { ancestryOf, compareOrder, isWithin } from './tree.js';

/** Attaching a shadow root is no mutation, so the whole page is looked over again: at most a twentieth of the time. */
const RESCAN_AFTER_MS = 40;
const RESCAN_SHARE = 0.05;

export const roots = new Set<ShadowRoot>();
const shadowHolders = new WeakSet<Element>();
const discoveryListeners: ((host: Element) => void)[] = [];
let unscanned: Element[] = [];
let rescanAt = 0;
let scanned: Document | undefined;

onContentChange((_changed, added) => {
  // Past this, one pass over the page is cheaper than keeping the list.
  if (unscanned.length + added.length > 1000) rescanAt = 0;
  else unscanned.push(...added);
});

function scan(top: Node): void {
  const walker = document.createTreeWalker(top, NodeFilter.SHOW_ELEMENT);
  for (let node: Node | null = top; node; node = walker.nextNode()) {
    const root = (node as Element).shadowRoot;
    if (!root) continue;
    if (!roots.has(root)) {
      roots.add(root);
      observe(root);
      activity.version++;
      forgetMatches();
      for (const listener of discoveryListeners) listener(root.host);
    }
    for (const holder of ancestryOf(root.host)) shadowHolders.add(holder);
    scan(root);
  }
}

/** `overdue` allows the pass over the whole page, which is for when something was not found. */
export function discoverShadowRoots(overdue: boolean): void {
  const started = performance.now();
  // A shadow root that is moved takes its matches along, unseen by the search of what was added.
  if (scanned !== document || (roots.size > 0 && unscanned.some((element) => shadowHolders.has(element))))
    forgetMatches();
  scanned = document;
  if (rescanAt === 0 || (overdue && started >= rescanAt)) {
    scan(document);
    rescanAt = started + Math.max(RESCAN_AFTER_MS, (performance.now() - started) / RESCAN_SHARE);
  } else {
    for (const element of unscanned) if (element.isConnected) scan(element);
  }
  unscanned = [];
  for (const root of roots) if (!root.host.isConnected) roots.delete(root);
}

export function rescanShadowRoots(): void {
  rescanAt = 0;
}

export function onShadowRoot(listener: (host: Element) => void): void {
  discoveryListeners.push(listener);
}

/** Whether `textContent` and `querySelectorAll` see all that it shows. */
export function isPlainTree(element: Element): boolean {
  return roots.size === 0 || (!shadowHolders.has(element) && element.getRootNode() === document);
}

function searchPage(css: string): Element[] {
  const found = [document, ...roots].flatMap((root) => [...root.querySelectorAll(css)]);
  return roots.size > 0 ? found.sort(compareOrder) : found;
}

/** The matches below `top`, or in the whole page, shadow roots included, in the order shown. */
export function queryAll(css: string, top?: Element): readonly Element[] {
  if (top && isPlainTree(top)) return [...top.querySelectorAll(css)];
  const found = rememberedMatches(css, () => searchPage(css));
  return top ? found.filter((element) => element !== top && isWithin(element, top)) : found;
}
