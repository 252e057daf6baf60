import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../core/errors.js';
import { readTextFile } from '../../files/text-file.js';

const COMMAND = /^\/([\p{L}\p{N}_][\p{L}\p{N}_.-]*(?::[\p{L}\p{N}_][\p{L}\p{N}_.-]*)*)(?:\s+(.*))?$/su;
const FRONT_MATTER = /^---[ \t]*\n(?:.*?\n)??---[ \t]*(?:\n|$)/s;

/** `/name arguments` as the workspace's `.claude/commands/name.md` words it. Any other prompt is left as it is. */
export function expandCommand(prompt: string, workspace: string): string {
  const [, name, args = ''] = COMMAND.exec(prompt.trim()) ?? [];
  if (name === undefined) return prompt;
  const file = `${join(workspace, '.claude', 'commands', ...name.split(':'))}.md`;
  if (!existsSync(file)) return prompt;

  const text = readTextFile(file).replace(FRONT_MATTER, '');
  if (text.trim() === '') throw new InputError('invalid_prompt', `${file} holds no prompt.`);
  if (text.includes('$ARGUMENTS')) return text.replaceAll('$ARGUMENTS', () => args).trim();
  return `${text.trim()}\n\n${args}`.trim();
}
