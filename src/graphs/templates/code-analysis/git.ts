import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { codeOf, messageOf, ToolError } from '../../../core/errors.js';

/** Git sets these for its hooks. Inherited, they would turn our commands on the user's own repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|.*OBJECT_DIRECTOR(Y|IES))$/;

export interface GitOptions {
  cwd: string;
  signal: AbortSignal;
  env?: Record<string, string>;
}

/** Runs git with no shell and no prompt, and gives what it printed. */
export async function git(args: string[], { cwd, signal, env }: GitOptions): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  try {
    const { stdout } = await promisify(execFile)('git', args, {
      cwd,
      signal,
      env: { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', GIT_LFS_SKIP_SMUDGE: '1', ...env },
      maxBuffer: 64_000_000,
    });
    return stdout.trimEnd();
  } catch (error) {
    signal.throwIfAborted();
    if (codeOf(error) === 'ENOENT') throw new ToolError('git_not_found', 'code-analysis needs git on the PATH.');
    const said = error instanceof Error && 'stderr' in error ? String(error.stderr).trim() : '';
    throw new ToolError('git_failed', `git ${args[0]} failed: ${said || messageOf(error)}`, { cause: error });
  }
}
