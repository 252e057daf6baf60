import type { Deadline } from '../../core/deadline.js';
import type { FrameMatchReport, Mode, Point, Problem, Query, WaitFor } from '../../injected/protocol.js';
import { ProtocolError } from '../cdp/connection.js';
import { DocumentGone } from '../failure.js';
import type { Frame } from './frame-tree.js';
import type { Tabs } from './tabs.js';

/** Which frames of a page hold the best matches of a query. */

export interface FrameMatch {
  frame: Frame;
  /** What is left of the query inside that frame. */
  query: Query;
  description: string;
  /** Lower is better, from the first number on. */
  standing: number[];
}

export interface FrameMatches {
  best: FrameMatch[];
  problem?: Problem;
}

/** Shows a frame's script which of its elements holds a child frame. */
export async function registerFrame(parent: Frame, child: Frame): Promise<void> {
  const { world } = parent;
  if (!world || world.adopted.has(child.id)) return;
  const { backendNodeId } = await world.session.send('DOM.getFrameOwner', { frameId: child.id });
  const { object } = await world.session.send('DOM.resolveNode', { backendNodeId, executionContextId: world.id });
  await world.session.send('Runtime.callFunctionOn', {
    objectId: object.objectId,
    functionDeclaration: 'function (id) { catwalk.adoptFrame(id, this); }',
    arguments: [{ value: child.id }],
  });
  world.adopted.add(child.id);
}

export function ignoreDetach(error: unknown): undefined {
  if (error instanceof ProtocolError || error instanceof DocumentGone) return undefined;
  throw error;
}

const compare = (a: number[], b: number[]): number => a.map((value, at) => value - (b[at] ?? 0)).find(Boolean) ?? 0;

export async function searchFrames(
  driver: Tabs,
  query: Query,
  mode: Mode,
  deadline: Deadline,
  awaited?: WaitFor,
): Promise<FrameMatches> {
  const { tab } = driver;
  const matches: FrameMatch[] = [];
  let problem: Problem | undefined;

  const visit = async (frame: Frame, inner: Query, outerDepth: number, isBound: boolean): Promise<void> => {
    // A frame that has not loaded is not waited for.
    const children = tab.frames.childrenOf(frame).filter(({ world, navigation }) => world && !navigation);
    await tab.answer(Promise.all(children.map((child) => registerFrame(frame, child).catch(ignoreDetach))), deadline);
    const report: FrameMatchReport | undefined = await driver
      .ask(frame, deadline, 'matchInFrame', inner, mode, awaited)
      .catch(ignoreDetach);
    if (!report) return;
    problem ??= report.problem;
    const { best } = report;
    if (best && !(best.ignoredContext && isBound)) {
      const standing = [Number(best.ignoredContext), outerDepth + best.depth, best.rank];
      matches.push({ frame, query: inner, description: best.description, standing });
    }
    const visits = report.frames.flatMap(({ frameId, query: rest, depth }) => {
      const child = children.find(({ id }) => id === frameId);
      return child ? [visit(child, rest, outerDepth + depth, isBound || report.binding)] : [];
    });
    await Promise.all(visits);
  };

  await visit(await driver.page(deadline), query, 0, false);
  matches.sort((a, b) => compare(a.standing, b.standing));
  return { best: matches.filter(({ standing }) => compare(standing, matches[0]?.standing ?? []) === 0), problem };
}

export function ancestorsOf(driver: Tabs, frame: Frame): Frame[] {
  const parent = driver.tab.frames.get(frame.parentId);
  return parent ? [parent, ...ancestorsOf(driver, parent)] : [];
}

/** Where a frame's point lies in the tab. Undefined while something covers it there. */
export async function toTab(
  driver: Tabs,
  frame: Frame,
  point: Point,
  guard: boolean,
  deadline: Deadline,
): Promise<Point | undefined> {
  let [child, inner]: [Frame, Point | undefined] = [frame, point];
  for (const parent of ancestorsOf(driver, frame)) {
    inner = inner && (await driver.ask(parent, deadline, 'throughFrame', child.id, inner, guard));
    child = parent;
  }
  return inner;
}
