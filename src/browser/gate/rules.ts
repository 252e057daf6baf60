// What a check lets out of the browser. These are pure functions of a request and of the run's log.

import type { SiteProfile } from '../../workflow/site-profile.js';
import { isRead, matchesAny } from '../proof/attribution.js';
import { mentions } from '../proof/content.js';
import type { Exchange, ProofLog } from '../proof/log.js';
import { signatureOf } from '../proof/repeats.js';

const LOGIN_PATH =
  /(^|[^a-z])(log-?[io]n|sign-?[io]n|o?auth(n|enticate|orize)?|sessions?|token|sso|saml|oidc)([^a-z]|$)/i;

export interface Scene {
  profile: SiteProfile;
  consoleOrigin?: string;
  log: ProofLog;
  /** The writes that have been held so far. */
  held: Exchange[];
}

/** A profile may list the console itself among its login's origins, and that must not open the gate. */
function isLoginOrigin(origin: string | undefined, { profile, consoleOrigin }: Scene): boolean {
  if (origin === undefined || origin === consoleOrigin || profile.apiOrigins?.includes(origin)) return false;
  return profile.origins.includes(origin);
}

function isLogin(request: Exchange, scene: Scene): boolean {
  const { method, type, origin, sender, path } = request;
  if (isLoginOrigin(origin, scene)) return true;
  // A single sign-on ends with a form that the provider's page posts to the console.
  if (method === 'POST' && type === 'Document' && isLoginOrigin(sender, scene)) return true;
  const { causes } = scene.log;
  if (!causes.at(-1)?.signsIn || type === 'Ping') return false;
  // The page that a login leads to may write at once, so the request itself must look like a login too.
  const password = causes.findLast(({ signsIn, text }) => signsIn && text)?.text;
  return (password !== undefined && mentions(request, password)) || (method === 'POST' && LOGIN_PATH.test(path));
}

/** A page that has just loaded subscribes to its data. It may also send again what it could not send before. */
function isSubscription(message: Exchange, { log, held }: Scene): boolean {
  const cause = log.causes.at(-1);
  if (cause && cause.kind !== 'navigation' && !cause.signsIn) return false;
  if (/\bmutation\b/.test(message.body ?? '')) return false;
  if (held.some((write) => signatureOf(write) === signatureOf(message))) return false;
  return !log.causes.some(({ text, signsIn }) => text && !signsIn && mentions(message, text));
}

/** Why a request may leave. Undefined for all that may not. */
export function passageOf(request: Exchange, scene: Scene): 'read' | 'login' | undefined {
  if (isRead(request, scene.profile)) return 'read';
  if (matchesAny(scene.profile.writes ?? [], request)) return undefined;
  if (isLogin(request, scene)) return 'login';
  return request.method === 'WS' && isSubscription(request, scene) ? 'read' : undefined;
}
