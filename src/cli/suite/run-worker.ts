import { once } from 'node:events';
import { hostname } from 'node:os';
import { describeRedis } from '../../core/redis.js';
import { countOf } from '../../report/wording.js';
import { JobRunner } from '../../suite/queue/job-runner.js';
import type { QueuedJob } from '../../suite/queue/job-version.js';
import { QueueWorker } from '../../suite/queue/queue-worker.js';
import { nextInterrupt } from '../interrupts.js';
import { openSession } from '../open-session.js';
import type { Settings } from '../settings.js';
import { SuiteProgress } from './progress.js';

export interface WorkerFlags {
  redis: string;
  queue: string;
  jobs: number;
}

/** Works until a signal. The first lets the running cases finish; the second breaks them off and tears them down. */
export async function runWorker(settings: Settings & WorkerFlags): Promise<void> {
  const { redis: url, queue, jobs, baseUrl, cdp, profile, storageState } = settings;
  const place = `the queue "${queue}" of ${describeRedis(url)}`;
  const [stop, interrupt] = [nextInterrupt(), nextInterrupt()];
  const { session, log } = await openSession({ ...settings, baseUrl: undefined });
  const usesSavedLogins = [cdp, profile, storageState].every((source) => source === undefined);
  const runner = new JobRunner({ session, usesSavedLogins, env: process.env, onlyBaseUrl: baseUrl, interrupt, log });
  const progress = new SuiteProgress(process.stderr);
  const name = `${hostname()}:${process.pid}`;
  try {
    const worker = await QueueWorker.start<QueuedJob>({
      url,
      queue,
      name,
      jobs,
      log,
      // A worker with no Chrome must fail now, and not by taking cases that it cannot run.
      prepare: () => session.browser(),
      execute: (ticket, signal) => runner.execute(ticket, signal),
      onEvent: progress.onEvent,
    });
    progress.note(`Worker ${name} is ready for ${countOf(jobs, 'case')} at a time, on ${place}.`);
    if (!stop.aborted) await once(stop, 'abort');
    const stopped = worker.stop();
    progress.note('Stopping: the running cases finish, and no more are taken. A second signal breaks them off.');
    await stopped;
  } finally {
    await session.close();
  }
}
