import type { GestureTarget, RecordedGesture } from '../injected/bundles/recorder/protocol.js';

/** Folds what a person did into the steps that say what they meant. */

export type { RecordedGesture };

/** Texts are as the page showed them or the person typed them: braces are not escaped, and `url` is absolute. */
export interface IntentStep extends Partial<Omit<GestureTarget, 'key'>> {
  /** Of its first gesture. It stays the same while the step grows. */
  id: string;
  /** The gestures that it was made of. To undo the step, fold again without them. */
  gestureIds: string[];
  /** Unix times of its first and its last gesture, in milliseconds. */
  startMs: number;
  timeMs: number;
  action:
    | 'navigate'
    | 'click'
    | 'hover'
    | 'fill'
    | 'fill-list'
    | 'select'
    | 'check'
    | 'uncheck'
    | 'key-press'
    | 'upload';
  url?: string;
  /** Absent from the `fill` of a secret field. On a click, the answer to a `prompt()`. */
  value?: string;
  /** Of `fill-list` and a multi-select. Of `upload`, the names of the files. */
  values?: string[];
  key?: string;
  count?: 2;
  button?: 'right';
  dialog?: 'accept' | 'dismiss';
  /** A code editor showed only a part of its text, and a line of "…" in `value` stands for the rest. */
  isPartial?: boolean;
}

type Fields = Omit<IntentStep, 'id' | 'gestureIds' | 'startMs' | 'timeMs'>;

function fieldsOf(gesture: RecordedGesture): Fields | undefined {
  switch (gesture.kind) {
    case 'navigate':
      return { action: 'navigate', url: gesture.url };
    case 'click':
      return { action: 'click', count: gesture.count, button: gesture.button };
    case 'hover':
      return { action: 'hover' };
    case 'type':
      return { action: 'fill', value: gesture.value, isPartial: gesture.isPartial };
    case 'add':
      return { action: 'fill-list', values: [gesture.value] };
    case 'choose':
      return { action: 'select', ...(gesture.isMultiple ? { values: gesture.values } : { value: gesture.values[0] }) };
    case 'toggle':
      return { action: gesture.checked ? 'check' : 'uncheck' };
    case 'key':
      return { action: 'key-press', key: gesture.key };
    case 'upload':
      return { action: 'upload', values: gesture.files };
    default:
      return undefined;
  }
}

/** A step, with the control that it is about. */
interface Draft {
  step: IntentStep;
  control?: string;
  turnsPage?: boolean;
}

/** A gesture that counts, with all that it stands for. The first of those gives its place. */
interface Counted {
  gesture: RecordedGesture;
  parts: RecordedGesture[];
}

const SETTERS = new Set<IntentStep['action']>(['fill', 'fill-list', 'select', 'check', 'uncheck']);

/** Leaves out the gestures that did nothing, were taken back, or were only the means to another. */
function countedOf(gestures: readonly RecordedGesture[]): Counted[] {
  const retracted = new Set(gestures.flatMap((gesture) => (gesture.kind === 'retract' ? gesture.ids : [])));
  const effective = new Set(gestures.flatMap((gesture) => (gesture.kind === 'effect' ? gesture.of : [])));
  let all: Counted[] = [];
  for (const gesture of gestures) {
    const ids = ('replaces' in gesture && gesture.replaces) || [];
    const replaced = ids.length > 0 ? all.filter((other) => ids.includes(other.gesture.id)) : [];
    const counted = { gesture, parts: [...replaced.flatMap(({ parts }) => parts), gesture] };
    if (replaced.length === 0) all.push(counted);
    else all = all.flatMap((other) => (other === replaced[0] ? counted : replaced.includes(other) ? [] : other));
  }
  const counts = ({ gesture, parts }: Counted): boolean =>
    !retracted.has(gesture.id) &&
    (!('isIdle' in gesture && gesture.isIdle) || parts.some(({ id }) => effective.has(id)));
  for (const { gesture } of all.filter(counts))
    if ('openedBy' in gesture && gesture.openedBy) effective.add(gesture.openedBy);
  return all.filter(counts);
}

