// Reads a form or a detail view by label, once the page has come to rest.

import type { Deadline } from '../../core/deadline.js';
import type { ShownField } from '../../injected/bundles/protocol.js';
import type { Query } from '../../injected/protocol.js';
import { parseSelector } from '../../selectors/parse.js';
import type { Target } from '../../selectors/types.js';
import { DocumentGone, ignoreNavigation } from '../failure.js';
import { locate } from '../input/locate.js';
import { nameOf } from '../input/progress.js';
import { extraIn } from '../page/bundles.js';
import type { Driver } from '../page/driver.js';
import { ignoreDetach, registerFrame, searchFrames } from '../page/frame-search.js';
import type { Frame } from '../page/frame-tree.js';
import { changesIn } from '../proof/evidence.js';

/** Looking for what cannot be there lasts until the page has settled and its spinners are gone. */
const NOTHING = { selector: parseSelector('html:not(html)') };

/** The frame that has the one match of a target, and what is left of the target in it. */
export async function placeOf(
  driver: Driver,
  target: Target,
  deadline: Deadline,
): Promise<{ frame: Frame; query: Query }> {
  const { frame } = await locate(driver, target, { kind: 'read' }, { expected: `one ${nameOf(target)}`, deadline });
  const { best } = await searchFrames(driver, target, 'observe', deadline.renewed());
  return best[0] ?? { frame, query: target };
}

async function fieldsOf(driver: Driver, frame: Frame, deadline: Deadline, query?: Query): Promise<ShownField[]> {
  const children = driver.tab.frames.childrenOf(frame).filter(({ world, navigation }) => world && !navigation);
  await driver.tab.answer(
    Promise.all(children.map((child) => registerFrame(frame, child).catch(ignoreDetach))),
    deadline,
  );
  const { fields, frameIds } = await extraIn(driver, frame, 'fields', deadline).readFields(frame.id, query);
  for (const child of children.filter(({ id }) => frameIds.includes(id)))
    fields.push(...((await fieldsOf(driver, child, deadline).catch(ignoreNavigation)) ?? []));
  return fields;
}

export async function readFields(driver: Driver, deadline: Deadline, target?: Target): Promise<ShownField[]> {
  const progress = { expected: 'the page to load and settle, to read its fields', deadline };
  for (;;) {
    await locate(driver, NOTHING, { kind: 'see', orSettled: true }, progress);
    const place = target && (await placeOf(driver, target, deadline.renewed()));
    try {
      return await fieldsOf(driver, place?.frame ?? (await driver.page(deadline)), deadline.renewed(), place?.query);
    } catch (error) {
      if (!(error instanceof DocumentGone) || deadline.expired) throw error;
    }
  }
}

/** How often these steps have changed a control or sent a write. */
export function countChanges({ traffic: { log } }: Driver, stepIds: string[]): number {
  return log.edits.filter(({ stepId }) => stepIds.includes(stepId)).length + changesIn(log, stepIds).length;
}
