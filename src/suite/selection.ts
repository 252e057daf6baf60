import { InputError } from '../core/errors.js';
import { quoted } from '../core/problems.js';
import { didYouMean } from '../core/suggest.js';
import { countOf } from '../report/wording.js';

export interface Selection {
  /** A case needs one of them. */
  tags?: string[];
  grep?: RegExp;
  /** `index` counts from 1. */
  shard?: { index: number; count: number };
  /** The names of the cases that failed when they last ran. */
  lastFailed?: { has(name: string): boolean };
}

/**
 * Filters by tags and pattern, then by shard, then by what failed last. The last differs between machines, so applying
 * it earlier would give each machine different shards. Throws if no case is left, naming the flag that removed the
 * last.
 */
export function selectCases<Case extends { name: string; tags: string[] }>(all: Case[], selection: Selection): Case[] {
  const { tags = [], grep, shard, lastFailed } = selection;
  let cases = all;
  function keep(isWanted: (item: Case, index: number) => boolean, flag: string, advice: string): void {
    const before = countOf(cases.length, 'case');
    cases = cases.filter(isWanted);
    if (cases.length === 0) throw new InputError('no_cases', `No case matches ${flag}, out of ${before}. ${advice}`);
  }

  const known = [...new Set(all.flatMap((item) => item.tags))];
  const unknown = tags.find((tag) => !known.includes(tag));
  if (unknown !== undefined) {
    const listed = known.length > 0 ? `The tags are ${known.join(', ')}.` : 'The suite has no tags.';
    keep(() => false, `--tag ${unknown}`, didYouMean(unknown, known) ?? listed);
  }
  if (tags.length > 0) cases = cases.filter((item) => item.tags.some((tag) => tags.includes(tag)));
  if (grep) {
    const advice = `It is a regular expression, tried on names such as ${quoted(cases[0]?.name ?? '')}.`;
    keep(({ name }) => grep.test(name), `--grep ${grep.source}`, advice);
  }
  if (shard) {
    const { index, count } = shard;
    keep((_item, place) => place % count === index - 1, `--shard ${index}/${count}`, 'Use fewer shards.');
  }
  if (lastFailed) {
    keep(({ name }) => lastFailed.has(name), '--last-failed', 'None failed when it last ran from this folder.');
  }
  return cases;
}
