import type { Address } from '../protocol.js';

/** What the recorder in the page tells Node. Plain data, and no DOM types. */

/** An element, as it was just before the person acted on it. Texts are the page's own: braces are not escaped. */
export interface GestureTarget extends Address {
  /** The same for every gesture on this control, and for no other control. */
  key: string;
  role: string;
  /** What a person would call it. It may be empty. */
  label: string;
  /** The name of its row, where the selector goes by that. */
  row?: string;
  /** Nothing but its place tells it from its like. */
  byPosition?: boolean;
  /** A password, or a field with a secret's name. What is typed into it never leaves the page. */
  isSecret?: boolean;
}

export type PageGesture = {
  /** Earlier gestures that have turned out to be only the means to this one. It takes the place of the first. */
  replaces?: string[];
  /** The click that opened the popup in which this was done. */
  openedBy?: string;
  /** It seems to have done nothing. It counts only once an `effect` or an `openedBy` names it. */
  isIdle?: boolean;
} & (
  | { kind: 'click'; target: GestureTarget; count?: 2; button?: 'right'; turnsPage?: boolean }
  /** Resting on the target opened a menu, which was then used. */
  | { kind: 'hover'; target: GestureTarget }
  /** The whole of what the field now holds. A secret field has no `value`. */
  | { kind: 'type'; target: GestureTarget; value?: string; isPartial?: boolean }
  /** The field took its text as one item of a list, and is empty again. */
  | { kind: 'add'; target: GestureTarget; value: string }
  /** A dropdown now holds `values`. */
  | { kind: 'choose'; target: GestureTarget; values: string[]; isMultiple?: boolean }
  | { kind: 'toggle'; target: GestureTarget; checked: boolean }
  | { kind: 'key'; key: string; target?: GestureTarget }
  /** A page learns only the names of files, and not their folders. */
  | { kind: 'upload'; target: GestureTarget; files: string[] }
  /** An idle gesture did something after all. */
  | { kind: 'effect'; of: string }
  /** Earlier gestures were taken back, as by closing the menu that one opened. */
  | { kind: 'retract'; ids: string[] }
);

export interface Stamp {
  id: string;
  /** Unix time in milliseconds. */
  timeMs: number;
}

/** Something that a person did. */
export type RecordedGesture = Stamp &
  (
    | PageGesture
    /** An address that was typed, a move through the history, or a reload. */
    | { kind: 'navigate'; url: string }
    /** The answer to a `confirm()` or a `prompt()`. */
    | { kind: 'answer'; accepted: boolean; text?: string }
  );

/** The function through which the page reaches Node. */
export const GESTURE_BINDING = 'catwalkGesture';

export type RecorderMessage =
  /** `others` are further addresses of the target, for when another frame has a match of the first. */
  | { gesture: Stamp & PageGesture; others?: Address[] }
  /** The page's own script is moving through the history. */
  | { traversesTo: string };
