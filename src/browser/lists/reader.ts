// The one reader of a whole list: to find a row, to prove it absent, and to return all rows.

import type { Deadline } from '../../core/deadline.js';
import { isSameList, type ListIdentity } from '../../injected/lists/identity.js';
import type { ListRow, ListView, WantedRow } from '../../injected/protocol.js';
import { literal } from '../../selectors/text-match.js';
import type { Selector } from '../../selectors/types.js';
import { ignoreNavigation, PageFailure } from '../failure.js';
import type { Driver } from '../page/driver.js';
import type { FrameMatch } from '../page/frame-search.js';
import type { RunState } from '../page/run-state.js';
import type { RowAnswer } from '../requests.js';
import { ListCursor, type Retry, Unreadable } from './cursor.js';

type Place = Pick<FrameMatch, 'frame' | 'query'>;

export const NARROWED = 'the list is narrowed by a search for something else';
export const NO_LIST = 'the page shows no list';

/** The pages that a run has reached by turning forwards. With no way back, nothing else tells them from the first. */
const laterPages = new WeakMap<RunState, Set<string>>();

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

class ListReader {
  /** By page and key, in the list's order. */
  readonly rows = new Map<string, ListRow>();
  #pages = 0;
  #searched: string | undefined;
  #hasScrolled = false;
  #view!: ListView;

  constructor(
    private readonly driver: Driver,
    private readonly cursor: ListCursor,
    private readonly question: { wanted?: Selector; isExact?: boolean; withCells?: boolean },
  ) {}

  /** What was looked through, for a message. */
  get summary(): string {
    const stated = this.#view.total === undefined ? '' : ` (the list says it has ${this.#view.total})`;
    const read = `${count(this.rows.size, 'row')} on ${count(Math.max(1, this.#pages), 'page')}${stated}`;
    const others = [...this.rows.values()].filter(({ agrees }) => !agrees).length;
    const aside = others > 0 ? `, of which row_match sets aside ${others}` : '';
    return this.#searched === undefined
      ? `Read ${read}${aside}`
      : `Searched the list for "${this.#searched}", which left ${read}${aside}`;
  }

