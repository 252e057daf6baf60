import { RANK } from '../../selectors/text-match.js';
import { activity, isNew, timersPending, wasTouched } from '../activity/activity.js';
import { EndWait, NotYet } from '../activity/retry.js';
import { Layers } from '../dom/layers.js';
import { FIELDS } from '../dom/roles.js';
import { closest } from '../dom/tree.js';
import { findRows, ROWS, type RowPart } from '../lists/tables.js';
import { holdsOwnSearch, mayHoldMore } from '../lists/view.js';
import type { Problem, Query, SettleLevel, Wait } from '../protocol.js';
import { settings } from '../settings.js';
import { type Candidates, findCandidates } from './candidates.js';
import { describeInPlace, listOf, missesOf, quote, rowMisses } from './describe.js';
import { findShown, matchParts, nameIn, type QueryOptions } from './query.js';

/** From candidates to the one element that is meant, or to the reason why there is none. */

const SETTLE_LEVELS = [undefined, 'brief', 'loading', 'full'];

/** The target of the last input, and whether the page has visibly reacted to it. */
export const lastInput: { element?: Element; answered: boolean } = { answered: true };

/**
 * Returns only if the page has no pending work that could change the answer. Otherwise Node lets it settle and asks
 * again.
 */
export function requireSettled(level: SettleLevel, wait: Wait): void {
  if (wait.isInternal || SETTLE_LEVELS.indexOf(wait.settled) >= SETTLE_LEVELS.indexOf(level)) return;
  if (level === 'brief' && wait.networkQuiet && !timersPending(settings.limits.replacing)) return;
  throw new EndWait({ status: 'unsettled', level });
}

/** An element from before the last input may be about to give way to the one that is meant. */
export function mayBeStale(element: Element): boolean {
  return activity.inputAt !== undefined && !lastInput.answered && !isNew(element);
}

function rowPartOf({ selector, scope }: Query): RowPart | undefined {
  return scope?.kind === 'row'
    ? { kind: 'row', hasText: scope.text }
    : selector.parts.find((part) => part.kind === 'row');
}

/** What was just typed may be a filter, which is about to put another row in this one's place. */
function isInUnnamedRow(element: Element, query: Query): boolean {
  return !rowPartOf(query) && !element.matches(FIELDS) && closest(element, ROWS) !== undefined && !isNew(element);
}

/** Whether the step probably means an element that is still to come, such as the button of a dialog that is opening. */
function isLikelyEarly(element: Element, { scope }: Query, layers: Layers): boolean {
  const { topDialog } = layers;
  if (topDialog && layers.isBehindDialog(element)) return wasTouched(topDialog);
  if (!mayBeStale(element)) return false;
  return (
    (scope?.kind === 'table' && scope.row === 'last') || (element === lastInput.element && activity.news.size === 0)
  );
}

const askedAt = new WeakMap<Wait, number>();

/**
 * Asks Node to read the lists, if the wanted row is not shown and they may hold more. The object's bare name is looked
 * for there too where a write has just put it there (`seeksName`), or where the runner's own search may hide it.
 */
export function lookThroughLists(query: Query, wait: Wait, seeksName = false): void {
  if (!askedAt.has(wait)) askedAt.set(wait, performance.now());
  if (wait.isInternal || performance.now() - (askedAt.get(wait) ?? 0) < (wait.listsReadForMs ?? 0)) return;
  const row = rowPartOf(query);
  const [first] = query.selector.parts;
  const isByName = first && !query.scope && (seeksName || (holdsOwnSearch() && !new Layers().all[0]));
  const name = row ? row.hasText : isByName ? nameIn(first) : undefined;
  const part = row ?? (name && first);
  if (!part || (row && findRows(row).length > 0) || !mayHoldMore()) return;
  const selector = { source: query.selector.source, parts: [part] };
  if (!row && findShown([selector]).length > 0) return;
  requireSettled('loading', wait);
  throw new EndWait({ status: 'read-lists', row: { selector, name: name?.value } });
}

