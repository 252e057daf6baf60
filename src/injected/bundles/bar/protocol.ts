import type { SeenList } from '../../protocol.js';

/** What Node and the bar of a recording tell each other. Plain data, and no DOM types. */

export const BAR_BINDING = 'catwalkBar';

export type PointingUse = 'assert' | 'extract';

export interface BarView {
  /** The description of each step so far. */
  steps: string[];
  /** The next click points at something, and does not reach the page. */
  pointing?: PointingUse;
  /** When the person last changed `pointing`. A view that was already on its way must not change it back. */
  pointingMs: number;
  notice?: string;
}

/** Something that a later run could wait for. The engine has found it by `selector`. */
export interface Landmark {
  kind: 'status' | 'alert' | 'heading' | 'field' | 'button';
  text: string;
  selector: string;
  /** A dialog lies over it. */
  isCovered: boolean;
}

/** What one frame shows at one moment. */
export interface Scene {
  /** Unix time in milliseconds. */
  timeMs: number;
  url: string;
  landmarks: Landmark[];
  /** Each with the names of all the rows that it shows. */
  lists: SeenList[];
  /** Set if the scene was taken just before the page got an input. `text` is all that the frame showed. */
  input?: { kind: 'press' | 'typing'; isLogin: boolean; text: string };
}

export interface Pointed {
  selector: string;
  context?: string;
  use: PointingUse;
  timeMs: number;
  label: string;
  /** Its text, or the value of a field. */
  text: string;
  isField: boolean;
  byPosition: boolean;
}

export type BarCommand =
  | { kind: 'finish' }
  | { kind: 'undo'; timeMs: number }
  /** Begins to point, or with no `use` gives that up. */
  | { kind: 'point'; use?: PointingUse; timeMs: number }
  /** With no `pointed`, nothing names the element. */
  | { kind: 'pointed'; pointed?: Pointed; timeMs: number };

export type BarMessage = BarCommand | { kind: 'hello' } | { kind: 'scene'; scene: Scene };

/** `pageUrl` is the address of the frame's tab. */
export type FrameScene = Scene & { frameId: string; pageUrl: string };

/** `gone`: the last tab or the browser was closed. */
export type BarEvent = BarCommand | { kind: 'scene'; scene: FrameScene } | { kind: 'gone' };

/** A write to the console, with the time of the person's input that caused it. */
export interface PersonsWrite {
  inputMs: number;
  method: string;
  isRefused: boolean;
}

export interface BarApi {
  /** Listens from now on, ahead of the page's own listeners. */
  startBar(): void;
  showBar(view: BarView): void;
  /** Sends a last scene. */
  removeBar(): void;
}
