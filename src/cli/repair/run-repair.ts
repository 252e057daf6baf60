import { resolve } from 'node:path';
import type { Draft } from '../../authoring/repair/drafts.js';
import { repairWorkflow, writeRepair } from '../../authoring/repair/repair.js';
import { isSurroundingsCode } from '../../core/errors.js';
import { coloursFor } from '../../report/colours.js';
import { exitCodeOfResult } from '../exit-code.js';
import { nextInterrupt } from '../interrupts.js';
import { openSession } from '../open-session.js';
import { print, printJson } from '../output.js';
import { newRunFolder } from '../run/evidence.js';
import { withLoginFlags } from '../run/play.js';
import type { Settings } from '../settings.js';
import { jobsFor } from './jobs.js';
import { countsOf, describeOutcome, type Outcome, outcomeOf, outcomeOfUntried } from './outcome.js';

const stopsAll = ({ error }: Outcome): boolean => error?.code === 'aborted' || isSurroundingsCode(error?.code);

export async function runRepair(name: string, settings: Settings & { write?: boolean }): Promise<number> {
  const signal = nextInterrupt();
  const { isMany, baseUrl, prepare } = await jobsFor(name, settings);
  const { session, log } = await openSession({ ...settings, baseUrl });
  const options = { signal, log, timeoutMs: settings.timeout, screenshotDir: newRunFolder() };
  const outcomes: Outcome[] = [];
  const tell = (outcome: Outcome): void => {
    if (outcome.error?.code === 'login_required')
      outcome.error.message = withLoginFlags(outcome.error.message, settings);
    outcomes.push(outcome);
    print(describeOutcome(outcome, coloursFor(process.stdout)));
  };
  /** By absolute path. A child that several workflows run is mended once. */
  const drafts = new Map<string, Draft>();
  try {
    const { jobs, untried } = await prepare(await session.browser(signal), options);
    for (const each of untried) tell(outcomeOfUntried(each));
    for (const job of jobs) {
      if (outcomes.some(stopsAll)) break;
      const repair = await repairWorkflow(await session.browser(signal), job.workflow, job.options, {
        ...options,
        drafts: [...drafts.values()],
      });
      const earlier = ({ file }: Draft) => drafts.get(resolve(file));
      tell(
        outcomeOf(
          job.ref,
          repair,
          repair.files.map((draft) => ({ ...draft, before: earlier(draft)?.after ?? draft.before })),
        ),
      );
      for (const draft of repair.files) drafts.set(resolve(draft.file), draft);
    }
  } finally {
    await session.close();
  }

  const files = [...drafts.values()];
  if (settings.write) writeRepair(files);
  const counts = countsOf(outcomes);
  if (isMany)
    print(`\n${counts.fits} fit, ${counts.repaired} repaired, ${counts.left} left, ${counts['not-tried']} not tried.`);
  if (files.length > 0)
    print(
      settings.write
        ? `Wrote ${files.map(({ file }) => file).join(', ')}.`
        : 'No file was changed. --write applies the diff.',
    );
  const stopped = outcomes.find(stopsAll);
  const status = counts.left > 0 || stopped ? 'left' : counts.repaired > 0 ? 'repaired' : 'fits';
  const written = settings.write ? files.map(({ file }) => file) : [];
  if (settings.json) printJson({ status, counts, written, workflows: outcomes });
  return exitCodeOfResult(status !== 'left', stopped?.error?.code);
}