function draftOf({ gesture, parts }: Counted): Draft | undefined {
  const fields = fieldsOf(gesture);
  if (!fields) return undefined;
  const [first = gesture] = parts;
  const { key: control, ...target } = ('target' in gesture && gesture.target) || { key: undefined };
  const stamp = { id: first.id, gestureIds: parts.map(({ id }) => id), startMs: first.timeMs, timeMs: gesture.timeMs };
  return {
    step: { ...stamp, ...target, ...fields },
    control,
    turnsPage: gesture.kind === 'click' && gesture.turnsPage,
  };
}

function joined(earlier: IntentStep, later: IntentStep): IntentStep {
  const step = {
    ...later,
    id: earlier.id,
    startMs: earlier.startMs,
    gestureIds: [...earlier.gestureIds, ...later.gestureIds],
  };
  return later.action === 'fill-list'
    ? { ...step, values: [...(earlier.values ?? []), ...(later.values ?? [])] }
    : step;
}

/**
 * Makes one step of two that set the same control. True if it has. A choice may show or reset other fields, so it is
 * joined only to the step just before it, and a text that is corrected after a choice is typed after it.
 */
function joinToEarlier(drafts: Draft[], draft: Draft): boolean {
  const { step, control } = draft;
  const at = drafts.findLastIndex((other) => other.control === control);
  const earlier = drafts[at];
  const kindOf = ({ action }: IntentStep): string => (action === 'uncheck' ? 'check' : action);
  if (!earlier || !SETTERS.has(step.action) || kindOf(earlier.step) !== kindOf(step) || earlier.step.dialog)
    return false;
  const between = drafts.slice(at + 1).map((other) => other.step);
  const staysInForm = between.every(({ action, role }) => SETTERS.has(action) || role === 'tab');
  if (between.length === 0 || (step.action === 'fill' && between.every(({ action }) => action === 'fill')))
    earlier.step = joined(earlier.step, step);
  else if (step.action === 'fill' && staysInForm) {
    drafts.splice(at, 1);
    drafts.push({ ...draft, step: { ...joined(earlier.step, step), startMs: step.startMs } });
  } else return false;
  return true;
}

/** Only a click can announce a question, so a toggle that asks one is written as the click that it was. */
function answer(drafts: Draft[], { id, accepted, text }: RecordedGesture & { kind: 'answer' }): void {
  const last = drafts.at(-1)?.step;
  if (!last || !/^(click|check|uncheck)$/.test(last.action)) return;
  Object.assign(last, { action: 'click', dialog: accepted ? 'accept' : 'dismiss', value: text });
  last.gestureIds.push(id);
}

function append(drafts: Draft[], draft: Draft): void {
  const { step, control } = draft;
  const last = drafts.at(-1);
  if (joinToEarlier(drafts, draft)) return;
  // The runner turns the pages by itself to reach a row, which may be on another page next time.
  if (step.row !== undefined) while (drafts.at(-1)?.turnsPage) drafts.pop();
  if (step.action === 'navigate' && last?.step.action === 'navigate') last.step = joined(last.step, step);
  else if (step.action === 'key-press' && last?.step.action === 'fill' && last.control === control) {
    // A key with no selector goes to the field that was just filled.
    const {
      selector: _selector,
      context: _context,
      row: _row,
      byPosition: _byPosition,
      isSecret: _isSecret,
      ...bare
    } = step;
    drafts.push({ step: bare });
  } else drafts.push(draft);
}

/** A later gesture may change or remove earlier steps, so fold the whole list again after each. */
export function foldGestures(gestures: readonly RecordedGesture[]): IntentStep[] {
  const drafts: Draft[] = [];
  for (const counted of countedOf(gestures)) {
    const draft = draftOf(counted);
    if (draft) append(drafts, draft);
    else if (counted.gesture.kind === 'answer') answer(drafts, counted.gesture);
  }
  return drafts.map(({ step }) => step);
}
