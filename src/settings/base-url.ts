import { InputError } from '../core/errors.js';

const API_VARIABLES = ['F5XC_API_URL', 'XCSH_API_URL'];

/** The console's address, absolute and with no final slash: the explicit one, else a variable's, else the config's. */
export function resolveBaseUrl(
  explicit: string | undefined,
  env: Readonly<Record<string, string | undefined>>,
  configured?: string,
): string | undefined {
  if (explicit !== undefined) return parseBaseUrl(explicit, 'The base URL');
  if (env.CATWALK_BASE_URL?.trim()) return parseBaseUrl(env.CATWALK_BASE_URL, 'CATWALK_BASE_URL');
  for (const name of API_VARIABLES) {
    const value = env[name]?.trim();
    // These name the tenant's API, which lies under the console's address.
    if (value) return parseBaseUrl(value, name).replace(/(?<!\/)\/api$/, '');
  }
  return configured === undefined ? undefined : parseBaseUrl(configured, "The config's run.baseUrl");
}

function parseBaseUrl(text: string, source: string): string {
  const trimmed = text.trim();
  const absolute = /^[a-z][a-z\d+.-]*:\/\//i.test(trimmed) ? trimmed : `https://${trimmed}`;
  const url = URL.canParse(absolute) && !/^[/.]/.test(trimmed) ? new URL(absolute) : undefined;
  if (url?.username || url?.password) {
    throw new InputError('invalid_base_url', `${source} holds a user name or password. Use "catwalk login" instead.`);
  }
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new InputError(
      'invalid_base_url',
      `${source} is "${text}", which is no http(s) address. Expected one like https://tenant.example.com.`,
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
