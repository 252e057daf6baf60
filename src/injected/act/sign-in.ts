// Whether an input is part of a login. A check lets a login's request out, so a password field somewhere on the page
// is not enough: the form that creates a user has one too.

import { shownText } from '../dom/page-text.js';
import { queryAll } from '../dom/shadow-roots.js';
import { ancestryOf, closest, isWithin } from '../dom/tree.js';
import { isRendered } from '../dom/visibility.js';
import { findShown } from '../find/query.js';
import type { Found } from '../protocol.js';
import { settings } from '../settings.js';

const BUTTONS = 'button, [role="button"], input[type="submit"]';
const CREDENTIALS = `input:is([type="password"], [autocomplete~="username"], [autocomplete~="one-time-code"],
  [name*="otp" i], [name*="mfa" i], [name*="2fa" i])`;
const TEXT_FIELDS = 'textarea, input:not([type="hidden"], [type="checkbox"], [type="submit"], [type="button"])';
/** A user, a password, and a tenant or a code. */
const MOST_LOGIN_FIELDS = 3;

function saysSignIn(button: Element): boolean {
  return /^(log|sign)[ -]?(in|on)\b/i.test(button instanceof HTMLInputElement ? button.value : shownText(button));
}

export function signInOf(target: Element | null | undefined): Found['signIn'] {
  if (!target) return undefined;
  const shown = (css: string, root: Element): Element[] => queryAll(css, root).filter(isRendered);
  const holdsForm = (element: Element): boolean =>
    shown(CREDENTIALS, element).length * shown(BUTTONS, element).length > 0;
  const form = closest(target, 'form') ?? ancestryOf(target).find(holdsForm);
  if (!form) return undefined;
  if (findShown(settings.profile.login).some((named) => isWithin(target, named) || isWithin(named, form)))
    return 'certain';
  const passwords = shown('input[type="password"]', form);
  const setsPassword =
    passwords.length > 1 || passwords.some((field) => field.matches('[autocomplete~="new-password"]'));
  if (setsPassword) return undefined;
  const pressed = closest(target, `${BUTTONS}, a`);
  if ((pressed ? [pressed] : shown(BUTTONS, form).slice(0, 1)).some(saysSignIn)) return 'certain';
  return shown(CREDENTIALS, form).length > 0 && shown(TEXT_FIELDS, form).length <= MOST_LOGIN_FIELDS
    ? 'possible'
    : undefined;
}
