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
  action: 'navigate' | 'click' | 'fill' | 'fill-list' | 'select' | 'check' | 'uncheck' | 'key-press' | 'upload';
  url?: string;
  /** Absent from the `fill` of a secret field. On a click, the answer to a `prompt()`. */
  value?: string;
  /** Of `fill-list` and a multi-select. Of `upload`, the names of the files. */
  values?: string[];
  key?: string;
  count?: 2;
  button?: 'right';
  dialog?: 'accept' | 'dismiss';
}

type Fields = Omit<IntentStep, 'id' | 'gestureIds' | 'startMs' | 'timeMs'>;

function fieldsOf(gesture: RecordedGesture): Fields | undefined {
  switch (gesture.kind) {
    case 'navigate':
      return { action: 'navigate', url: gesture.url };
    case 'click':
      return { action: 'click', count: gesture.count, button: gesture.button };
    case 'type':
      return { action: 'fill', value: gesture.value };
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

/** A later gesture may change or remove earlier steps, so fold the whole list again after each. */
export function foldGestures(gestures: readonly RecordedGesture[]): IntentStep[] {
  return gestures.flatMap((gesture) => {
    const { id, timeMs } = gesture;
    const fields = fieldsOf(gesture);
    const { key: _key, ...target } = ('target' in gesture && gesture.target) || { key: '' };
    return fields ? [{ id, gestureIds: [id], startMs: timeMs, timeMs, ...target, ...fields }] : [];
  });
}
