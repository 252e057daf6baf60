import type { Command } from 'commander';
import { addSharedFlags } from '../flags.js';
import { resolveSettings } from '../settings.js';

export function register(program: Command): void {
  const command = program
    .command('list')
    .description("list the catalog's workflows")
    .argument('[words...]', 'only those with every word in their reference, id or label');
  addSharedFlags(command, 'list').action(async (words: string[]) => {
    const { list } = await import('../browse/list.js');
    await list(words.join(' '), await resolveSettings(command));
  });
}
