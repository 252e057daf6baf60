import { coloursFor } from '../../report/colours.js';
import { tablesOf } from '../../report/data-tables.js';
import type { WorkflowRunResult } from '../../runner/types.js';
import { alignColumns } from '../browse/columns.js';
import { print } from '../output.js';

/** What a run read and set, as tables. */
export async function printTables(result: WorkflowRunResult): Promise<void> {
  const { bold } = coloursFor(process.stdout);
  for (const { title, headings, rows } of tablesOf(result)) {
    print(`\n${bold(title)}`);
    if (rows.length === 0) continue;
    const [heading = '', ...lines] = await alignColumns([headings, ...rows]);
    print([bold(heading), ...lines].map((line) => `  ${line}`).join('\n'));
  }
}
