import { z } from 'zod';
import type { Service } from '../rest/client.js';
import { type Failure, failureByStatus, type Reply, retryAfterMs } from '../rest/http.js';
import type { Settings } from '../rest/settings.js';

const Refusal = z.object({
  ok: z.literal(false),
  error: z.string().default('unknown_error'),
  needed: z.string().optional(),
});

const BAD_CREDENTIALS = ['not_authed', 'invalid_auth', 'account_inactive', 'token_revoked', 'token_expired'];
/** After these, part of the operation may have succeeded. */
const SERVER_FAULTS = ['internal_error', 'fatal_error', 'service_unavailable', 'unknown_error'];

export function slackService(settings: Settings): Service {
  const token = settings.token('SLACK_BOT_TOKEN');
  return {
    name: 'Slack',
    baseUrl: settings.baseUrl('SLACK_API_URL', 'https://slack.com/api'),
    headers: { authorization: `Bearer ${token}` },
    credentials: [token],
    credentialNames: 'SLACK_BOT_TOKEN',
    failureOf,
  };
}

/** Slack reports nearly every error with status 200 and `ok: false`. */
function failureOf(reply: Reply): Failure | undefined {
  const { data } = Refusal.safeParse(reply.body);
  const byStatus = failureByStatus(reply, data?.error);
  if (byStatus || !data) return byStatus;
  const { error, needed } = data;
  if (BAD_CREDENTIALS.includes(error)) return { kind: 'credentials', detail: error };
  if (SERVER_FAULTS.includes(error)) return { kind: 'uncertain', detail: error, transient: true };
  if (/^rate_?limited$/.test(error)) return { kind: 'rate-limit', detail: error, waitMs: retryAfterMs(reply.headers) };
  if (error === 'not_in_channel') return { kind: 'refused', detail: `${error}: invite the app to the channel` };
  return { kind: 'refused', detail: needed ? `${error}: the token needs the scope ${needed}` : error };
}
