import { PageFailure } from '../browser/failure.js';
import type { Finding, WorkflowScope } from '../browser/requests.js';
import type { PlannedCondition, PlannedWorkflow } from '../catalog/plan-types.js';
import { ToolError } from '../core/errors.js';
import type { LiteralText } from '../selectors/types.js';
import type { BrowserLink } from './browser-link.js';
import { withDescendants } from './outline.js';
import type { ResultBuilder } from './result-builder.js';

type When = 'before' | 'after';

/** A condition does not hold, or has to and cannot be shown to. */
export class ConditionFailure extends ToolError {
  constructor(
    readonly condition: PlannedCondition,
    readonly when: When,
    override readonly cause: PageFailure,
  ) {
    super(when === 'before' ? 'precondition_failed' : 'postcondition_failed', cause.message);
  }
}

const isAboutRow = ({ claim }: PlannedCondition): boolean => claim === 'row-present' || claim === 'row-absent';

/** Which steps belong to a workflow, for the browser to tell whose evidence is whose. */
export function scopeOf({ workflow, steps }: PlannedWorkflow): WorkflowScope {
  const all = steps.flatMap(withDescendants);
  const children = all.flatMap(({ child }) => child ?? []);
  const idsUnder = (workflows: PlannedWorkflow[]): string[] =>
    workflows.flatMap((child) => child.steps.flatMap(withDescendants)).map(({ id }) => id);
  const inChildren = new Set(idsUnder(children));
  const kindsOf = (each: PlannedWorkflow['workflow']): string[] => [each.resource].flat();
  const alike = children.filter((child) => kindsOf(child.workflow).some((kind) => kindsOf(workflow).includes(kind)));
  // A stack of several kinds of object has no list of its own, so there every child speaks for it.
  const isStack = alike.length === 0 && new Set(children.flatMap((child) => kindsOf(child.workflow))).size > 1;
  const ids = all.map(({ id }) => id);
  return {
    operation: workflow.operation,
    span: {
      own: ids.filter((id) => !inChildren.has(id)),
      all: ids,
      sameResource: idsUnder(isStack ? children : alike),
    },
  };
}

/** Checks the pre- and postconditions of a run's workflows, and enters each answer in the result. */
export class Conditions {
  readonly #rows: PlannedCondition[];

  constructor(
    all: PlannedCondition[],
    private readonly browser: BrowserLink,
    private readonly results: ResultBuilder,
    private readonly verify: boolean,
  ) {
    this.#rows = all.filter(isAboutRow);
  }

  /** The rows to look out for during the run. An absence proves something only of a row that was there. */
  get watchedRows(): LiteralText[] {
    const rows = this.#rows.flatMap((condition) => condition.subject(this.results.extracted) ?? []);
    return [...new Map(rows.map((row) => [row.value, row])).values()];
  }

  async checkBefore({ preconditions }: PlannedWorkflow, scope: WorkflowScope, timeoutMs: number): Promise<void> {
    for (const condition of preconditions.filter(isAboutRow)) await this.#check(condition, 'before', scope, timeoutMs);
  }

  /** `staysOnPage`: more steps follow, on the page that this workflow ends on. */
  async checkAfter(
    workflow: PlannedWorkflow,
    scope: WorkflowScope,
    timeoutMs: number,
    staysOnPage: boolean,
  ): Promise<void> {
    // Reading a row back leaves the last page, so the conditions about that page come first.
    const ordered = workflow.postconditions.toSorted((a, b) => Number(isAboutRow(a)) - Number(isAboutRow(b)));
    let unproved: ConditionFailure | undefined;
    for (const condition of ordered) {
      const finding = await this.#check(condition, 'after', scope, timeoutMs, staysOnPage);
      if (finding.answer === 'yes' || !finding.failsRun) continue;
      const expected = 'evidence for or against it, since the console accepted no write from the last click or key';
      unproved ??= new ConditionFailure(
        condition,
        'after',
        new PageFailure('assertion_failed', { expected, found: finding.why }),
      );
    }
    // That nothing was sent says more than that nothing could be seen.
    await this.browser.send({ action: 'check_change', ...scope, timeoutMs });
    if (unproved) throw unproved;
  }

  async #check(
    condition: PlannedCondition,
    when: When,
    scope: WorkflowScope,
    timeoutMs: number,
    staysOnPage = true,
  ): Promise<Finding> {
    const { browser, results, verify } = this;
    const { claim } = condition;
    const ask = async (): Promise<Finding> => {
      if (claim === 'logged-in') return (await browser.send({ action: 'check_login', timeoutMs })).finding;
      if (claim === 'list-shown') return (await browser.send({ action: 'check_list_page', timeoutMs })).finding;
      const row = claim && condition.subject(results.extracted);
      if (!row) return { answer: 'unknown', why: claim ? 'it names no object' : UNKNOWN_CONDITION };
      const check = { row, present: claim === 'row-present', when, ...scope, verify, staysOnPage };
      return (await browser.send({ action: 'check_row', ...check, timeoutMs })).finding;
    };
    try {
      const finding = await ask();
      results.judge(
        condition,
        finding.answer === 'yes' ? { status: 'verified' } : { status: 'unchecked', reason: finding.why },
      );
      return finding;
    } catch (error) {
      // A failure that names a step is that step's, such as a write of it that was refused meanwhile.
      if (!(error instanceof PageFailure) || error.facts.stepId !== undefined) throw error;
      results.judge(condition, { status: 'failed' });
      throw new ConditionFailure(condition, when, error);
    }
  }
}

export const UNKNOWN_CONDITION = 'catwalk has no check for it';
