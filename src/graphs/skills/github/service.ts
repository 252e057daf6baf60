import { z } from 'zod';
import type { Service } from '../rest/client.js';
import { type Failure, failureByStatus, msUntil, type Reply, retryAfterMs } from '../rest/http.js';
import type { Settings } from '../rest/settings.js';

/** What GitHub asks for after a rate limit that names no time. */
const UNSTATED_WAIT_MS = 60_000;

const Problem = z.object({ message: z.string().optional(), field: z.string().optional(), code: z.string().optional() });
const ErrorBody = z.object({ message: z.string(), errors: z.array(z.union([z.string(), Problem])).catch([]) });

export function githubService(settings: Settings): Service {
  const token = settings.token('GITHUB_TOKEN', 'GH_TOKEN');
  return {
    name: 'GitHub',
    baseUrl: settings.baseUrl('GITHUB_API_URL', 'https://api.github.com'),
    headers: {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${token}`,
      'user-agent': 'catwalk-runner',
      'x-github-api-version': '2022-11-28',
    },
    credentials: [token],
    credentialNames: 'GITHUB_TOKEN',
    failureOf,
  };
}

/** A rate limit comes as 429 or as 403, which is also the status for a lack of permission. */
function failureOf(reply: Reply): Failure | undefined {
  const { status, headers } = reply;
  const failure = failureByStatus(reply, explanation(reply.body));
  if (!failure || (status !== 403 && status !== 429)) return failure;
  const isUsedUp = headers.get('x-ratelimit-remaining') === '0';
  const resetMs = Number(headers.get('x-ratelimit-reset') ?? Number.NaN) * 1000;
  const waitMs = retryAfterMs(headers) ?? (isUsedUp ? msUntil(resetMs, headers) : undefined);
  const isLimited = status === 429 || isUsedUp || waitMs !== undefined || /rate limit/i.test(failure.detail);
  return isLimited ? { ...failure, kind: 'rate-limit', waitMs: waitMs ?? UNSTATED_WAIT_MS } : failure;
}

function explanation(body: unknown): string | undefined {
  const { data } = ErrorBody.safeParse(body);
  if (!data) return undefined;
  const problems = data.errors.map((problem) =>
    typeof problem === 'string' ? problem : (problem.message ?? `${problem.field} is ${problem.code}`),
  );
  return [data.message, ...problems].join('; ');
}
