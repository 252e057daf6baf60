import type { Protocol } from 'devtools-protocol';
import type { Found, PageLimits, PageSettings, StoppedSubmit, WaitFor } from '../../injected/protocol.js';
import type { Target } from '../../workflow/bound-step.js';
import { completeProfile } from '../../workflow/site-profile.js';
import { type Download, isChange } from '../proof/evidence.js';
import { InputState } from '../proof/input-state.js';
import type { Write } from '../proof/log.js';
import { DEFAULT_TIMEOUT_MS, type RunSetup, type StepSetup } from '../requests.js';

const MOST_CONSOLE_ERRORS = 20;

/** Gives settings and steps numbers that differ from all others, in whichever run. */
let serial = 0;

/** What one run has told the browser, and what the browser has seen during it. */
export class RunState {
  stepId = '';
  /** What the running step allows an input: its time, and whether its workflow may, or must, change something. */
  step = { timeoutMs: DEFAULT_TIMEOUT_MS, mayWrite: false, mustWrite: false, logsIn: false };
  /** The same, of the step that gave the last input. */
  lastInput = { ...this.step };
  waitFor: WaitFor | undefined;
  /** How the step wants a `confirm()` answered, and whether one came. */
  dialog: { answer: 'accept' | 'dismiss'; promptText?: string; seen: boolean } | undefined;
  fileChooser: Protocol.Page.FileChooserOpenedEvent | undefined;
  /** How many downloads the page has asked for, how many Chrome has begun, and the files that have come. */
  readonly downloads = { requested: 0, begun: 0, kept: [] as Download[] };
  lastTarget: Target | undefined;
  /** Went wrong outside any call, and fails the step at its next move. */
  pendingError: Error | undefined;
  input = new InputState();
  /** Where the last target that was acted on is. That frame's timers count like the page's own. */
  target: { frameId: string; isLogin?: boolean; signIn?: Found['signIn'] } | undefined;
  /** What the page said of the last click or key, straight after it. */
  stoppedSubmit: StoppedSubmit | undefined;
  /** The last input had sent nothing, and still had a timer running, when the waiting for it ended. */
  hasUnfinishedWork = false;
  /** The writes whose answer has been waited for. */
  readonly awaitedWrites = new Set<Write>();
  /** The writes that can fail no step any more. */
  readonly closedWrites = new Set<Write>();
  /** The addresses whose refusal a warning has named. */
  readonly warnedOf = new Set<string>();
  /** The profile's `reload_on` has had its one reload. */
  hasReloaded = false;
  lastAlert: string | undefined;
  warnings: string[] = [];
  readonly consoleErrors: string[] = [];
  pageSettings: PageSettings;
  settingsVersion = ++serial;

  constructor(
    limits: PageLimits,
    readonly setup: RunSetup = { profile: completeProfile({}), secrets: [] },
  ) {
    const { baseUrl, secrets } = setup;
    // To the page, what asks for a reload is an error like any other.
    const profile = { ...setup.profile, errors: [...setup.profile.errors, ...(setup.profile.reloadOn ?? [])] };
    const consoleOrigin = baseUrl && new URL(baseUrl).origin;
    this.pageSettings = { profile, consoleOrigin, secrets, limits, watchedRows: [], loginStops: false, run: serial };
  }

  beginStep({ stepId, waitFor, timeoutMs, operation, ...settings }: StepSetup): void {
    this.waitFor = waitFor && { selector: waitFor, step: ++serial };
    this.step = {
      timeoutMs,
      mayWrite: operation !== 'read',
      mustWrite: isChange(operation),
      logsIn: operation === 'login',
    };
    Object.assign(this, { stepId, dialog: undefined, lastTarget: undefined, lastAlert: undefined });
    this.configure({ ...settings, rowMatch: settings.rowMatch ?? this.pageSettings.rowMatch });
  }

  /** The tool may go on being used, and nothing of this run may fail what follows. */
  end(writes: Write[]): void {
    Object.assign(this, { input: new InputState(), pendingError: undefined, waitFor: undefined });
    for (const write of writes) this.closedWrites.add(write);
  }

  /** Frames are sent their settings again only when those have changed. */
  configure(changes: Partial<PageSettings>): void {
    const isSame = (key: keyof PageSettings): boolean =>
      JSON.stringify(changes[key]) === JSON.stringify(this.pageSettings[key]);
    if ((Object.keys(changes) as (keyof PageSettings)[]).every(isSame)) return;
    this.pageSettings = { ...this.pageSettings, ...changes };
    this.settingsVersion = ++serial;
  }

  noteConsoleError(text: string): void {
    if (this.consoleErrors.push(text) > MOST_CONSOLE_ERRORS) this.consoleErrors.shift();
  }

  throwPendingError(): void {
    const { pendingError } = this;
    this.pendingError = undefined;
    if (pendingError) throw pendingError;
  }
}
