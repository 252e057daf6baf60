import { Catalog } from '../../catalog/catalog.js';
import { didYouMean } from '../../core/suggest.js';
import { countOf } from '../../report/wording.js';
import { print, printJson, printNote } from '../output.js';
import { catalogFolder, type Settings } from '../settings.js';
import { alignColumns, oneLine } from './columns.js';

export async function list(query: string, settings: Settings): Promise<void> {
  const catalog = await Catalog.open(catalogFolder(settings));
  const entries = await catalog.listWithImplied(query);
  if (settings.json) return printJson(entries);
  const rows = entries.map(({ ref, label, error }) => [
    ref,
    error ? '(not valid: "catwalk validate" says why)' : label,
  ]);
  for (const line of await alignColumns(rows)) print(line);
  if (entries.length > 0)
    return printNote(
      `${countOf(entries.length, 'workflow')}. "catwalk show <ref>" describes one, and "catwalk run <resource>/list" reads a list.`,
    );
  const words = new Set([...catalog.files.scan().keys()].flatMap((ref) => [ref, ...ref.split('/')]));
  printNote(
    oneLine(query ? `No workflow matches "${query}". ${didYouMean(query, words) ?? ''}` : 'The catalog is empty.'),
  );
}
