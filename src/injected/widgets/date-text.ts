/** Dates as text: how a field writes them, and whether two texts are the same date. */

export interface DateParts {
  year: string;
  month: string;
  day: string;
}

const NUMERIC = /^(\d{1,4})([-/.] ?)(\d{1,2})\2(\d{1,4})$/;
/** Such as `MM/DD/YYYY`, `TT.MM.JJJJ` or `MMM D, YYYY`: three runs of one letter each. */
const PATTERN = /(?<!\p{L})((\p{L})\2{0,3})([-/., ]+)((\p{L})\5{0,3})([-/., ]+)((\p{L})\8{0,3})(?!\p{L})/u;

export function parseIsoDate(text: string): DateParts | undefined {
  const [, year, month, day] = /^(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/.exec(text) ?? [];
  return year && month && day ? { year, month, day } : undefined;
}

function monthName(month: number, style: 'long' | 'short'): string {
  return new Date(2000, month - 1).toLocaleString('en-US', { month: style });
}

/** The month that the text names in English. */
function namedMonthIn(text: string): { month: number; word: string; style: 'long' | 'short' } | undefined {
  const words = text.match(/\p{L}+/gu) ?? [];
  if (words.length !== 1) return undefined;
  for (const style of ['long', 'short'] as const) {
    for (let month = 1; month <= 12; month++)
      if (monthName(month, style).toLowerCase() === words[0].toLowerCase()) return { month, word: words[0], style };
  }
  return undefined;
}

const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);

function byPattern(hint: string, { year, month, day }: DateParts): string | undefined {
  const match = PATTERN.exec(hint.toLowerCase());
  if (!match) return undefined;
  const runs = [match[1], match[4], match[7]].map((run = '') => {
    if (run.startsWith('m'))
      return ['month', run.length > 2 ? monthName(Number(month), run.length > 3 ? 'long' : 'short') : month];
    return /^(.{4}|yy|aa)$/.test(run) ? ['year', run.length === 2 ? year.slice(2) : year] : ['day', day];
  });
  const [first, second, third] = runs.map(([, text]) => text);
  return new Set(runs.map(([part]) => part)).size === 3 ? `${first}${match[3]}${second}${match[6]}${third}` : undefined;
}

function byExample(example: string, { year, month, day }: DateParts): string | undefined {
  const named = namedMonthIn(example);
  if (named && numbersIn(example).length === 2 && /\d{4}/.test(example)) {
    return example
      .replace(/\d+/g, (digits) => (digits.length === 4 ? year : digits.startsWith('0') ? day : String(Number(day))))
      .replace(named.word, monthName(Number(month), named.style));
  }
  const [, first = '', separator, second, third = ''] = NUMERIC.exec(example) ?? [];
  if (first.length === 4) return [year, month, day].join(separator);
  if (third.length !== 4) return undefined;
  if (Number(first) > 12 || day === month) return [day, month, year].join(separator);
  return Number(second) > 12 ? [month, day, year].join(separator) : undefined;
}

/**
 * An ISO date as a field writes dates, going by its hints, such as its placeholder, and by the date that it shows.
 * With no sign of a format it stays as it is. Undefined where the field shows `01/02/2030`, which reads both ways.
 */
export function writeDate(value: string, hints: string[], shown: string): string | undefined {
  const date = parseIsoDate(value);
  if (!date) return value;
  const written = [
    ...hints.map((hint) => byPattern(hint, date)),
    ...[shown, ...hints].map((example) => byExample(example.trim(), date)),
  ].find(Boolean);
  const isTwoWay = (text: string): boolean => NUMERIC.exec(text.trim())?.[4]?.length === 4;
  return written ?? ([shown, ...hints].some(isTwoWay) ? undefined : value);
}

/** Whether a field that was given `typed`, for the step's `value`, shows that date in a spelling of its own. */
export function showsSameDate(shown: string, typed: string, value: string): boolean {
  const numbers = numbersIn(shown).join();
  const isNumeric = NUMERIC.test(shown);
  if (isNumeric && /\d{4}/.test(typed) && NUMERIC.test(typed) && numbers === numbersIn(typed).join()) return true;
  if (!parseIsoDate(value)) return false;
  const [year, month, day] = numbersIn(value);
  const isAny = (...orders: unknown[][]): boolean => orders.some((order) => order.join() === numbers);
  if (!isNumeric) return namedMonthIn(shown)?.month === month && isAny([day, year], [year, day]);
  // A field that has read an ISO date cannot have mixed up its day and month.
  return isAny([year, month, day]) || (typed === value && isAny([month, day, year], [day, month, year]));
}
