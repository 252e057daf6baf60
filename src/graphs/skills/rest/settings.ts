import type { RunScope } from '../../engine/skill.js';
import { skillUnavailable } from '../skill-errors.js';

/** A REST skill's environment variables. An error names the variable and never shows its value. */
export class Settings {
  constructor(
    readonly skillName: string,
    readonly env: RunScope['env'],
  ) {}

  optional(name: string): string | undefined {
    return this.env[name]?.trim() || undefined;
  }

  /** The first of the variables that is set. */
  token(...names: string[]): string {
    const name = names.find((candidate) => this.optional(candidate));
    const token = name && this.optional(name);
    if (!token) throw skillUnavailable(this.skillName, `set ${names.join(' or ')} in the environment.`);
    if (/^[!-~]+$/.test(token)) return token;
    throw skillUnavailable(this.skillName, `${name} holds a space or another character that no token has.`);
  }

  /** The address with one final slash, so that a relative path goes beneath it. */
  baseUrl(name: string, fallback?: string): URL {
    const text = this.optional(name) ?? fallback;
    if (text === undefined) throw skillUnavailable(this.skillName, `set ${name} in the environment.`);
    const address = (text.includes('://') ? text : `https://${text}`).replace(/\/*$/, '/');
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (!url || url.username || url.password || url.search || url.hash) {
      throw skillUnavailable(this.skillName, `${name} must be an address with no login, query or fragment in it.`);
    }
    const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
    if (url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback)) return url;
    throw skillUnavailable(this.skillName, `${name} must be https, or the token would travel unencrypted.`);
  }
}
