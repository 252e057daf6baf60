import { onMutations } from '../activity/activity.js';

/** Caches CSS queries. A step queries the page a dozen times, and most mutations change none of the results. */

/** With more mutations than this, querying again is cheaper than finding out which results changed. */
const MOST_SIFTED = 50;

interface Entry {
  found: Element[];
  members?: Set<Element>;
}

const entries = new Map<string, Entry>();

/** Whether an element's own attributes decide the match: no combinator, and no pseudo-class such as `:checked`. */
function isSelfContained(css: string): boolean {
  const bare = css.replace(/"[^"\\]*"|'[^'\\]*'/g, '').replace(/\[[^\]]*\]|:not\(|\)/g, '');
  return !/[\s>+~:\\]/.test(bare.replace(/, */g, ','));
}

function spoils(record: MutationRecord, css: string, entry: Entry): boolean {
  if (record.target instanceof Element && record.type === 'attributes') {
    entry.members ??= new Set(entry.found);
    return record.target.matches(css) !== entry.members.has(record.target);
  }
  const holdsMatch = (node: Node): boolean =>
    node instanceof Element && (node.matches(css) || !!node.querySelector(css));
  // A removed node may have changed since, so the cached matches are checked instead of it.
  const hasLost =
    [...record.removedNodes].some((node) => node instanceof Element) &&
    entry.found.some((element) => !element.isConnected);
  return hasLost || [...record.addedNodes].some(holdsMatch);
}

onMutations((records) => {
  if (records.length > MOST_SIFTED) entries.clear();
  for (const [css, entry] of entries) if (records.some((record) => spoils(record, css, entry))) entries.delete(css);
});

export function forgetMatches(): void {
  entries.clear();
}

export function rememberedMatches(css: string, search: () => Element[]): Element[] {
  const known = entries.get(css);
  if (known) return known.found;
  const found = search();
  if (isSelfContained(css)) entries.set(css, { found });
  return found;
}
