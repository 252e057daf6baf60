import type { Extracted, PlannedCondition } from '../catalog/plan-types.js';
import type { LiteralText } from '../selectors/types.js';
import type { BrowserLink } from './browser-link.js';

export const LOGGED_IN = 'user_logged_in';
const ROW_IS_GONE = new Set(['resource_removed_from_list', 'resource_deleted']);
const LIST_IS_SHOWN = new Set(['resource_list_page_visible', 'list_page_visible']);

/** Checks the postconditions of a run's workflows. */
export class Postconditions {
  /** Rows that a child workflow has proved gone: its parent usually ends on another list. */
  readonly #provedGone = new Set<string>();
  readonly #removals: PlannedCondition[];

  constructor(
    all: PlannedCondition[],
    private readonly browser: BrowserLink,
    private readonly extracted: Extracted,
  ) {
    this.#removals = all.filter(({ name }) => ROW_IS_GONE.has(name));
  }

  /** The rows that must be seen during the run for their absence to prove anything. */
  get watchedRows(): LiteralText[] {
    return this.#removals.flatMap((condition) => condition.subject(this.extracted) ?? []);
  }

  /** True if it is verified, false if it is unchecked. Throws if it fails. */
  async check(condition: PlannedCondition, timeoutMs: number): Promise<boolean> {
    const { browser } = this;
    const { name } = condition;
    if (name === LOGGED_IN) return (await browser.send({ action: 'check_login', timeoutMs })).finding.answer === 'yes';
    if (LIST_IS_SHOWN.has(name))
      return (await browser.send({ action: 'check_list_page', timeoutMs })).finding.answer === 'yes';
    const present = name === 'resource_name_in_list';
    const row = present || ROW_IS_GONE.has(name) ? condition.subject(this.extracted) : undefined;
    if (!row) return false;
    const verified = (await browser.send({ action: 'check_row', row, present, timeoutMs })).finding.answer === 'yes';
    if (present) this.#provedGone.delete(row.value);
    else if (verified) this.#provedGone.add(row.value);
    return verified || this.#provedGone.has(row.value);
  }
}
