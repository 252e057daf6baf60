// Which page each recorded step was done on, and what a workflow needs between two steps to be on that page too.

import type { PageOutline } from '../injected/protocol.js';
import { escapePlaceholders } from '../selectors/template.js';
import type { WorkflowStep } from '../workflow/definition.js';

/** One thing that was done on the page, whether or not it is saved. Addresses are written as in a `navigate` step. */
export interface PageUse {
  /** How a message names it, such as `the step click-add`. */
  name: string;
  /** `load` is a `navigate`. `workflow` opens a page too, and then goes on. `edit` gives a field a value. */
  kind: 'load' | 'workflow' | 'press' | 'edit' | 'look';
  from?: string;
  to?: string;
  before?: PageOutline;
  after?: PageOutline;
  wrote?: boolean;
  /** It failed part of the way through a form. */
  leftFormFilled?: boolean;
}

export type Bridge =
  /** The step to put in between, if one is needed. */
  | { step?: Pick<WorkflowStep, 'action'> & Record<string, string>; note?: string }
  /** What left the page in a state that no address brings back. */
  | { blockedBy: PageUse };

/** What takes a replay from the last of `kept` to the page on which `next` began. `earlier` is all that preceded it. */
export function bridgeTo(next: PageUse, earlier: PageUse[], kept: PageUse[]): Bridge {
  if (next.from === undefined || opensPage(next)) return {};
  const previous = kept.at(-1);
  const skipped = earlier.slice(previous ? earlier.indexOf(previous) + 1 : 0).filter(({ kind }) => kind !== 'look');
  if (!previous) return navigateTo(next, earlier);
  const hasMoved = previous.to !== next.from;
  if (skipped.length === 0) return hasMoved ? followOwnMove(previous, next, earlier, kept) : {};
  if (skipped.some(opensPage)) return navigateTo(next, earlier);

  const mover = skipped.findLast(({ from, to }) => from !== to) ?? (hasMoved ? skipped.at(-1) : undefined);
  const closer = previous.after?.layer && !next.before?.layer ? skipped.at(-1) : undefined;
  const leaver = mover ?? closer;
  if (leaver) {
    // What was typed into a dialog went when that closed, so a navigate cannot lose it.
    const wouldLose = unsavedEdits(kept).some(({ before }) => next.before?.layer || !before?.layer);
    return wouldLose ? { blockedBy: leaver } : navigateTo(next, earlier);
  }
  const opener = skipped.findLast((use) => hasOpened(use, next));
  return opener ? { blockedBy: opener } : {};
}

function opensPage({ kind }: PageUse): boolean {
  return kind === 'load' || kind === 'workflow';
}

function navigateTo(next: PageUse, earlier: PageUse[]): Bridge {
  const arrivedAt = earlier.findLastIndex(
    (use, index) => opensPage(use) || use.from !== use.to || use.to !== (earlier[index + 1] ?? next).from,
  );
  const arrival = earlier[arrivedAt];
  const opener = earlier.slice(arrivedAt + 1).findLast((use) => hasOpened(use, next));
  if (opener) return { blockedBy: opener };
  if (arrival?.leftFormFilled && arrival.to === next.from) return { blockedBy: arrival };
  // A dialog is known to belong to an address only where loading that address has shown it.
  if (next.before?.layer && arrival?.kind !== 'load') return { blockedBy: arrival ?? SOMEONE_ELSE };
  return { step: { action: 'navigate', url: next.from ?? '' } };
}

const SOMEONE_ELSE: PageUse = { name: 'something before the recording', kind: 'press' };

/** Whether `use` brought up the dialog, form or tab that `next` began in. */
function hasOpened({ kind, before, after, wrote }: PageUse, next: PageUse): boolean {
  if (kind === 'look' || !before || !after || !next.before) return false;
  // The menus of two rows look alike, so any press may have put one in place of the other.
  if (next.before.layer === 'dialog' && kind === 'press') return true;
  if (next.before.layer && after.layer && !before.layer) return true;
  // A write changes the page for good: a list's first row brings the table's headings with it.
  if (wrote && !after.layer) return false;
  const shown = landmarksOf(next.before);
  return newIn(after, before).some((landmark) => shown.includes(landmark));
}

/**
 * The address changed while no step ran. Either the last input took that long to have its effect, or a person or the
 * page moved on. Where a navigate would be wrong for the first, the workflow waits for the new page instead: that is
 * right for a late effect, and otherwise stops the replay before it acts on the old page.
 */
function followOwnMove(previous: PageUse, next: PageUse, earlier: PageUse[], kept: PageUse[]): Bridge {
  const cause = kept.findLast(({ kind }) => kind !== 'look');
  if (!cause || cause.kind === 'load') return navigateTo(next, earlier);
  const [landmark] = previous.after && next.before ? newIn(next.before, previous.after) : [];
  const wouldLose = unsavedEdits(kept).length > 0 || next.before?.layer !== undefined;
  if (!wouldLose && !(landmark && hasNewId(previous.to, next.from))) return navigateTo(next, earlier);
  return {
    ...(landmark && { step: { action: 'wait', selector: escapePlaceholders(landmark) } }),
    note: `the page went to ${next.from} some time after ${cause.name}. That is taken as its effect, so no navigate was added.`,
  };
}

/** An address with an object's id in it would lead every replay to the object of the recording. */
function hasNewId(from = '', to = ''): boolean {
  const partsOf = (address: string) => address.split(/[/?#&=]/);
  return partsOf(to).some((part) => /\d/.test(part) && !partsOf(from).includes(part));
}

/** The edits since the last write or page load, other than in a search box. */
function unsavedEdits(kept: PageUse[]): PageUse[] {
  const since = kept.slice(kept.findLastIndex((use) => use.wrote || opensPage(use)) + 1);
  return since.filter(({ kind, after }) => kind === 'edit' && after?.fields.length !== 0);
}

function landmarksOf({ titles, fields }: PageOutline): string[] {
  return [...titles, ...fields];
}

function newIn(now: PageOutline, earlier: PageOutline): string[] {
  const known = new Set(landmarksOf(earlier));
  return landmarksOf(now).filter((landmark) => !known.has(landmark));
}