export function explainAbsence(query: Query, options: QueryOptions, { unscoped }: Candidates): Problem {
  const { selector, scope } = query;
  const problem = (...sentences: (string | undefined)[]): Problem => ({
    code: 'not_found',
    found: sentences.filter(Boolean).join('. '),
  });
  if (scope?.kind === 'row' && findRows({ kind: 'row', hasText: scope.text }).length === 0) {
    return problem(`no row ${quote(scope.text.value)}`, rowMisses(scope.text));
  }
  if (scope && unscoped > 0) return problem(`${unscoped} on the page, but none in ${quote(scope.source)}`);
  const failing = selector.parts.findIndex(
    (_, at) => matchParts(selector.parts.slice(0, at + 1), options).length === 0,
  );
  const part = selector.parts[failing];
  const outer = failing > 0 ? matchParts(selector.parts.slice(0, failing), options) : [];
  if (part?.kind === 'nth') return problem(`only ${outer.length} to count through`);
  const place = outer[0] ? ` inside ${describeInPlace(outer[0].element)}` : '';
  return problem(
    `no such ${part?.kind === 'row' ? 'row' : 'element'}${place}`,
    part && missesOf(part, outer[0]?.element),
  );
}

function explainAmbiguity({ scope }: Query, { best, ignoredContext }: Candidates): Problem {
  const names = best.slice(0, 8).map(({ element }) => describeInPlace(element));
  const unnamed = scope && ignoredContext ? `nothing is headed or labelled ${quote(scope.source)}, and ` : '';
  return {
    code: 'ambiguous',
    found: `${unnamed}${best.length} match equally well: ${listOf(names)}${best.length > names.length ? ', …' : ''}`,
    candidates: names,
    hint: 'add a context that names the section or row, or narrow the selector with >>',
  };
}

/** Ignores a context that names nothing on the page, once the page has settled. Returns the warning for that. */
export function ignoreUnmatchedContext(query: Query, candidates: Candidates, wait: Wait): string | undefined | NotYet {
  if (!candidates.ignoredContext || !query.scope) return undefined;
  if (candidates.best.length > 1) return new NotYet(() => explainAmbiguity(query, candidates));
  requireSettled('full', wait);
  return `the context ${quote(query.scope.source)} names nothing on the page; went on with the selector's only match`;
}

export interface Picked {
  element: Element;
  warning?: string;
}

export interface PickOptions extends QueryOptions {
  takesFirst?: boolean;
  keep?: (element: Element) => boolean;
}

export function pickOne(query: Query, options: PickOptions, layers: Layers, wait: Wait): Picked | NotYet {
  const candidates = findCandidates(query, options, layers, options.keep);
  const [first, second] = candidates.best;
  if (!first) {
    lookThroughLists(query, wait);
    return new NotYet(() => explainAbsence(query, options, candidates));
  }
  if (second && !options.takesFirst) return new NotYet(() => explainAmbiguity(query, candidates));
  const { element, rank } = first;
  if (candidates.ignoredContext && query.scope?.kind === 'dialog' && element === lastInput.element) {
    return new NotYet(() => ({ code: 'not_found', found: 'no dialog, only the control that was just clicked' }));
  }
  const warning = ignoreUnmatchedContext(query, candidates, wait);
  if (warning instanceof NotYet) return warning;
  if (
    isLikelyEarly(element, query, layers) &&
    (!wait.networkQuiet || timersPending({ ...settings.limits.bringing, otherMs: 0 }))
  )
    requireSettled('full', wait);
  if (options.mode === 'act' && rank % RANK.inner === RANK.otherCase) requireSettled('loading', wait);
  else if (mayBeStale(element) || rank > RANK.whole || isInUnnamedRow(element, query)) requireSettled('brief', wait);
  return { element, warning };
}
