// Both Node and the page import this, so it uses no DOM.

import type { SeenList } from '../protocol.js';

export type ListIdentity = Omit<SeenList, 'rows'>;

export function isSameList(a: ListIdentity, b: ListIdentity): boolean {
  return a.place === b.place && a.columns === b.columns && a.heading === b.heading && a.tab === b.tab;
}
