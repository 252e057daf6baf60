import { isRecord } from '../../core/data-path.js';
import { InputError } from '../../core/errors.js';
import { findExecutable, findSdk } from './installation.js';
import type { Provider } from './provider.js';
import { type AgentSettings, agentSettings } from './settings.js';
import type { AgentStrategy, InvokeOptions } from './strategy.js';

interface BuiltInAgent {
  isInstalled(settings: AgentSettings): boolean;
  load(): Promise<Provider>;
}

export const AGENT_NAMES = ['claude', 'codex', 'cursor'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

const AGENTS: Record<AgentName, BuiltInAgent> = {
  claude: {
    isInstalled: () => findSdk('claude') !== undefined,
    load: async () => (await import('./claude/claude.js')).claude,
  },
  codex: {
    isInstalled: () => findSdk('codex') !== undefined,
    load: async () => (await import('./codex/codex.js')).codex,
  },
  cursor: {
    isInstalled: (settings) => findExecutable(settings) !== undefined,
    load: async () => (await import('./cursor/cursor.js')).cursor,
  },
};

export interface NamedAgent extends AgentStrategy {
  invoke(prompt: string, options?: InvokeOptions): Promise<unknown>;
  canHandle(): boolean;
  getName(): AgentName;
}

export function isAgentName(name: string): name is AgentName {
  return Object.hasOwn(AGENTS, name);
}

/** A built-in agent, set up by its block in the config. Its code and its SDK load when it is first invoked. */
export function agentNamed(name: string, config?: unknown): NamedAgent {
  if (!isAgentName(name)) {
    throw new InputError('unknown_agent', `There is no agent "${name}". The agents are ${AGENT_NAMES.join(', ')}.`);
  }
  const { isInstalled, load } = AGENTS[name];
  const settings = agentSettings(name, config);
  return {
    getName: () => name,
    canHandle: () => isInstalled(settings),
    async invoke(prompt, options = {}) {
      const [{ invokeProvider }, provider] = await Promise.all([import('./invocation.js'), load()]);
      return invokeProvider(provider, settings, prompt, options);
    },
  };
}

/** `agent: 'claude'`, `agent: {provider: 'claude'}`, or the first block under `agent`. */
export function configuredAgentName(config: unknown): string | undefined {
  const agent = isRecord(config) ? config.agent : undefined;
  if (typeof agent === 'string') return agent;
  if (!isRecord(agent)) return undefined;
  return typeof agent.provider === 'string' ? agent.provider : Object.keys(agent)[0];
}
