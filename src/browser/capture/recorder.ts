import { Deadline, LATE } from '../../core/deadline.js';
import type { Address, RecorderApi } from '../../injected/bundles/protocol.js';
import {
  GESTURE_BINDING,
  type GestureTarget,
  type RecordedGesture,
  type RecorderMessage,
} from '../../injected/bundles/recorder/protocol.js';
import type { Session } from '../cdp/connection.js';
import { scriptCalling } from '../page/bundles.js';
import { ignoreDetach, registerFrame } from '../page/frame-search.js';
import { type Frame, WORLD } from '../page/frame-tree.js';
import type { SessionKind, Tab } from '../page/tab.js';
import type { Tabs } from '../page/tabs.js';

/** A frozen frame must not hold up the recording for ever. */
const ANSWER_MS = 15_000;
/** A write or a navigation that begins within this time of an idle click is taken for its effect. */
const EFFECT_MS = 500;

type Unstamped<Gesture> = Gesture extends unknown ? Omit<Gesture, 'id' | 'timeMs'> : never;

/** Unlike `Tabs.ask`, it works in any tab, and never takes a page that waits for the person for frozen. */
async function askFrame<Method extends keyof RecorderApi>(
  { world }: Frame,
  method: Method,
  ...args: Parameters<RecorderApi[Method]>
): Promise<ReturnType<RecorderApi[Method]> | undefined> {
  if (!world) return undefined;
  const expression = `catwalk.extra(...${JSON.stringify([method, ...args])})`;
  const call = world.session.send('Runtime.evaluate', {
    expression,
    uniqueContextId: world.uniqueId,
    returnByValue: true,
  });
  const answer = await new Deadline(ANSWER_MS).race(call.catch(() => undefined));
  return answer === LATE ? undefined : answer?.result.value;
}

async function pathTo(tab: Tab, frame: Frame): Promise<string[] | undefined> {
  const parent = tab.frames.get(frame.parentId);
  if (!parent) return [];
  await new Deadline(ANSWER_MS).race(registerFrame(parent, frame).catch(ignoreDetach));
  const [outer, own] = await Promise.all([pathTo(tab, parent), askFrame(parent, 'selectorOfFrame', frame.id)]);
  return outer && own ? [...outer, own] : undefined;
}

/** A frame has confirmed its addresses alone. This gives one that no other frame of the tab has a match for. */
async function addressInTab(tab: Tab, frame: Frame, addresses: [Address, ...Address[]]): Promise<Address> {
  const rivals = tab.frames.all.filter((other) => other !== frame && !other.navigation);
  const answers = await Promise.all(rivals.map((other) => askFrame(other, 'findsAny', addresses)));
  const isFree = (_address: Address, at: number): boolean => !answers.some((finds) => finds?.[at]);
  const [first] = addresses;
  if (isFree(first, 0)) return first;
  const path = await pathTo(tab, frame);
  if (path?.length) return { ...first, selector: [...path, first.selector].join(' >> ') };
  return addresses.find(isFree) ?? first;
}

/** Passes on what a person does in the tool's tabs, in the order in which they did it. */
export class Recorder {
  #onGesture: ((gesture: RecordedGesture) => void) | undefined;
  /** Each with the id of the script that starts the recorder in its new documents. */
  readonly #sessions = new Map<Session, string | undefined>();
  /** By a target's key and selector. Every keystroke names the same target. */
  readonly #addresses = new Map<string, Promise<Address>>();
  #queue: Promise<unknown> = Promise.resolve();
  #count = 0;
  #idle: { id: string; timeMs: number } | undefined;
  /** The address that each tab's page has itself asked for. */
  readonly #asked = new WeakMap<Tab, string>();

  /** The tabs that show a dialog of the browser's own, by its type. They answer nothing meanwhile. */
  readonly #dialogs = new WeakMap<Tab, string>();
  /** Where the last gesture was made. */
  #lastTab: Tab | undefined;

  constructor(private readonly driver: Tabs) {}

  get isOn(): boolean {
    return this.#onGesture !== undefined;
  }

