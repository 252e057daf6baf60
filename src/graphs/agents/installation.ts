import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isRecord } from '../../core/data-path.js';
import { messageOf, SurroundingsError } from '../../core/errors.js';
import { findProgram } from '../../core/programs.js';
import type { AgentSettings } from './settings.js';

const SDK_PACKAGES = { claude: '@anthropic-ai/claude-agent-sdk', codex: '@openai/codex-sdk' };
type SdkAgent = keyof typeof SDK_PACKAGES;

/**
 * The folder of an agent's SDK: in the user's project, else beside the running program or beside catwalk.
 * `require.resolve` cannot find it, because Codex's package exports nothing to `require`.
 */
export function findSdk(agent: SdkAgent): string | undefined {
  const name = SDK_PACKAGES[agent];
  return [resolve('package.json'), resolve(process.argv[1] ?? 'package.json'), import.meta.url]
    .flatMap((origin) => createRequire(origin).resolve.paths(name) ?? [])
    .map((modules) => join(modules, name))
    .find((folder) => existsSync(join(folder, 'package.json')));
}

export async function loadSdk<Sdk>(agent: SdkAgent): Promise<Sdk> {
  const name = SDK_PACKAGES[agent];
  const unavailable = (problem: string, cause?: unknown) =>
    new SurroundingsError(
      'agent_unavailable',
      `The ${agent} agent needs ${name}, which ${problem}. Install it with: npm install ${name}`,
      { cause },
    );
  const folder = findSdk(agent);
  if (folder === undefined) throw unavailable('is not installed');
  try {
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    return await import(pathToFileURL(join(folder, entryOf(manifest.exports ?? manifest.main))).href);
  } catch (error) {
    throw unavailable(`does not load (${messageOf(error)})`, error);
  }
}

function entryOf(exported: unknown): string {
  if (isRecord(exported)) return entryOf(exported['.'] ?? exported.node ?? exported.import ?? exported.default);
  return typeof exported === 'string' ? exported : 'index.js';
}

/** Cursor's command: a path, or a name on the PATH. */
export function findExecutable({ executable = 'cursor-agent', env }: AgentSettings): string | undefined {
  return findProgram(executable, env?.PATH);
}
