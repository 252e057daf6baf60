import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Log } from '../../core/log.js';
import { sortableId } from '../../files/work-folder.js';
import { readSavedLogin } from '../../session/saved-login.js';
import type { BrowserSession } from '../../session/session.js';
import type { Environment } from '../../workflow/params.js';
import { lacksBrowser, playCase } from '../case-runner.js';
import { reasonOf } from '../outcome.js';
import { SuiteLogin } from '../suite-login.js';
import { type CaseJob, unpackJob, unpackRuns } from './job.js';
import { JOB_VERSION, type QueuedJob, readJob } from './job-version.js';
import type { CaseReport, Ticket } from './protocol.js';
import { packReport, refusal } from './report-transfer.js';

const MAX_KEPT_LOGINS = 50;

export interface JobRunnerOptions {
  session: BrowserSession;
  /** Whether a case starts from this machine's saved login for its console, and not from the session's. */
  usesSavedLogins: boolean;
  env: Environment;
  /** With it, a case for any other console is refused. */
  onlyBaseUrl?: string;
  /** Breaks off the running cases. Their teardown still follows. */
  interrupt: AbortSignal;
  log: Log;
}

/** What a worker does with a case that it was allowed to run. */
export class JobRunner {
  /** By suite, the one used last at the end. */
  readonly #logins = new Map<string, SuiteLogin>();

  constructor(private readonly options: JobRunnerOptions) {}

  async execute(ticket: Ticket<QueuedJob>, signal: AbortSignal): Promise<CaseReport> {
    const folder = await mkdtemp(join(tmpdir(), 'catwalk-worker-'));
    try {
      const interrupt = AbortSignal.any([signal, this.options.interrupt]);
      // An error here comes before the case starts. It would hit every other case too, so the worker refuses the suite.
      const report = await this.#run(ticket, folder, interrupt).catch((error) => refusal(reasonOf(error)));
      return await packReport({ ...report, jobVersion: JOB_VERSION });
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async #run(
    queued: Ticket<QueuedJob>,
    folder: string,
    interrupt: AbortSignal,
  ): Promise<Omit<CaseReport, 'screenshots'>> {
    const { session, usesSavedLogins, env, onlyBaseUrl, log } = this.options;
    const ticket = { ...queued, payload: readJob(queued.payload) };
    const { baseUrl, pace, retries } = ticket.payload;
    if (onlyBaseUrl !== undefined && baseUrl !== onlyBaseUrl) {
      const message = `It works only on ${onlyBaseUrl}, and the suite is for ${baseUrl ?? 'no base URL'}.`;
      return refusal({ code: 'wrong_console', message });
    }
    const storageState = usesSavedLogins && baseUrl !== undefined ? readSavedLogin(baseUrl, env) : undefined;
    // Not in `folder`, which is removed: a file may be the only copy of a credential, and the report may never arrive.
    const downloadDir = join('.catwalk', 'runs', sortableId());
    const place = { session, storageState, play: { ...pace, downloadDir, log }, plan: { baseUrl, env }, folder };
    const shared = this.#loginFor(ticket);
    const login = await shared.current(place, interrupt);
    if (login.error) return refusal(login.error, login.runs);
    const spec = unpackJob(ticket.payload, env);
    const places = { place: { ...place, plan: { baseUrl, env: spec.env } }, setupPlace: place };
    const outcome = await playCase(spec, shared, places, { retries, interrupt });
    const { error, runs } = await shared.current(place, interrupt);
    if (error) return { outcome, fatal: { reason: error, setup: runs } };
    return {
      outcome,
      fatal: outcome.error && lacksBrowser(outcome) ? { reason: outcome.error, setup: [] } : undefined,
    };
  }

  #loginFor({ channel, payload }: Ticket<CaseJob>): SuiteLogin {
    const login = this.#logins.get(channel) ?? new SuiteLogin(unpackRuns(payload.setup, this.options.env));
    this.#logins.delete(channel);
    this.#logins.set(channel, login);
    for (const suite of [...this.#logins.keys()].slice(0, -MAX_KEPT_LOGINS)) this.#logins.delete(suite);
    return login;
  }
}