  attach(session: Session, kind: SessionKind, tab: Tab): Promise<unknown>[] {
    this.#sessions.set(session, undefined);
    session.on('Target.detachedFromTarget', ({ sessionId }) => this.#sessions.delete(session.attached(sessionId)));
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      if (name !== GESTURE_BINDING) return;
      const frame = tab.frames.all.find(({ world }) => world?.session === session && world.id === executionContextId);
      this.#receive(JSON.parse(payload), tab, frame);
    });
    session.on('Network.requestWillBeSent', ({ type, request: { method } }) => {
      if (type === 'Document' || (type !== 'Ping' && !/^(GET|HEAD|OPTIONS)$/.test(method))) this.#noteEffect();
    });
    session.on('Page.windowOpen', () => this.#noteEffect());
    if (kind === 'tab') {
      this.#watchDialogs(tab);
      this.#watchNavigation(tab);
    }
    return this.isOn ? [this.#install(session)] : [];
  }

  async start(onGesture: (gesture: RecordedGesture) => void): Promise<void> {
    const wasOn = this.isOn;
    this.#onGesture = onGesture;
    if (!wasOn) await Promise.all([...this.#sessions.keys()].map((session) => this.#install(session)));
  }

  async stop(): Promise<void> {
    if (!this.isOn) return;
    for (const [session, identifier] of this.#sessions)
      if (identifier) session.tell('Page.removeScriptToEvaluateOnNewDocument', { identifier });
    const frames = this.driver.tabs.flatMap((tab) => (this.#dialogs.has(tab) ? [] : tab.frames.all));
    await Promise.all(frames.map((frame) => askFrame(frame, 'endRecording')));
    await this.#queue;
    this.#onGesture = undefined;
  }

  /** A session that has ended answers with an error, and has nothing to record. */
  async #install(session: Session): Promise<void> {
    const source = scriptCalling('recorder', 'beginRecording');
    session.tell('Runtime.addBinding', { name: GESTURE_BINDING, executionContextName: WORLD });
    const added = await session
      .send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: WORLD, runImmediately: true })
      .catch(() => undefined);
    this.#sessions.set(session, added?.identifier);
  }

  #pass(gesture: RecordedGesture | Promise<RecordedGesture>): void {
    this.#queue = this.#queue.then(async () => this.#onGesture?.(await gesture));
  }

  #send(gesture: Unstamped<RecordedGesture>): void {
    if (this.isOn) this.#pass({ ...gesture, id: `browser-${++this.#count}`, timeMs: Date.now() });
  }

  #receive(message: RecorderMessage, tab: Tab, frame: Frame | undefined): void {
    if ('traversesTo' in message) {
      this.#asked.set(tab, message.traversesTo);
      return;
    }
    const { gesture, others } = message;
    if (gesture.kind !== 'retract') this.#idle = gesture.isIdle ? { id: gesture.id, timeMs: Date.now() } : undefined;
    const target = 'target' in gesture ? gesture.target : undefined;
    if (target && !gesture.replaces) this.#follow(tab);
    if (!target || !others || !frame) this.#pass(gesture);
    else this.#pass(this.#placed(target, others, tab, frame).then((placed) => ({ ...gesture, target: placed })));
  }

  /** A run works in the newest tab and cannot turn to another, so it has to open the other's address. */
  #follow(tab: Tab): void {
    const last = this.#lastTab;
    this.#lastTab = tab;
    const { tabs } = this.driver;
    if (last && tabs.indexOf(last) > tabs.indexOf(tab)) this.#send({ kind: 'navigate', url: tab.url });
  }

  async #placed(target: GestureTarget, others: Address[], tab: Tab, frame: Frame): Promise<GestureTarget> {
    const name = `${target.key} ${target.selector}`;
    const first = { selector: target.selector, context: target.context };
    const known = this.#addresses.get(name) ?? addressInTab(tab, frame, [first, ...others]).catch(() => first);
    this.#addresses.set(name, known);
    const { selector, context } = await known;
    return { ...target, selector, context, byPosition: / >> nth=\d/.test(selector) || undefined };
  }

  #noteEffect(): void {
    if (this.#idle && Date.now() - this.#idle.timeMs < EFFECT_MS) this.#send({ kind: 'effect', of: this.#idle.id });
    this.#idle = undefined;
  }

  #watchDialogs(tab: Tab): void {
    const { session } = tab;
    session.on('Page.javascriptDialogOpening', ({ type }) => {
      this.#dialogs.set(tab, type);
      if (type !== 'beforeunload') this.#noteEffect();
    });
    session.on('Page.javascriptDialogClosed', ({ result, userInput }) => {
      const open = this.#dialogs.get(tab);
      this.#dialogs.delete(tab);
      if (open !== 'confirm' && open !== 'prompt') return;
      this.#send({ kind: 'answer', accepted: result, text: result && open === 'prompt' ? userInput : undefined });
    });
  }

  /** A navigation that the page did not ask for is the person's. It is judged when it commits, when both are known. */
  #watchNavigation(tab: Tab): void {
    const { session, id } = tab;
    let started: { url: string; timeMs: number } | undefined;
    // A tab that a page opens begins with an address that the page chose.
    let isOpening = this.isOn;
    session.on('Page.frameRequestedNavigation', ({ frameId, url }) => frameId === id && this.#asked.set(tab, url));
    session.on('Page.frameStartedNavigating', ({ frameId, url }) => {
      if (frameId !== id) return;
      started = { url, timeMs: Date.now() };
      if (this.#asked.get(tab) !== url) this.#idle = undefined;
    });
    const commit = (frameId: string): void => {
      if (frameId !== id) return;
      const isPersons = started && !isOpening && this.#asked.get(tab) !== started.url;
      if (started && isPersons && /^https?:/.test(started.url) && this.isOn)
        this.#pass({ kind: 'navigate', ...started, id: `browser-${++this.#count}` });
      if (started) this.#asked.delete(tab);
      started = undefined;
      isOpening &&= tab.url === 'about:blank';
    };
    session.on('Page.frameNavigated', ({ frame }) => commit(frame.id));
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => url === started?.url && commit(frameId));
  }
}
