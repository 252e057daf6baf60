import { Deadline } from '../../core/deadline.js';
import {
  BAR_BINDING,
  type BarEvent,
  type BarMessage,
  type BarView,
  type PersonsWrite,
} from '../../injected/bundles/bar/protocol.js';
import type { Session } from '../cdp/connection.js';
import { extraIn, scriptCalling, tellExtra } from '../page/bundles.js';
import { type Frame, WORLD } from '../page/frame-tree.js';
import type { Tabs } from '../page/tabs.js';
import { changesOf } from '../proof/attribution.js';
import { settle } from '../proof/settling.js';
import { verdictOf } from '../proof/verdicts.js';

const LAST_ANSWER_MS = 5000;

/** The bar of a recording, in every tab. It passes on what the person asks of it, and what each frame shows. */
export class Bar {
  #onEvent: ((event: BarEvent) => void) | undefined;
  #view: BarView = { steps: [], pointingMs: 0 };
  #stopListening: (() => void) | undefined;
  readonly #sessions = new Set<Session>();

  constructor(private readonly driver: Tabs) {}

  attach(session: Session): void {
    this.#sessions.add(session);
    session.on('Target.detachedFromTarget', ({ sessionId }) => this.#sessions.delete(session.attached(sessionId)));
    if (this.#onEvent) this.#install(session);
  }

  open(onEvent: (event: BarEvent) => void): void {
    this.#onEvent = onEvent;
    for (const session of this.#sessions) this.#install(session);
    this.#stopListening = this.driver.changes.listen(() => this.driver.fault && onEvent({ kind: 'gone' }));
  }

  show(view: BarView): void {
    this.#view = view;
    for (const frame of this.#frames) this.#draw(frame);
  }

  /** Lets the page show what the last input did, if it is still there, and takes the bar away. */
  async close(): Promise<PersonsWrite[]> {
    const { driver } = this;
    const time = new Deadline(LAST_ANSWER_MS);
    const lastLook = async (): Promise<void> => {
      await driver.until(() => driver.traffic.log.writes.every(({ isOver }) => isOver), time);
      await settle(driver, driver.limits.settle.brief, time);
    };
    // The recording is saved whatever has become of the page.
    await time.race(lastLook()).catch(() => {});
    await time.renewed().race(Promise.all(this.#frames.map((frame) => tellExtra(frame, 'bar', 'removeBar'))));
    this.#stopListening?.();
    this.#onEvent = undefined;
    return changesOf(driver.traffic.log)
      .filter(({ cause }) => cause.kind === 'press')
      .map((write) => ({
        inputMs: Number(write.cause.stepId),
        method: write.method,
        isRefused: verdictOf(write) === 'refused',
      }));
  }

  get #frames(): Frame[] {
    return this.driver.tabs.flatMap(({ frames }) => frames.all);
  }

  #install(session: Session): void {
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      if (name !== BAR_BINDING) return;
      const frame = this.#frames.find(({ world }) => world?.session === session && world.id === executionContextId);
      if (frame) this.#receive(JSON.parse(payload), frame);
    });
    session.tell('Runtime.addBinding', { name: BAR_BINDING, executionContextName: WORLD });
    const source = scriptCalling('bar', 'startBar');
    session.tell('Page.addScriptToEvaluateOnNewDocument', { source, worldName: WORLD, runImmediately: true });
  }

  #receive(message: BarMessage, frame: Frame): void {
    if (message.kind === 'hello') this.#draw(frame);
    else if (message.kind !== 'scene') this.#onEvent?.(message);
    else {
      const { input, timeMs, url } = message.scene;
      // The log puts each write down to the last input, which here is known by its time.
      if (input) this.driver.traffic.beginAction({ stepId: String(timeMs), kind: input.kind }, url);
      const pageUrl = this.driver.tabs.find(({ frames }) => frames.get(frame.id))?.url ?? url;
      this.#onEvent?.({ kind: 'scene', scene: { ...message.scene, frameId: frame.id, pageUrl } });
    }
  }

  /** A document that is on its way out cannot be drawn in, and the next one asks for itself. */
  #draw(frame: Frame): void {
    if (!this.#onEvent) return;
    // A page that shows a `confirm()` answers nothing for as long as the person likes, and is not frozen.
    extraIn(this.driver, frame, 'bar', new Deadline(Number.POSITIVE_INFINITY))
      .showBar(this.#view)
      .catch(() => {});
  }
}
