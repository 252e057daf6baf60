import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { checkOutputFolder } from '../../files/output-path.js';
import { AGENT_NAMES, agentNamed } from '../../graphs/agents/registry.js';
import { print } from '../output.js';
import { scaffoldFor } from './scaffold.js';

/** Writes the files of the scaffold that are not there yet. */
export function init(name: string | undefined): void {
  const agent = agentNamed(name ?? AGENT_NAMES.find((each) => agentNamed(each).canHandle()) ?? 'claude').getName();
  const files = Object.entries(scaffoldFor(agent));
  for (const folder of new Set(files.map(([path]) => dirname(path)))) checkOutputFolder(folder, 'init');
  for (const [path, text] of files) {
    // A new file ending in .js would be loaded in place of the user's own.
    const own = ['.js', '.mjs', '.cjs']
      .map((ending) => path.replace(/\.js$/, ending))
      .find((file) => lstatSync(file, { throwIfNoEntry: false }));
    const isKept = own === path || (own !== undefined && !/nodes\/|result-handler/.test(path));
    if (!isKept) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: 'wx' });
    }
    print(isKept ? `kept     ${own}` : `created  ${path}`);
  }
  print(`\nWrite a test in plain words in spec.txt, then run: catwalk test spec.txt --agent ${agent}`);
}
