import type { Suite } from '../suite/suite.js';
import { isTrial, type Trial, type Untried } from './trials.js';

/** What `--grep`, `--tag`, `--shard` and `--last-failed` select: a workflow in a check, a resource under `--write`. */
export interface SweepCase {
  name: string;
  tags: string[];
  /** In the order in which they run. */
  runs: Trial[];
  /** The delete, which is the case's teardown and so also follows a failure or Ctrl-C. */
  cleanUp?: Trial;
  untried: Untried[];
}

export function caseOfOne(one: Trial | Untried): SweepCase {
  const { ref, resource, operation } = one.place;
  const parts = isTrial(one) ? { runs: [one], untried: [] } : { runs: [], untried: [one] };
  return { name: ref, tags: [resource, operation], ...parts };
}

/** The cases that have something to run, as a suite. */
export function suiteOf(label: string, folder: string, cases: SweepCase[]): Suite {
  return {
    file: folder,
    label,
    setup: [],
    warnings: [],
    cases: cases.flatMap(({ name, tags, runs, cleanUp }, index) => {
      const [first] = runs;
      if (!first) return [];
      const { location } = first.run;
      const teardown = cleanUp ? [cleanUp.run] : [];
      return { name, tags, number: index + 1, location, runs: runs.map(({ run }) => run), teardown };
    }),
  };
}
