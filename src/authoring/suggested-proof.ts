import type { FrameScene, Landmark, PersonsWrite } from '../injected/bundles/bar/protocol.js';
import { isSameList } from '../injected/lists/identity.js';
import { quoteText } from '../selectors/quote.js';
import type { IntentStep } from './intent.js';
import { isTooShort, type NamedValue, substitute } from './step-texts.js';

/** What a recording suggests that a run should wait for, and should prove in the end. */

/** What the page showed and sent while a person worked, each in the order of time. */
export interface Observed {
  scenes: readonly FrameScene[];
  writes: readonly PersonsWrite[];
}

const PREFERRED: Landmark['kind'][] = ['status', 'alert', 'heading', 'field', 'button'];
/** Counts, times and generated ids. */
const CHANGING = /\d|\b(ago|just now|today|yesterday)\b|[\p{L}_-]{24}/iu;
const IN_PROGRESS = /(…|\.\.\.)$|^(\p{L}+ing|please wait)\b/iu;

/** The scene that was taken just before a step's last input. */
export function sceneBefore({ timeMs }: Pick<IntentStep, 'timeMs'>, scenes: Observed['scenes']) {
  return scenes.findLast((scene) => scene.input && scene.timeMs <= timeMs);
}

export function writesOf(step: IntentStep, { scenes, writes }: Observed): PersonsWrite[] {
  const pressedAt = sceneBefore(step, scenes)?.timeMs;
  return /^(fill|navigate)$/.test(step.action) ? [] : writes.filter(({ inputMs }) => inputMs === pressedAt);
}

const lastOfEachFrame = (scenes: Observed['scenes']): FrameScene[] => [
  ...new Map(scenes.map((scene) => [scene.frameId, scene])).values(),
];

/** Whether a run with other values, on another day, would show the same words. */
function isStable(text: string, values: NamedValue[]): boolean {
  // A number in a message may equal a typed one by chance.
  const worded = values.filter(({ value }) => /\p{L}/u.test(value));
  const short = worded.filter(({ value }) => isTooShort(value) && value !== text);
  if (substitute(text, 'other', short) !== text) return false;
  const rest = substitute(text, 'other', worded).replace(/\{[\w-]+\}/g, ' ');
  const holds = ({ value }: NamedValue): boolean =>
    value.length > 2 && rest.toLowerCase().includes(value.toLowerCase());
  return !CHANGING.test(rest) && !worded.some(holds);
}

/**
 * A selector for what a click or a key made appear, with the recorded values still in it. `followsSecret`: a message
 * could repeat a password, which is not known here.
 */
export function waitForOf(
  step: IntentStep,
  observed: Observed,
  values: NamedValue[],
  followsSecret: boolean,
): string | undefined {
  const { scenes } = observed;
  const before = sceneBefore(step, scenes);
  if (!before || !/^(click|key-press)$/.test(step.action)) return undefined;
  const start = scenes.indexOf(before) + 1;
  const next = scenes.findIndex(({ input }, index) => index >= start && input);
  const after = scenes.slice(start, next < 0 ? undefined : next + 1);
  const earlier = lastOfEachFrame(scenes.slice(0, start));
  const old = new Set(earlier.flatMap(({ landmarks }) => landmarks.map(({ selector }) => selector)));
  const writes = writesOf(step, observed);
  if (writes.some(({ isRefused }) => isRefused)) return undefined;

  const isMessage = ({ kind }: Landmark): boolean => kind === 'status' || kind === 'alert';
  const tellsOutcome = ({ kind, text }: Landmark): boolean =>
    !followsSecret &&
    !IN_PROGRESS.test(text) &&
    !before.input?.text.includes(text) &&
    (writes.length > 0 || kind === 'status');
  // A message may come and go. Anything else must have stayed.
  const messages = after.flatMap(({ landmarks }) => landmarks.filter(isMessage).filter(tellsOutcome)).reverse();
  const lasting = lastOfEachFrame(after).flatMap(({ landmarks }) => landmarks.filter((one) => !isMessage(one)));
  const rank = (one: Landmark): number =>
    isMessage(one) && writes.length === 0 ? PREFERRED.length : PREFERRED.indexOf(one.kind);
  const [best] = [...messages, ...lasting]
    .filter(({ selector, text, isCovered }) => !isCovered && !old.has(selector) && isStable(text, values))
    .sort((a, b) => rank(a) - rank(b));
  if (best || observed.writes.length > 0) return best?.selector;
  // An app that keeps its data in the browser sends no write, so only the new row shows that something happened.
  const row = values.find(({ value }) => hasRow(lastOfEachFrame(after), value) && !hasRow(earlier, value));
  return row && `row:has-text(${quoteText(row.value)})`;
}

function hasRow(scenes: Observed['scenes'], name: string): boolean {
  return scenes.some(({ lists }) => lists.some(({ rows }) => rows.includes(name)));
}

/** The row conditions for the parameters whose rows came or went with a write that the console took. */
export function postconditionsOf(
  steps: readonly IntentStep[],
  observed: Observed,
  values: NamedValue[],
  operation: string,
): string[] {
  const writes = steps.flatMap((step) => writesOf(step, observed)).filter(({ isRefused }) => !isRefused);
  const [first, last] = [writes[0], writes.at(-1)];
  if (!first || !last) return [];
  const { scenes } = observed;
  const until = ({ inputMs }: PersonsWrite) => scenes.filter(({ timeMs }) => timeMs <= inputMs);
  const afterwards = scenes.slice(until(last).length);

  const isRemoved = (value: string): boolean => {
    const list = until(last)
      .flatMap(({ lists }) => lists)
      .findLast(({ rows }) => rows.includes(value));
    if (!list || !steps.some(({ row, label }) => row === value || label?.includes(value))) return false;
    const now = afterwards.flatMap(({ lists }) => lists).findLast((other) => isSameList(other, list));
    if (now?.rows.includes(value) === false) return true;
    // An empty list may give way to a notice, and the person may stop before the list is drawn again.
    return operation === 'delete' && (now === undefined || last.method === 'DELETE');
  };
  const isAdded = ({ name, value }: NamedValue): boolean => {
    const isTyped = steps.some((step) => step.value === value && step.action !== 'select');
    if (!isTyped || hasRow(until(first), value)) return false;
    if (hasRow(scenes, value)) return true;
    // The new row may be on another page of the list, or the console may have opened the object's own page.
    const beganAtList = sceneBefore(steps[0] ?? { timeMs: 0 }, scenes)?.lists.length === 1;
    return name === 'name' && /^(create|clone)$/.test(operation) && beganAtList;
  };
  return values
    .filter(({ value }, index) => values.findIndex((other) => other.value === value) === index)
    .flatMap((named) => {
      if (isRemoved(named.value)) return `resource_removed_from_list: {${named.name}}`;
      return isAdded(named) ? `resource_name_in_list: {${named.name}}` : [];
    });
}
