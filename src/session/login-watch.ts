import { type BrowserTool, request as send } from '../browser/browser-tool.js';
import type { StorageState } from '../browser/page/storage-state.js';
import { Deadline, pause } from '../core/deadline.js';
import { SurroundingsError } from '../core/errors.js';
import type { Selector } from '../selectors/types.js';
import type { SiteProfile } from '../workflow/site-profile.js';
import { type BrowserSession, storageStateOf } from './session.js';

export interface LoginRequest {
  baseUrl: string;
  profile: SiteProfile;
  timeoutMs: number;
  signal?: AbortSignal;
  /** A person who can say that they are through. With one, a console that shows no login is not taken at its word. */
  person?: { ask(): void; hasAnswered: boolean };
}

export interface Login {
  state: StorageState;
  wasAsked: boolean;
  /** The console's, and those that the login went through. */
  origins: string[];
}

/** A person sets the pace, so looking a few times a second misses nothing. */
const LOOK_EVERY_MS = 200;
const LOOK_TIMEOUT_MS = 500;

/** How long the console must stay in view. One that has shown no login yet may still send us there from a script. */
const STAY_MS = { afterLogin: 1000, afterLoginIfBusy: 5000, withNoLogin: 8000 };

/** The later stages of a login, which a site profile's `login` does not name. */
const SECRET_FIELDS =
  'input[type=password], input[autocomplete=one-time-code], input[name*=otp i], input[name*=mfa i], input[name*="2fa" i]';
const SECRET_FIELD: Selector = { source: SECRET_FIELDS, parts: [{ kind: 'css', css: SECRET_FIELDS }] };

/** Opens the console, and waits until the person has been through its login and is back. */
export async function watchLogin(session: BrowserSession, request: LoginRequest): Promise<Login> {
  const { baseUrl, signal, person } = request;
  const browser = await session.browser(signal);
  const deadline = new Deadline(request.timeoutMs, signal);
  const view = await LoginView.open(browser, request);
  let disproved = '';
  while (!deadline.expired) {
    await view.look();
    const isUnsure = view.hasStayed && !view.wasAsked && person !== undefined;
    if (person?.hasAnswered || (view.hasStayed && !isUnsure)) {
      const state = await storageStateOf(browser, signal);
      const attempt = JSON.stringify(state);
      // Where the login is on the console's own origin, no address tells its last stage from the console.
      const needsProof = view.wasAskedOnConsole && !person?.hasAnswered;
      if (!needsProof || (attempt !== disproved && (await letsIn(session, state, request)))) {
        return { state, wasAsked: view.wasAsked, origins: [...view.origins] };
      }
      disproved = attempt;
    }
    if (view.hasStayed) person?.ask();
    await pause(LOOK_EVERY_MS, signal);
  }
  const seconds = Math.ceil(request.timeoutMs / 1000);
  throw new SurroundingsError(
    'login_required',
    `The login to ${baseUrl} was not finished within ${seconds} s, and nothing was kept. --timeout allows more time.`,
  );
}

async function letsIn(session: BrowserSession, storageState: StorageState, request: LoginRequest): Promise<boolean> {
  const context = await session.newContext({ storageState, signal: request.signal });
  try {
    const view = await LoginView.open(context, request);
    const deadline = new Deadline(STAY_MS.afterLogin, request.signal);
    do {
      await pause(LOOK_EVERY_MS, request.signal);
      await view.look();
    } while (!deadline.expired);
    return view.isOnConsole;
  } finally {
    await context.close();
  }
}

/** What one tab has shown so far. */
class LoginView {
  readonly origins: Set<string>;
  wasAsked = false;
  wasAskedOnConsole = false;
  #arrivedAt: number | undefined;
  #isSettled = false;

  private constructor(
    private readonly browser: BrowserTool,
    private readonly request: LoginRequest,
  ) {
    this.origins = new Set([new URL(request.baseUrl).origin]);
  }

  static async open(browser: BrowserTool, request: LoginRequest): Promise<LoginView> {
    await browser.execute({ action: 'goto', url: request.baseUrl, timeoutMs: 60_000 }, request.signal);
    return new LoginView(browser, request);
  }

  get isOnConsole(): boolean {
    return this.#arrivedAt !== undefined;
  }

  get hasStayed(): boolean {
    if (this.#arrivedAt === undefined) return false;
    const afterLogin = this.#isSettled ? STAY_MS.afterLogin : STAY_MS.afterLoginIfBusy;
    return performance.now() - this.#arrivedAt >= (this.wasAsked ? afterLogin : STAY_MS.withNoLogin);
  }

  async look(): Promise<void> {
    const { baseUrl, signal } = this.request;
    const profile = { ...this.request.profile, login: [...this.request.profile.login, SECRET_FIELD] };
    const request = { action: 'login_state', profile, baseUrl, timeoutMs: LOOK_TIMEOUT_MS } as const;
    const { loginState } = await send(this.browser, request, signal);
    const origin = /^https?:/.test(loginState.url) ? new URL(loginState.url).origin : undefined;
    const isHome = origin === new URL(baseUrl).origin;
    const isLoginShown = loginState.loginShown;
    if (origin !== undefined) this.origins.add(origin);
    this.wasAsked ||= isLoginShown || (origin !== undefined && !isHome);
    this.wasAskedOnConsole ||= isLoginShown && isHome;
    this.#isSettled = loginState.settled;
    this.#arrivedAt = isHome && !isLoginShown ? (this.#arrivedAt ?? performance.now()) : undefined;
  }
}
