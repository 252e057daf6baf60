import { printable } from '../../report/colours.js';

const MAX_COLUMN_WIDTH = 48;

/** Rows of a user's text as lines whose columns line up. A very long cell pushes only its own row out. */
export async function alignColumns(rows: string[][]): Promise<string[]> {
  const cells = rows.map((row) => row.map(oneLine));
  // string-width takes some 30 ms to load, and an ASCII character is always one column wide.
  const isAscii = cells.flat().every((cell) => /^\p{ASCII}*$/u.test(cell));
  const widthOf = isAscii ? (cell: string) => cell.length : (await import('string-width')).default;
  const widths: number[] = [];
  for (const row of cells) {
    for (const [index, width] of row.map((cell) => widthOf(cell)).entries()) {
      if (width <= MAX_COLUMN_WIDTH) widths[index] = Math.max(widths[index] ?? 0, width);
    }
  }
  const pad = (cell: string, index: number) => cell + ' '.repeat(Math.max((widths[index] ?? 0) - widthOf(cell), 0));
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

export function oneLine(text: string): string {
  return printable(text).replace(/[\n\t]+/g, ' ');
}
