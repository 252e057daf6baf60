import type { PageSettings, SeenRow, WaitFor } from '../../injected/protocol.js';
import type { Target } from '../../workflow/bound-step.js';
import type { RunSetup, StepSetup } from '../requests.js';

const NO_PROFILE = { busy: [], errors: [], dismiss: [], login: [], dialogs: [], origins: [], reads: [] };
const MOST_CONSOLE_ERRORS = 20;

/** Gives settings and steps numbers that differ from all others, in whichever run. */
let serial = 0;

/** What one run has told the browser, and what the browser has seen during it. */
export class RunState {
  stepId = '';
  waitFor: WaitFor | undefined;
  /** How the step wants a `confirm()` answered, and whether one came. */
  dialog: { answer: 'accept' | 'dismiss'; seen: boolean } | undefined;
  lastTarget: Target | undefined;
  /** Went wrong outside any call, and fails the step at its next move. */
  pendingError: Error | undefined;
  hadInput = false;
  /** The frame of the last target that was acted on. Its timers count like the page's own. */
  inputFrameId: string | undefined;
  /** The page has not been watched to the end of what the last input began. */
  isUnsettled = false;
  /** The page has not been checked for errors since it last changed. */
  isUnchecked = false;
  /** How many writes are known to have ended well. */
  clearedWrites = 0;
  lastAlert: string | undefined;
  warnings: string[] = [];
  readonly consoleErrors: string[] = [];
  readonly seenRows = new Map<string, SeenRow & { frameId: string }>();
  pageSettings: PageSettings;
  settingsVersion = ++serial;

  constructor(readonly setup: RunSetup = { profile: NO_PROFILE, secrets: [] }) {
    const { origins: _origins, reads: _reads, polls: _polls, ...profile } = setup.profile;
    const consoleOrigin = setup.baseUrl && new URL(setup.baseUrl).origin;
    this.pageSettings = {
      profile,
      consoleOrigin,
      secrets: setup.secrets,
      watchedRows: [],
      loginStops: false,
      run: serial,
    };
  }

  beginStep({ stepId, waitFor, ...settings }: StepSetup): void {
    this.waitFor = waitFor && { selector: waitFor, step: ++serial };
    Object.assign(this, { stepId, dialog: undefined, lastTarget: undefined, lastAlert: undefined });
    this.configure(settings);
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