  /** True as soon as the wanted row shows, and false once the whole list has been seen without it. */
  async read(name?: string): Promise<boolean> {
    if (await this.#restart()) return true;
    if (this.#view.isCovered) {
      // The dialog may be on its way out.
      await this.cursor.rest(true);
      if (await this.#restart()) return true;
    }
    const { isCovered, searches } = this.#view;
    if (isCovered) throw new Unreadable('a dialog lies over the list');
    const isForName = (text: string): boolean => name?.toLowerCase().includes(text.toLowerCase()) === true;
    if (this.question.wanted && !searches.every(isForName)) throw new Unreadable(NARROWED);
    if (this.#view.holdsOwnSearch && (await this.#search(''))) return true;
    const { controls, total, scrolls, isLastPage, isFirstPage } = this.#view;
    const isAllShown = total === undefined ? isFirstPage && isLastPage && !scrolls : total === this.rows.size;
    if (name && controls.includes('search') && searches.length === 0 && !isAllShown) {
      const answer = await this.#readBySearch(name);
      if (answer !== undefined) return answer;
    }
    return this.#walk();
  }

  /** Leaves the list at its start, as a later step expects it. What was read is forgotten. */
  async rewind(): Promise<void> {
    try {
      if (this.#pages > 1) await this.#toFirstPage();
      if (this.#hasScrolled) await this.cursor.scroll('top');
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
  }

  /** Undefined where the search proves nothing, and the list has to be gone through without it. */
  async #readBySearch(name: string): Promise<boolean | undefined> {
    const known = [...this.rows.values()].find((row) => row.agrees && row.name !== '')?.name;
    const isLong = this.#view.scrolls || this.#view.controls.length > 1 || (this.#view.total ?? 0) > this.rows.size;
    if (await this.#search(name)) return true;
    const found = await this.#walk(true).catch((error) => {
      if (error instanceof Unreadable) return undefined;
      throw error;
    });
    if (found) return true;
    const searched = { rows: [...this.rows], pages: this.#pages, view: this.#view };
    // The box may search another column. It is believed only if it finds a row that is known to be there.
    const isProof = found === false && isLong && known !== undefined && (await this.#finds(known));
    if (await this.#search('')) return true;
    if (!isProof) return undefined;
    this.rows.clear();
    for (const [key, row] of searched.rows) this.rows.set(key, row);
    [this.#searched, this.#pages, this.#view] = [name, searched.pages, { ...this.#view, total: searched.view.total }];
    return false;
  }

  async #finds(name: string): Promise<boolean> {
    const wanted: Selector = { source: name, parts: [{ kind: 'row', hasText: literal(name) }] };
    return (await this.cursor.search(name)) && (await this.cursor.view({ wanted, isExact: true })).hasWanted;
  }

  async #search(text: string): Promise<boolean> {
    await this.cursor.search(text);
    return this.#restart();
  }

  #restart(): Promise<boolean> {
    this.rows.clear();
    this.#pages = 0;
    return this.#look(true);
  }

  async #look(restarts = false): Promise<boolean> {
    this.#view = await this.cursor.view({ ...this.question, restarts });
    while (this.#view.isBusy && !this.#view.hasWanted) {
      this.cursor.throwIfLate();
      await this.cursor.rest();
      this.#view = await this.cursor.view({ ...this.question, restarts: true });
    }
    for (const row of this.#view.rows) this.rows.set(`${Math.max(1, this.#pages)} ${row.key}`, row);
    return this.#view.hasWanted;
  }

  async #walk(mayBeEmpty = false): Promise<boolean> {
    if (await this.#toFirstPage()) return true;
    const later = laterPages.get(this.driver.run) ?? new Set();
    laterPages.set(this.driver.run, later);
    const isFirst = this.#view.isFirstPage ?? !later.has(this.#view.mark);
    const marks = new Set<string>();
    for (this.#pages = 1; ; ) {
      marks.add(this.#view.mark);
      if (await this.#readPage()) return true;
      if (!this.#view.controls.includes('next') || this.#view.isLastPage) break;
      const { mark } = this.#view;
      this.#pages++;
      if (await this.#turn('next', mark)) {
        later.add(this.#view.mark);
        return true;
      }
      if (this.#view.mark === mark || marks.has(this.#view.mark))
        throw new Unreadable("the list's pager leads to no new page");
      later.add(this.#view.mark);
    }
    const { isShown, isLastPage, hasUnknownNext, total = 0, isOpenEnded, scrolls } = this.#view;
    if (!isShown && !(mayBeEmpty && this.#pages === 1)) throw new Unreadable('the list went away while it was read');
    if (!isFirst) throw new Unreadable('the list is not at its first page, and has no way back to it');
    if (isLastPage === false || hasUnknownNext)
      throw new Unreadable('the list may have more pages; name its Next button under next_page in site.yaml');
    if (this.rows.size < total || (isOpenEnded && !scrolls && isLastPage !== true))
      throw new Unreadable('the list draws only some of its rows');
    return false;
  }

  /** A page that looks the same after the click is given the longer wait, before it counts as not turned. */
  async #turn(control: 'first' | 'previous' | 'next', mark: string): Promise<boolean> {
    await this.cursor.click(control);
    const view = await this.cursor.view({ restarts: true });
    if (view.mark === mark || view.rows.length === 0) await this.cursor.rest(true);
    return this.#look(true);
  }

  async #toFirstPage(): Promise<boolean> {
    for (;;) {
      const { controls, mark } = this.#view;
      const control = (['first', 'previous'] as const).find((way) => controls.includes(way));
      if (!control) return false;
      if ((await this.#turn(control, mark)) || (await this.#restart())) return true;
      if (this.#view.mark === mark) return false;
    }
  }

  /** Scrolls through the page that is shown, and asks for more for as long as there is any. */
  async #readPage(): Promise<boolean> {
    const { cursor } = this;
    if (this.#view.scrolls && (await cursor.scroll('top'))) {
      await cursor.rest();
      if (await (this.#pages === 1 ? this.#restart() : this.#look())) return true;
      this.#pages ||= 1;
    }
    for (;;) {
      if (this.#view.scrolls && (await this.#scrollToEnd())) return true;
      if (!this.#view.controls.includes('more')) return false;
      const before = this.rows.size;
      await cursor.click('more');
      if (await this.#look()) return true;
      if (this.rows.size > before) continue;
      await cursor.rest(true);
      if (await this.#look()) return true;
      if (this.rows.size === before && this.#view.controls.includes('more'))
        throw new Unreadable("the list's button for more rows brings none");
    }
  }

  /** The end is a scroller that can go no further, on a page that has come to rest twice with no new row. */
  async #scrollToEnd(): Promise<boolean> {
    const { cursor } = this;
    // A stated total spares only the second wait, since some endless lists count what they have loaded so far.
    for (let idle = 0; idle < (this.rows.size === this.#view.total ? 1 : 2); ) {
      const before = this.rows.size;
      const moved = (await cursor.scroll('rows')) || (idle > 0 && (await cursor.scroll('screen')));
      this.#hasScrolled ||= moved;
      if (moved && (await this.#look())) return true;
      if (this.rows.size === before || this.#view.hasBlankRows) {
        await cursor.rest(idle > 0 && this.#view.isLastPage === undefined);
        if (await this.#look()) return true;
      }
      idle = this.rows.size > before ? 0 : moved ? 1 : idle + 1;
    }
    return false;
  }
}

/** The lists in every frame, or only the given one. */
async function listsOf(driver: Driver, deadline: Deadline, only?: ListIdentity, place?: Place) {
  await driver.page(deadline);
  const found: { frameId: string; list: ListIdentity }[] = [];
  for (const frame of driver.tab.frames.all.filter(({ world, navigation }) => world && !navigation)) {
    if (place && place.frame !== frame) continue;
    const lists = (await driver.ask(frame, deadline, 'listsToRead', place?.query).catch(ignoreNavigation)) ?? [];
    found.push(...lists.filter((list) => !only || isSameList(list, only)).map((list) => ({ frameId: frame.id, list })));
  }
  return found;
}

/** Whether a list on the page has the row. After `yes`, the row is on the screen. */
export async function findRow(
  driver: Driver,
  { selector, name }: WantedRow,
  deadline: Deadline,
  retry: Retry,
  only?: ListIdentity,
): Promise<RowAnswer> {
  const summaries: string[] = [];
  let why: string | undefined;
  const lists = await listsOf(driver, deadline.renewed(), only);
  for (const { frameId, list } of lists) {
    const cursor = new ListCursor(driver, frameId, list, deadline, retry);
    const reader = new ListReader(driver, cursor, { wanted: selector, isExact: only !== undefined });
    try {
      if (await reader.read(name)) return { answer: 'yes' };
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      why ??= error.message;
    }
    summaries.push(reader.summary);
    await reader.rewind();
  }
  const searched = summaries.join('. ');
  if (lists.length === 0) return { answer: 'unknown', why: NO_LIST, searched };
  return why ? { answer: 'unknown', why, searched } : { answer: 'no', searched };
}

/** All rows of the page's one list, as far as the workflow's own search and `row_match` leave them. */
export async function readRows(
  driver: Driver,
  deadline: Deadline,
  retry: Retry,
  place?: Place,
): Promise<Record<string, string>[]> {
  const expected = 'one list that can be read to its end';
  const [only, ...others] = await listsOf(driver, deadline.renewed(), undefined, place);
  if (!only) throw new PageFailure('not_found', { expected, found: NO_LIST });
  if (others.length > 0)
    throw new PageFailure('ambiguous', {
      expected,
      found: count(others.length + 1, 'list'),
      hint: 'give the extract step a selector for one',
    });
  const cursor = new ListCursor(driver, only.frameId, only.list, deadline, retry);
  const reader = new ListReader(driver, cursor, { withCells: true });
  await reader.read().catch((error) => {
    if (!(error instanceof Unreadable)) throw error;
    throw new PageFailure('assertion_failed', { expected, found: `${error.message}. ${reader.summary}` });
  });
  const records = [...reader.rows.values()].flatMap(({ agrees, cells }) => (agrees && cells ? [cells] : []));
  await reader.rewind();
  return records;
}
