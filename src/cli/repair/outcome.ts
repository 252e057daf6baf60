// What a repair prints, for people and as JSON.

import { relative } from 'node:path';
import type { Draft } from '../../authoring/repair/drafts.js';
import type { Change, Repair } from '../../authoring/repair/repair.js';
import { unifiedDiff } from '../../authoring/yaml-edit.js';
import type { HeldWrite } from '../../browser/gate/held-write.js';
import { formatLocation } from '../../core/location.js';
import { type Colours, printable } from '../../report/colours.js';
import { oneLine } from '../../report/terminal.js';
import type { Untried } from '../../sweep/trials.js';

export interface Outcome extends Pick<Repair, 'changes' | 'left'> {
  ref: string;
  status: Repair['status'] | 'not-tried';
  diff: string;
  held: HeldWrite[];
  notTried: string[];
  error?: { code: string; message: string };
}

export function diffOf(files: Draft[]): string {
  return files
    .map(({ file, before, after }) => unifiedDiff(relative('', file).replaceAll('\\', '/'), before, after))
    .join('');
}

/** `fresh` are the files whose changes no earlier workflow has shown. */
export function outcomeOf(ref: string, { status, changes, left, run }: Repair, fresh: Draft[]): Outcome {
  const { held = [], notTried = [], error } = run;
  return { ref, status, changes, diff: diffOf(fresh), left, held, notTried, error };
}

export function outcomeOfUntried({ place, verdict, cause: { code, message } }: Untried): Outcome {
  const status = verdict === 'fail' ? 'left' : 'not-tried';
  return { ref: place.ref, status, changes: [], diff: '', held: [], notTried: [], error: { code, message } };
}

export function describeChange(change: Change): string {
  const { stepId, key, from = '(none)', to = '(none)' } = change;
  return oneLine(`${formatLocation(change)}: step "${stepId}": ${key} ${from} → ${to}`);
}

const indented = (text: string): string => printable(text).replace(/^/gm, '  ');

export function describeOutcome(outcome: Outcome, { bold, dim, green, red, yellow }: Colours): string {
  const { ref, status, changes, left, held, notTried, error, diff } = outcome;
  const verdict = {
    fits: green('FITS'),
    repaired: green('REPAIRED'),
    left: red('LEFT'),
    'not-tried': yellow('NOT TRIED'),
  };
  const reached =
    held.length > 0 ? `its write, ${held.map(({ method, path }) => `${method} ${path}`).join(' and ')}` : 'its end';
  const ending = status === 'fits' || status === 'repaired' ? `. From a fresh start it reached ${reached}.` : '';
  const lines = [
    `${bold(verdict[status])}: ${oneLine(ref + ending)}`,
    error && indented(error.message),
    left &&
      indented(
        `${left.stepId === undefined ? 'Not' : `Step "${left.stepId}" was not`} repaired: ${oneLine(left.reason)}.`,
      ),
    left?.candidates.length && '  The candidates:',
    ...(left?.candidates ?? []).map((candidate) => `    ${oneLine(candidate)}`),
    status === 'left' &&
      changes.length > 0 &&
      '  These changes led up to there. They are unproved, so none is offered:',
    ...changes.flatMap((change) => [`  ${describeChange(change)}`, dim(`    because ${oneLine(change.reason)}`)]),
    notTried.length > 0 && dim(`  Not tried: ${oneLine(notTried.join(', '))}`),
    // As the file has it, so that the output can be given to `git apply`.
    diff.replace(/\n$/, ''),
  ];
  return lines.filter(Boolean).join('\n');
}

export function countsOf(outcomes: Outcome[]): Record<Outcome['status'], number> {
  const counts = { fits: 0, repaired: 0, left: 0, 'not-tried': 0 };
  for (const { status } of outcomes) counts[status]++;
  return counts;
}
