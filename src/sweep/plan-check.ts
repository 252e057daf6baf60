// A check sweep has two rounds. The first reads the lists, and the second tries each workflow on a row of its list.

import type { Catalog } from '../catalog/catalog.js';
import { isSurroundingsCode } from '../core/errors.js';
import type { RunData } from '../runner/types.js';
import { caseOfOne, type SweepCase } from './cases.js';
import { causeOfError, sweepCause } from './causes.js';
import { type Entry, isValid, removalParamsOf, rowParamOf, type ValidEntry } from './entries.js';
import { givenValue, isTrial, notTried, prepareTrial, type SweepInput, type Trial, type Untried } from './trials.js';

/** Stands for the row's name until the list has been read. */
const ANY_ROW = 'a-row-of-the-list';

/** A workflow that can run once the list `list` has given it a value for `param`. */
interface Waiting {
  entry: ValidEntry;
  param: string;
  list: Trial;
}

/** What the first round made of one list. */
export interface ListReading {
  name: string;
  error?: { code: string; message: string };
  runs?: { record: { data?: RunData } }[];
}

export class CheckPlan {
  /** One for each workflow. Those that need a row have a stand-in for its name, until `withRows`. */
  readonly cases: SweepCase[] = [];
  readonly #waiting = new Map<string, Waiting>();
  /** By reference and address values, so that the workflows of a resource share one reading. */
  readonly #lists = new Map<string, Trial>();

  private constructor(
    private readonly catalog: Catalog,
    private readonly input: SweepInput,
  ) {}

  static async of(catalog: Catalog, entries: Entry[], input: SweepInput): Promise<CheckPlan> {
    const plan = new CheckPlan(catalog, input);
    for (const entry of entries) plan.cases.push(caseOfOne(await plan.#prepare(entry)));
    return plan;
  }

  /** The first round: the lists that these cases need. */
  listsFor(cases: SweepCase[]): SweepCase[] {
    const lists = new Set(cases.flatMap(({ name }) => this.#waiting.get(name)?.list ?? []));
    return [...lists].map(caseOfOne);
  }

  /** The second round: these cases, each with a row that the first round found, or else not tried. */
  withRows(cases: SweepCase[], lists: { cases: ListReading[] }): Promise<SweepCase[]> {
    return Promise.all(
      cases.map(async (item) => {
        const waiting = this.#waiting.get(item.name);
        return waiting ? caseOfOne(await this.#onRow(waiting, lists)) : item;
      }),
    );
  }

  async #prepare(entry: Entry): Promise<Trial | Untried> {
    if (!isValid(entry)) return { place: entry, verdict: 'fail', cause: entry.fault };
    if (entry.definition.operation === 'login') return notTried(entry, sweepCause('is_login'));
    const guessed = removalParamsOf(entry).filter((name) => !givenValue(name, this.input));
    const param = rowParamOf(entry);
    if (param === undefined && guessed.length > 0) {
      const message = `It removes objects that are named after ${guessed.join(', ')}. Give that with --param.`;
      return notTried(entry, sweepCause('no_row', message));
    }
    if (param === undefined || givenValue(param, this.input)) return prepareTrial(entry, this.input);
    const trial = await prepareTrial(entry, this.input, { [param]: ANY_ROW });
    if (!isTrial(trial)) return trial;
    const list = await this.#listOf(trial);
    if (!isTrial(list)) return notTried(entry, sweepCause('list_unread', list.cause.message));
    this.#waiting.set(entry.ref, { entry, param, list });
    return trial;
  }

  async #listOf({ place, run }: Trial): Promise<Trial | Untried> {
    const at = { ...place, ref: `${place.resource}/list`, operation: 'list' };
    try {
      const list = await prepareTrial({ ...at, definition: await this.catalog.get(at.ref) }, this.input, run.params);
      if (!isTrial(list)) return list;
      const key = JSON.stringify([at.ref, list.run.params]);
      const twins = [...this.#lists.values()].filter((other) => other.run.reference === at.ref).length;
      const named = twins === 0 ? list : { ...list, place: { ...at, ref: `${at.ref} #${twins + 1}` } };
      if (!this.#lists.has(key)) this.#lists.set(key, named);
      return this.#lists.get(key) ?? named;
    } catch (error) {
      return notTried(at, causeOfError(error));
    }
  }

  async #onRow({ entry, param, list }: Waiting, lists: { cases: ListReading[] }): Promise<Trial | Untried> {
    const { error, runs = [] } = lists.cases.find(({ name }) => name === list.place.ref) ?? {};
    if (error) {
      const isGeneral = error.code === 'aborted' || isSurroundingsCode(error.code);
      return notTried(entry, isGeneral ? error : { ...sweepCause('list_unread', error.message), at: error.code });
    }
    const name = nameOfRow(runs[0]?.record.data?.rows ?? [], list);
    if (name === undefined) return notTried(entry, sweepCause('no_row', `${list.run.reference} has no row.`));
    return prepareTrial(entry, this.input, { [param]: name });
  }
}

/** The name of the first row that the profile's `row_match` allows: its cell under Name, or else its first text. */
function nameOfRow(rows: Record<string, string>[], { plan }: Trial): string | undefined {
  const wanted = plan.steps.at(-1)?.rowMatch?.({}) ?? [];
  const cellOf = (row: Record<string, string>, heading: string) =>
    Object.entries(row).find(([column]) => column.toLowerCase() === heading.toLowerCase())?.[1];
  return rows
    .filter((row) => wanted.every(({ column, text }) => (cellOf(row, column) ?? text.value) === text.value))
    .map((row) => cellOf(row, 'Name') ?? Object.values(row).find(Boolean))
    .find(Boolean);
}
