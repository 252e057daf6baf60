import { scrollTo } from '../act/aim.js';
import { noteAwaited } from '../act/awaited.js';
import { arm } from '../act/guard.js';
import { StabilityCheck } from '../act/stability.js';
import { nextFrame } from '../activity/activity.js';
import { findPageError } from '../activity/page-signals.js';
import { EndWait, NotYet, refresh, watch } from '../activity/retry.js';
import { Layers } from '../dom/layers.js';
import { elementAt, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import type { FrameMatchReport, Mode, Point, Query, WaitFor } from '../protocol.js';
import { findCandidates } from './candidates.js';
import { describeInPlace } from './describe.js';
import { matchParts } from './query.js';
import { narrow } from './scopes.js';

/** Each frame has a script of its own. A parent says what is left of a query for each child, and where the child is. */

export const owners = new Map<string, Element>();

export function adoptFrame(frameId: string, owner: Element): void {
  for (const [id, element] of owners) if (!element.isConnected) owners.delete(id);
  owners.set(frameId, owner);
}

/** `A >> B` may have its A out here and its B in the frame, and so may a context and its selector. */
function queryInside(owner: Element, { selector, scope }: Query, mode: Mode, layers: Layers): Query {
  const { parts } = selector;
  const usedUp = parts.findLastIndex(
    (part, at) =>
      at > 0 &&
      part.kind !== 'nth' &&
      matchParts(parts.slice(0, at), { mode }).some(({ element }) => isWithin(owner, element)),
  );
  const isInScope = scope && narrow(scope, [{ element: owner, rank: 0 }], layers).groups.length > 0;
  return { selector: { ...selector, parts: parts.slice(Math.max(0, usedUp)) }, scope: isInScope ? undefined : scope };
}

export function matchInFrame(query: Query, mode: Mode, awaited?: WaitFor): FrameMatchReport {
  refresh(true);
  try {
    noteAwaited(awaited);
    const layers = new Layers();
    const { best, ignoredContext, binding } = findCandidates(query, { mode, hiddenFileInputs: mode === 'act' }, layers);
    const [match] = best;
    return {
      best: match && {
        depth: layers.depthOf(match.element),
        rank: match.rank,
        description: describeInPlace(match.element),
        ignoredContext,
      },
      binding,
      frames: [...owners]
        .filter(([, owner]) => owner.isConnected && isRendered(owner))
        .map(([frameId, owner]) => ({
          frameId,
          query: queryInside(owner, query, mode, layers),
          depth: layers.depthOf(owner),
        })),
      problem: findPageError(),
    };
  } catch (error) {
    if (!(error instanceof EndWait) || error.outcome.status !== 'stopped') throw error;
    return { binding: false, frames: [], problem: error.outcome.problem };
  }
}

function project(owner: Element, point: Point): Point {
  const box = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const scale = owner instanceof HTMLElement && owner.offsetWidth > 0 ? box.width / owner.offsetWidth : 1;
  return {
    x: box.x + scale * (owner.clientLeft + Number.parseFloat(paddingLeft) + point.x),
    y: box.y + scale * (owner.clientTop + Number.parseFloat(paddingTop) + point.y),
  };
}

export async function throughFrame(frameId: string, point: Point, guard: boolean): Promise<Point | undefined> {
  const owner = owners.get(frameId);
  if (!owner) return undefined;
  const stability = new StabilityCheck();
  const isFree = ({ x, y }: Point): boolean => elementAt(x, y) === owner;
  if (!isFree(project(owner, point))) {
    scrollTo(owner, 'center');
    const { x, y } = project(owner, point);
    if (!isFree({ x, y })) scrollBy({ left: x - innerWidth / 2, top: y - innerHeight / 2, behavior: 'instant' });
    // Chrome routes input to a frame by where it was last painted.
    await nextFrame();
  }
  const outcome = await watch({ waitMs: 50, explain: false }, () => {
    const isStable = stability.isStable(owner, owner.getBoundingClientRect());
    const outer = project(owner, point);
    return isStable && isFree(outer)
      ? { point: outer }
      : new NotYet(() => ({ code: 'not_reachable', found: '' }), isStable ? 'change' : 'frame');
  });
  if (outcome.status !== 'done') return undefined;
  // Whatever arrives in this document has missed the frame.
  if (guard) arm({ accepts: () => false });
  return outcome.point;
}
