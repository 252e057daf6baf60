import { extname } from 'node:path';
import { ProblemsError } from '../../core/problems.js';
import { readTextFile } from '../../files/text-file.js';
import { readYamlFile } from '../../files/yaml-document.js';
import { readCsvTable } from './csv-table.js';
import { readMapTable } from './map-table.js';
import type { ColumnNames, Table } from './table.js';

const MAX_CSV_BYTES = 32 * 1024 * 1024;

/** Throws a `ProblemsError` with the file, line and cause. */
export function readRows(file: string, names: ColumnNames): Table {
  const ending = extname(file).toLowerCase();
  if (/^\.(xls[xmb]?|ods|numbers)$/.test(ending)) {
    const message = "This is a spreadsheet program's own file.";
    throw new ProblemsError('invalid_rows', [{ file, message, suggestion: 'Save the sheet as CSV.' }]);
  }
  if (/^\.(json|ya?ml)$/.test(ending)) {
    const { data, locate } = readYamlFile(file, { asTyped: true });
    return readMapTable(data, locate, names);
  }
  return readCsvTable(readTextFile(file, { windows1252: true, maxBytes: MAX_CSV_BYTES }), file, names);
}
