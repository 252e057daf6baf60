import type { Deadline } from '../../core/deadline.js';
import { patternsFor } from '../../core/secret-patterns.js';
import { Secrets } from '../../core/secrets.js';
import type { MaskOrder } from '../../injected/bundles/protocol.js';
import type { Session } from '../cdp/connection.js';
import { ignoreNavigation } from '../failure.js';
import { extraIn, scriptCalling, tellExtra } from '../page/bundles.js';
import { WORLD } from '../page/frame-tree.js';
import type { Tabs } from '../page/tabs.js';

/** Keeps secrets out of pictures: for the moment of a screenshot, and all the time while someone watches or records. */
export class Masks {
  /** The secrets of every run on this tool, because what an earlier run typed may still be on the page. */
  readonly secrets = new Secrets();
  /** Each with the id of the script that masks its new documents before their first paint. */
  readonly #sessions = new Map<Session, Promise<string | undefined> | undefined>();
  /** The script that is in force. */
  #script: string | undefined;
  #known: { key: string; order: MaskOrder } | undefined;
  #pictures = 0;

  constructor(
    private readonly driver: Tabs,
    private readonly isWatched: () => boolean,
  ) {}

  learn(values: string[]): void {
    for (const value of values) this.secrets.add(value);
  }

  /** A secret that a step extracts is masked at once. The runner would only report it with the next step. */
  noteRead(text: string): string {
    const { setup, stepId } = this.driver.run;
    if (setup.secretTargets?.some((target) => target.stepId === stepId)) this.secrets.add(text);
    return text;
  }

  attach(session: Session): void {
    session.on('Target.detachedFromTarget', ({ sessionId }) => this.#sessions.delete(session.attached(sessionId)));
    this.#install(session);
  }

  /** Puts the masks up or takes them down, as things now stand. */
  update(): void {
    const { tabs } = this.driver;
    const order = this.isWatched() || this.#pictures > 0 ? this.order() : undefined;
    const script = order && scriptCalling('masks', 'keepMasked', order);
    if (script === this.#script) return;
    this.#script = script;
    for (const session of this.#sessions.keys()) this.#install(session);
    if (!script) for (const frame of tabs.flatMap(({ frames }) => frames.all)) tellExtra(frame, 'masks', 'unmask');
  }

  /** Takes no picture unless every frame has said that it is masked. */
  async during<T>(deadline: Deadline, takePicture: () => Promise<T>): Promise<T> {
    const { driver } = this;
    const order = this.order();
    if (!order) return takePicture();
    this.#pictures++;
    try {
      this.update();
      const frames = driver.tab.frames.all.filter(({ world }) => world);
      const answers = frames.map((frame) =>
        extraIn(driver, frame, 'masks', deadline).confirmMasks(order).catch(ignoreNavigation),
      );
      await Promise.all(answers);
      return await takePicture();
    } finally {
      this.#pictures--;
      this.update();
    }
  }

  /** What a page must hide. Nothing, if the run has no secret. */
  order(): MaskOrder | undefined {
    const { values } = this.secrets;
    const targets = (this.driver.run.setup.secretTargets ?? []).flatMap(({ target }) => target ?? []);
    if (values.length + targets.length === 0) return undefined;
    const key = JSON.stringify([values, targets]);
    if (this.#known?.key === key) return this.#known.order;
    const patterns = values
      .flatMap(patternsFor)
      .map(({ source, flags }) => ({ pattern: source, flags: flags.replace('g', '') }));
    this.#known = { key, order: { patterns, targets } };
    return this.#known.order;
  }

  /** A session that has ended answers with an error, and needs no masks. */
  #install(session: Session): void {
    const source = this.#script;
    void this.#sessions.get(session)?.then((identifier) => {
      if (identifier) session.tell('Page.removeScriptToEvaluateOnNewDocument', { identifier });
    });
    const added =
      source === undefined
        ? undefined
        : session.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: WORLD, runImmediately: true });
    this.#sessions.set(
      session,
      added?.then(
        ({ identifier }) => identifier,
        () => undefined,
      ),
    );
  }
}
