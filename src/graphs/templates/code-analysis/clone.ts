import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { codeOf, messageOf, ToolError } from '../../../core/errors.js';

export const ClonePlace = z.object({
  /** Where agents work. */
  workspace: z.string(),
  /** Our own record of the workspace. It lies outside, so that an agent's commits, hooks and settings do not reach it. */
  gitDir: z.string(),
  commit: z.string(),
});
type ClonePlace = z.output<typeof ClonePlace>;

export const ChangedFile = z.object({ path: z.string(), change: z.enum(['added', 'modified', 'deleted']) });
export type ChangedFile = z.output<typeof ChangedFile>;

/** Clones into `folder`. The clone shares no file with the original, and has no remote through which to push to it. */
export async function cloneInto(
  folder: string,
  { repo, branch }: { repo: string; branch?: string },
  options: GitOptions,
): Promise<ClonePlace> {
  const [workspace, gitDir] = [join(folder, 'workspace'), join(folder, 'base.git')];
  for (const earlier of [workspace, gitDir]) await rm(earlier, { recursive: true, force: true });

  const choice = branch === undefined ? [] : [`--branch=${branch}`];
  await git(['clone', '--quiet', '--bare', '--no-local', '--single-branch', ...choice, '--', repo, gitDir], options);
  const inBase = { ...options, env: { GIT_DIR: gitDir } };
  const commit = await git(['rev-parse', '--verify', '--quiet', 'HEAD^{commit}'], inBase).catch((error) => {
    throw codeOf(error) === 'git_failed' ? new ToolError('git_failed', `${repo} has no commit to start from.`) : error;
  });
  await git(['clone', '--quiet', '--origin=origin', '--', gitDir, workspace], options);
  await git(['remote', 'remove', 'origin'], { ...options, cwd: workspace });
  return { workspace, gitDir, commit };
}

/** The workspace's files, which are saved and put back as git trees. */
export class Clone {
  constructor(
    readonly place: ClonePlace,
    readonly signal: AbortSignal,
  ) {
    if (!existsSync(place.workspace)) {
      throw new ToolError('clone_missing', `The clone at ${place.workspace} is gone. Run the graph from its start.`);
    }
  }

  /** Makes the workspace hold that commit or tree, so that a node which runs again starts as it did the first time. */
  async restore(tree: string): Promise<void> {
    await this.#git(['read-tree', '--reset', '-u', tree]);
    await this.#git(['clean', '-ffdq']);
  }

  /** The tree of what the workspace holds now, less new files that git ignores. */
  async snapshot(): Promise<string> {
    await this.#git(['add', '--all']);
    return this.#git(['write-tree']);
  }

  async changes(tree: string): Promise<ChangedFile[]> {
    const listing = await this.#git(['diff-tree', '-r', '-z', '--name-status', this.place.commit, tree]);
    return [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status, path = '']) => ({
      path,
      change: status === 'A' ? 'added' : status === 'D' ? 'deleted' : 'modified',
    }));
  }

  /** Writes the patch from the cloned commit to the tree, and proves that it applies there. */
  async writePatch(tree: string, file: string): Promise<void> {
    const { commit, gitDir } = this.place;
    await this.#git(['diff-tree', '-r', '--patch', '--binary', `--output=${file}`, commit, tree]);
    const scratch = { GIT_INDEX_FILE: join(gitDir, 'check-index') };
    await this.#git(['read-tree', commit], scratch);
    await this.#git(['apply', '--cached', '--check', '--whitespace=nowarn', file], scratch);
  }

  #git(args: string[], env: Record<string, string> = {}): Promise<string> {
    const { workspace, gitDir } = this.place;
    return git(args, {
      cwd: workspace,
      signal: this.signal,
      env: { GIT_DIR: gitDir, GIT_WORK_TREE: workspace, ...env },
    });
  }
}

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
