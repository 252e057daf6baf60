import type { RecordedGesture } from '../../injected/bundles/recorder/protocol.js';

/** Passes on what a person does in the tool's tabs. */
export class Recorder {
  onGesture: ((gesture: RecordedGesture) => void) | undefined;

  start(onGesture: (gesture: RecordedGesture) => void): void {
    this.onGesture = onGesture;
  }

  stop(): void {
    this.onGesture = undefined;
  }
}
