import type { Session } from '../cdp/connection.js';
import type { ScreencastFrame } from '../requests.js';

/** Sends on the frames of whichever tab is the current one. */
export class Screencast {
  #onFrame: ((frame: ScreencastFrame) => void) | undefined;
  #session: Session | undefined;

  get isRunning(): boolean {
    return this.#onFrame !== undefined;
  }

  get onFrame(): ((frame: ScreencastFrame) => void) | undefined {
    return this.#onFrame;
  }

  watch(session: Session): void {
    session.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      session.tell('Page.screencastFrameAck', { sessionId });
      const timestampMs = metadata.timestamp ? metadata.timestamp * 1000 : Date.now();
      if (session === this.#session) this.#onFrame?.({ jpeg: Buffer.from(data, 'base64'), timestampMs });
    });
  }

  follow(session: Session): void {
    if (this.isRunning) this.#session?.tell('Page.stopScreencast');
    this.#session = session;
    this.sendTo(this.#onFrame);
  }

  sendTo(onFrame: ((frame: ScreencastFrame) => void) | undefined): void {
    if (onFrame) this.#session?.tell('Page.startScreencast', { format: 'jpeg', quality: 85 });
    else if (this.isRunning) this.#session?.tell('Page.stopScreencast');
    this.#onFrame = onFrame;
  }
}
