import type { WorkflowRunResult } from '../runner/types.js';
import { countOf } from './wording.js';

export interface DataTable {
  title: string;
  headings: string[];
  rows: string[][];
}

/** The fields that a run set, and each list and view that it read. */
export function tablesOf({ set = [], data = {} }: WorkflowRunResult): DataTable[] {
  const changes = set.map(({ label, old, new: now, changed }) => [label, old, changed ? now : '(unchanged)']);
  const read = Object.entries(data).map(([name, records = {}]): DataTable => {
    const titled = (count: string) => (name === 'rows' || name === 'fields' ? count : `${name}: ${count}`);
    if (!Array.isArray(records)) {
      const rows = Object.entries(records);
      return { title: titled(countOf(rows.length, 'field')), headings: ['Field', 'Value'], rows };
    }
    const headings = [...new Set(records.flatMap(Object.keys))];
    const rows = records.map((record) => headings.map((key) => (Object.hasOwn(record, key) && record[key]) || ''));
    return { title: titled(countOf(rows.length, 'row')), headings, rows };
  });
  return [...(set.length > 0 ? [{ title: 'Set', headings: ['Field', 'Old', 'New'], rows: changes }] : []), ...read];
}
