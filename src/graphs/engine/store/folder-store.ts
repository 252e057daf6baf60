import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../core/errors.js';
import { checkOutputFolder, writeFileAtomic } from '../../../files/output-path.js';
import { readTextFile } from '../../../files/text-file.js';
import { checkGraphName, type GraphStore, isGraphName, type StoredGraph } from './graph-store.js';

const EXTENSIONS = ['json', 'yaml', 'yml'];

/** A file for each graph, so that the folder can be edited and kept in git. */
export class FolderStore implements GraphStore {
  constructor(readonly place: string) {
    if (existsSync(place) && !statSync(place).isDirectory()) {
      throw new InputError('invalid_store', `${place} is a file, not a folder of graphs.`);
    }
  }

  async names(): Promise<string[]> {
    const files = existsSync(this.place) ? readdirSync(this.place) : [];
    const names = files.flatMap((file) => /^(.+)\.(json|ya?ml)$/.exec(file)?.[1] ?? []);
    return [...new Set(names.filter(isGraphName))].sort();
  }

  async get(name: string) {
    const [origin] = isGraphName(name) ? this.#filesOf(name) : [];
    if (origin === undefined) return undefined;
    return {
      format: origin.endsWith('.json') ? ('json' as const) : ('yaml' as const),
      text: readTextFile(origin),
      origin,
    };
  }

  async put(name: string, { format, text }: StoredGraph): Promise<void> {
    checkGraphName(name);
    checkOutputFolder(this.place, '--store');
    const file = join(this.place, `${name}.${format}`);
    writeFileAtomic(file, text);
    for (const older of this.#filesOf(name)) if (older !== file) rmSync(older);
  }

  close(): void {}

  #filesOf(name: string): string[] {
    return EXTENSIONS.map((extension) => join(this.place, `${name}.${extension}`)).filter((file) => existsSync(file));
  }
}
