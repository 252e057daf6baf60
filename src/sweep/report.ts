// A sweep's result as a grid, as JSON, and as the report behind HTML and JUnit.

import { type Report, type ReportSection, verdictOf } from '../report/report.js';
import { runResultOf } from '../suite/result.js';
import {
  type CauseGroup,
  groupByCause,
  type Leftover,
  type SweepResult,
  type SweepVerdict,
  type Swept,
} from './result.js';

export const VERDICT_WORDS: Record<SweepVerdict, string> = {
  pass: 'passed',
  checked: 'checked',
  fail: 'FAILED',
  'not-tried': 'not tried',
};
const OPERATIONS = ['create', 'read', 'update', 'delete'];

/** A heading row, and then a row for each resource. Any other workflow of a resource gets a row below it. */
export function gridOf(workflows: Swept[]): string[][] {
  const rows = [...new Set(workflows.map(({ place }) => place.resource))].flatMap((resource) => {
    const own = workflows.filter(({ place }) => place.resource === resource);
    const cells = OPERATIONS.map((operation) => own.find(({ place }) => place.operation === operation));
    const others = own.filter((swept) => !cells.includes(swept));
    return [
      ...(cells.some(Boolean) ? [[resource, ...cells.map((cell) => (cell ? VERDICT_WORDS[cell.verdict] : '-'))]] : []),
      ...others.map(({ place, verdict }) => [place.ref, ...OPERATIONS.map(() => ''), VERDICT_WORDS[verdict]]),
    ];
  });
  const hasOthers = rows.some((row) => row.length > OPERATIONS.length + 1);
  return [['resource', ...OPERATIONS, ...(hasOthers ? ['other'] : [])], ...rows];
}

export function countsOf(workflows: Swept[]): Record<SweepVerdict, number> {
  const count = (wanted: SweepVerdict) => workflows.filter(({ verdict }) => verdict === wanted).length;
  return { pass: count('pass'), checked: count('checked'), fail: count('fail'), 'not-tried': count('not-tried') };
}

export function describeGroup({ code, at, meaning }: CauseGroup): string {
  return `${code}${at === undefined ? '' : ` at ${at}`} (${meaning})`;
}

export function describeLeftover({ resource, name, isCertain, remove }: Leftover): string {
  const values = Object.entries(remove.params).map(([key, value]) => `${key}=${String(value)}`);
  const state = isCertain ? 'is still there' : 'may still be there';
  return `${resource} ${name} ${state}. To remove it, run ${remove.workflow} with ${values.join(', ')}.`;
}

/** What `--json` prints. */
export function jsonOfSweep({ status, mode, suite, workflows, leftBehind }: SweepResult) {
  return {
    status,
    mode,
    durationMs: suite.durationMs,
    error: suite.error,
    counts: countsOf(workflows),
    workflows: workflows.map(({ place: { ref, resource, operation }, verdict, cause, run }) => {
      return { ref, resource, operation, verdict, cause, run: run && runResultOf({ record: run }) };
    }),
    causes: groupByCause(workflows).map((group) => ({
      ...group,
      workflows: group.workflows.map(({ place }) => place.ref),
    })),
    leftBehind,
  };
}

/** A section for each workflow, and one for each leftover, because CI systems read only the sections. */
export function reportOfSweep(result: SweepResult, facts: Record<string, string>): Report {
  const { status, suite, workflows, leftBehind } = result;
  const [headers = [], ...rows] = gridOf(workflows);
  const causes = groupByCause(workflows).map((group) => [
    `${group.workflows.length} ${VERDICT_WORDS[group.verdict]}`,
    describeGroup(group),
    group.workflows.map(({ place }) => place.ref).join(', '),
  ]);
  const leftovers = leftBehind.map((leftover): ReportSection => {
    const title = `left behind: ${leftover.resource}`;
    return { title, verdict: 'fail', durationMs: 0, message: describeLeftover(leftover), runs: [] };
  });
  return {
    title: suite.label,
    verdict: suite.error?.code === 'aborted' ? 'aborted' : status,
    startedAt: suite.startedAt,
    durationMs: suite.durationMs,
    facts,
    message: suite.error?.message,
    tables: [
      ...(causes.length > 0 ? [{ title: 'Causes', headers: ['count', 'cause', 'workflows'], rows: causes }] : []),
      { title: 'Resources', headers, rows },
    ],
    sections: [...leftovers, ...workflows.map(sectionOf)],
  };
}

function sectionOf({ place, verdict, cause, run }: Swept): ReportSection {
  const section = { title: place.ref, facts: { Cause: [cause.code, cause.at].filter(Boolean).join(' at ') } };
  if (run) return { ...section, verdict: verdictOf(run), durationMs: run.totalDurationMs, runs: [run] };
  return {
    ...section,
    verdict: verdict === 'fail' ? 'fail' : 'skipped',
    durationMs: 0,
    message: cause.message,
    runs: [],
  };
}
