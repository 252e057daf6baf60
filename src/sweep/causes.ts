// Why a workflow got its verdict. Causes are told apart by codes and facts, never by the words of a message.

import { ERROR_CODES, isErrorCode } from '../core/error-codes.js';
import { InputError } from '../core/errors.js';
import type { RunRecord } from '../report/run-record.js';
import type { WorkflowStep } from '../workflow/definition.js';

export interface Cause {
  /** An error code, or one of `SWEEP_CAUSES`. */
  code: string;
  /** What the workflows of one group share besides the code, such as `fill textbox[name=…]`. */
  at?: string;
  /** The step that failed. */
  stepId?: string;
  /** What is particular to this workflow. */
  message: string;
}

/** The causes that are no errors. A new row also goes into docs/sweep.md. */
export const SWEEP_CAUSES = {
  completed: 'it ran to its end',
  write_held: 'it ran up to its first write, which was stopped',
  no_example: 'a required parameter has no example',
  no_row: 'the console has no object to try it on',
  list_unread: 'the list of its resource could not be read',
  is_login: 'a login is not swept',
  no_create: 'the resource has no create that can run',
  no_delete: 'the resource has no delete that can run',
  name_not_typed: 'the create never types {name}',
  name_not_used: 'it does not choose its object by {name}',
  changes_others: 'it runs a workflow that changes another resource',
  not_in_cycle: 'it is not a create, read, update or delete of one object',
  earlier_failed: 'an earlier workflow of its resource failed',
};

export function sweepCause(code: keyof typeof SWEEP_CAUSES, message: string = SWEEP_CAUSES[code]): Cause {
  return { code, message };
}

export function meaningOf(code: string): string {
  if (isErrorCode(code)) return ERROR_CODES[code][1];
  return new Map(Object.entries(SWEEP_CAUSES)).get(code) ?? code;
}

/** For a workflow that cannot be read or planned. Any other error is thrown again. */
export function causeOfError(error: unknown): Cause {
  if (error instanceof InputError) return { code: error.code, message: error.message };
  throw error;
}

/** `steps` are those of the run's plan, by id. */
export function causeOfFailure(run: RunRecord, steps: ReadonlyMap<string, WorkflowStep>): Cause {
  const { code = 'step_failed', message = '' } = run.error ?? {};
  return { code, at: placeOfFailure(run, steps.get(run.failedAtStep ?? '')), stepId: run.failedAtStep, message };
}

function placeOfFailure({ error, failure, conditions, writes }: RunRecord, step?: WorkflowStep): string | undefined {
  const condition = conditions.find(({ status }) => status === 'failed');
  if (condition) return condition.name;
  const refused = error?.code === 'write_refused' && writes.findLast(({ verdict }) => verdict === 'refused');
  if (refused) return `${refused.method} answered ${refused.status}`;
  if (!step) return undefined;
  const isWait = failure?.phase === 'wait_for';
  const selector = isWait ? step.wait_for : step.selector;
  const words = [step.action, isWait && 'then wait_for', typeof selector === 'string' && shapeOf(selector)];
  return words.filter(Boolean).join(' ');
}

/** A selector without its quoted texts. A generator writes one shape with many labels, and one fix mends them all. */
function shapeOf(selector: string): string {
  return selector.replace(/'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"/g, '…');
}
