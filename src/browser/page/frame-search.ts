import type { Deadline } from '../../core/deadline.js';
import type { FrameSurvey, Mode, Problem, Query, WaitFor } from '../../injected/protocol.js';
import { ProtocolError } from '../cdp/connection.js';
import { DocumentGone } from '../failure.js';
import type { Driver } from './driver.js';
import type { Frame } from './frame-tree.js';

/** Which frames of a page hold the best matches of a query. */

export interface Sighting {
  frame: Frame;
  /** What is left of the query inside that frame. */
  query: Query;
  description: string;
  /** Lower is better, from the first number on. */
  standing: number[];
}

export interface Sightings {
  best: Sighting[];
  problem?: Problem;
}

/** Shows a frame's script which of its elements holds a child frame. */
export async function introduce(parent: Frame, child: Frame): Promise<void> {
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

export function ignoreDeparture(error: unknown): undefined {
  if (error instanceof ProtocolError || error instanceof DocumentGone) return undefined;
  throw error;
}

const compare = (a: number[], b: number[]): number => a.map((value, at) => value - (b[at] ?? 0)).find(Boolean) ?? 0;

export async function searchFrames(
  driver: Driver,
  query: Query,
  mode: Mode,
  deadline: Deadline,
  awaited?: WaitFor,
): Promise<Sightings> {
  const { tab } = driver;
  const sightings: Sighting[] = [];
  let problem: Problem | undefined;

  const visit = async (frame: Frame, inner: Query, outerDepth: number, isBound: boolean): Promise<void> => {
    // A frame that has not loaded is not waited for.
    const children = tab.frames.childrenOf(frame).filter(({ world, navigation }) => world && !navigation);
    await tab.answer(Promise.all(children.map((child) => introduce(frame, child).catch(ignoreDeparture))), deadline);
    const survey: FrameSurvey | undefined = await driver
      .ask(frame, deadline, 'survey', inner, mode, awaited)
      .catch(ignoreDeparture);
    if (!survey) return;
    problem ??= survey.problem;
    const { best } = survey;
    if (best && !(best.byHint && isBound)) {
      const standing = [Number(best.byHint), outerDepth + best.depth, best.rank];
      sightings.push({ frame, query: inner, description: best.description, standing });
    }
    const visits = survey.frames.flatMap(({ frameId, query: rest, depth }) => {
      const child = children.find(({ id }) => id === frameId);
      return child ? [visit(child, rest, outerDepth + depth, isBound || survey.binding)] : [];
    });
    await Promise.all(visits);
  };

  await visit(await driver.page(deadline), query, 0, false);
  sightings.sort((a, b) => compare(a.standing, b.standing));
  return { best: sightings.filter(({ standing }) => compare(standing, sightings[0]?.standing ?? []) === 0), problem };
}
