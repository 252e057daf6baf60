import { type BrowserTool, request } from '../browser/browser-tool.js';
import { messageOf } from '../core/errors.js';
import type { BarEvent, BarView, FrameScene, PersonsWrite, Pointed } from '../injected/bundles/bar/protocol.js';
import type { SiteProfile } from '../workflow/site-profile.js';
import { type Act, type Draft, draftOf, isIntent, type RecordingSetup } from './demonstration.js';
import { foldGestures, type IntentStep, type RecordedGesture } from './intent.js';

const OPENING_MS = 60_000;

export interface RecordingOptions extends RecordingSetup {
  profile: SiteProfile;
  /** Ends the recording, as Finish does. */
  signal: AbortSignal;
  /** The page is open, and the person may begin. */
  onReady(): void;
}

/** Follows a person at the browser until they finish, close the tab or abort `signal`. */
export function recordPerson(browser: BrowserTool, options: RecordingOptions): Promise<Draft> {
  return new RecordingSession(browser, options).run();
}

/** A checkbox's new state is reported a moment after its click, and replaces that. */
function isPartOf({ gestureIds }: IntentStep, gesture: RecordedGesture): boolean {
  const replaced = ('replaces' in gesture && gesture.replaces) || [];
  return [gesture.id, ...replaced].some((id) => gestureIds.includes(id));
}

class RecordingSession {
  readonly #gestures: RecordedGesture[] = [];
  readonly #pointed: Pointed[] = [];
  readonly #scenes: FrameScene[] = [];
  /** The time of each Undo. */
  readonly #undos: number[] = [];
  #mode: Omit<BarView, 'steps'> = { pointingMs: 0 };
  readonly #ending = new AbortController();

  constructor(
    private readonly browser: BrowserTool,
    private readonly options: RecordingOptions,
  ) {}

  async run(): Promise<Draft> {
    const { browser } = this;
    const { profile, baseUrl, startUrl, signal, onReady } = this.options;
    const { signal: ending } = this.#ending;
    const ended = new Promise((resolve) => ending.addEventListener('abort', resolve));
    signal.addEventListener('abort', () => this.#ending.abort());
    await request(browser, { action: 'begin_run', profile, baseUrl, secrets: [] }, signal);
    // The bar listens first, so that a click which only points at something is no gesture.
    await request(browser, { action: 'open_bar', onEvent: (event) => this.#onBar(event) }, signal);
    await request(browser, { action: 'record', onGesture: (gesture) => this.#onGesture(gesture) }, signal);
    const warnings: string[] = [];
    try {
      await request(browser, { action: 'goto', url: startUrl, timeoutMs: OPENING_MS }, ending);
      onReady();
    } catch (error) {
      // A person may begin on a page that is still loading.
      if (!ending.aborted && this.#draft().acts.length === 0) throw error;
    }
    await ended;
    await request(browser, { action: 'stop_recording' }).catch((error) => {
      warnings.push(`The last input may be missing: ${messageOf(error)}`);
    });
    const { writes } = await request(browser, { action: 'close_bar' });
    const draft = this.#draft(writes);
    return { ...draft, warnings: [...draft.warnings, ...warnings] };
  }

  /** A gesture may be reported after the Undo that followed it, so each Undo is applied afresh, by its time. */
  #draft(writes: PersonsWrite[] = []): Draft {
    let [gestures, pointed, hasLostStart] = [this.#gestures, this.#pointed, false];
    const draftUntil = (endMs: number): Draft => {
      const startOf = (act: Act): number => (isIntent(act) ? act.startMs : act.timeMs);
      const acts = [...foldGestures(gestures.filter(({ timeMs }) => timeMs <= endMs)), ...pointed]
        .filter((act) => startOf(act) <= endMs)
        .sort((a, b) => startOf(a) - startOf(b));
      return draftOf({ acts, scenes: this.#scenes, writes, hasLostStart }, this.options);
    };
    for (const undoMs of this.#undos) {
      const { acts } = draftUntil(undoMs);
      const last = acts.at(-1);
      hasLostStart ||= acts.length === 1;
      if (last && isIntent(last)) gestures = gestures.filter((gesture) => !isPartOf(last, gesture));
      else pointed = pointed.filter((other) => other !== last);
    }
    return draftUntil(Number.POSITIVE_INFINITY);
  }

  #onGesture(gesture: RecordedGesture): void {
    this.#gestures.push(gesture);
    this.#show();
  }

  #onBar(event: BarEvent): void {
    switch (event.kind) {
      case 'scene':
        this.#scenes.push(event.scene);
        break;
      case 'point':
        this.#show({ pointing: event.use, pointingMs: event.timeMs });
        break;
      case 'pointed':
        if (event.pointed) this.#pointed.push(event.pointed);
        this.#show({ pointingMs: event.timeMs, notice: event.pointed ? undefined : 'Nothing names that element' });
        break;
      case 'undo':
        this.#undos.push(event.timeMs);
        this.#show();
        break;
      default:
        this.#ending.abort();
    }
  }

  #show(mode: Omit<BarView, 'steps'> = { ...this.#mode, notice: undefined }): void {
    this.#mode = mode;
    const steps = this.#draft().workflow.steps.map(({ description = '' }) => description);
    // A tab that has gone needs no bar, and the session learns of that from its own event.
    request(this.browser, { action: 'show_bar', view: { ...mode, steps } }).catch(() => {});
  }
}
