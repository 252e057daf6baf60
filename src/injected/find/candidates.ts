import type { Layers } from '../dom/layers.js';
import type { Match } from '../dom/page-text.js';
import { CONTROLS, FORM_SHIMS } from '../dom/roles.js';
import { innermost } from '../dom/tree.js';
import type { Query } from '../protocol.js';
import { matchSelector, type QueryOptions } from './query.js';
import { narrow } from './scopes.js';

/** What a selector and its context come to on the page as it is. */
export interface Candidates {
  /** All that count, in any layer. */
  all: Match[];
  /** The best of them: in the highest layer, and closest to what was written. More than one is an ambiguity. */
  best: Match[];
  /** How many matched before the context was applied. */
  unscoped: number;
  /** The context named nothing, and was set aside. */
  ignoredContext: boolean;
  binding: boolean;
  /** One was picked by its place among others, or for lack of the role that was asked for. */
  byPlace: boolean;
}

function lowest<T>(items: T[], measure: (item: T) => number): T[] {
  if (items.length < 2) return items;
  const measures = items.map(measure);
  const least = measures.reduce((a, b) => Math.min(a, b));
  return items.filter((_, index) => measures[index] === least);
}

function isInteractive(element: Element): boolean {
  return element.matches(`${CONTROLS}, label, [onclick], [tabindex]`) || getComputedStyle(element).cursor === 'pointer';
}

function bestOf(matches: Match[], { selector }: Query, { mode }: QueryOptions, layers: Layers): Match[] {
  const onTop = lowest(matches, ({ element }) => layers.depthOf(element));
  const closest = lowest(onTop, ({ rank }) => rank);
  if (mode === 'observe') return closest;
  // A heading with the same words as a button does not make the button ambiguous.
  const byText = selector.parts.at(-1)?.kind === 'text';
  const pressable = byText ? lowest(closest, ({ element }) => Number(!isInteractive(element))) : closest;
  // A widget keeps its value for the form in an input that it hides from everyone.
  const offered = lowest(pressable, ({ element }) => Number(element.matches(FORM_SHIMS)));
  return innermost(offered, ({ element }) => element);
}

function isBare({ selector: { parts } }: Query): boolean {
  return parts.every((part) => part.kind === 'css' || (part.kind === 'role' && !part.name && !part.text));
}

/** An index counts within the context, and through the top layer first. */
function countedThrough(matches: Match[], { scope }: Query, layers: Layers): Match[] {
  const inScope = new Set(scope ? narrow(scope, matches, layers).groups.flat() : []);
  return layers.topFirst(inScope.size > 0 ? matches.filter((match) => inScope.has(match)) : matches);
}

function evaluate(
  query: Query,
  options: QueryOptions,
  layers: Layers,
  keep: (element: Element) => boolean,
): Candidates {
  const counted = (matches: Match[]): Match[] => countedThrough(matches, query, layers);
  const all = matchSelector(query.selector, { ...options, counted }).filter(({ element }) => keep(element));
  const hasIndex = query.selector.parts.some(({ kind }) => kind === 'nth');
  const facts = {
    unscoped: all.length,
    ignoredContext: false,
    binding: false,
    byPlace: hasIndex || options.standIns === true,
  };
  if (!query.scope) return { ...facts, all, best: bestOf(all, query, options, layers) };

  const { groups, binding } = narrow(query.scope, all, layers);
  const isOnTop = ({ element }: Match): boolean => !layers.isBehindDialog(element);
  const isOutdone = !binding && all.some(isOnTop) && !groups.flat().some(isOnTop);
  if (!binding && (groups.length === 0 || isOutdone)) {
    return { ...facts, all, best: bestOf(all, query, options, layers), ignoredContext: true };
  }
  const takesFirst = isBare(query) && options.mode === 'act';
  const picks = groups.flatMap((group) => (takesFirst ? bestOf(group, query, options, layers).slice(0, 1) : group));
  const best = bestOf([...new Set(picks)], query, options, layers);
  return { ...facts, all: groups.flat(), best, binding, byPlace: facts.byPlace || takesFirst };
}

export function findCandidates(
  query: Query,
  options: QueryOptions,
  layers: Layers,
  keep: (element: Element) => boolean = () => true,
): Candidates {
  const own = evaluate(query, options, layers, keep);
  const isGood = ({ best, ignoredContext }: Candidates): boolean =>
    !ignoredContext && best.some(({ element }) => !layers.isBehindDialog(element));
  if (isGood(own) || !query.selector.parts.some(({ kind }) => kind === 'role')) return own;
  const standIn = evaluate(query, { ...options, standIns: true }, layers, keep);
  return isGood(standIn) || (own.best.length === 0 && standIn.best.length > 0) ? standIn : own;
}
