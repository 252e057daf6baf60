import { isRecord } from '../../core/data-path.js';
import { InputError } from '../../core/errors.js';

/** An agent's block in `catwalk.config.js`. */
export interface AgentSettings {
  model?: string;
  /** The agent's program, where it is not the usual one. */
  executable?: string;
  /** Added to the agent's environment. The only way to show it a secret that is not its own. */
  env?: Record<string, string | undefined>;
}

/** Checked by hand, because loading Zod for three fields would add 70 ms to `catwalk init`. */
export function agentSettings(name: string, config: unknown): AgentSettings {
  const block = isRecord(config) && isRecord(config.agent) ? config.agent[name] : undefined;
  if (block === undefined || block === null) return {};
  const invalid = (field: string, expected: string) =>
    new InputError('invalid_config', `In the config, agent.${name}${field} must be ${expected}.`);
  if (!isRecord(block)) throw invalid('', "an object, such as { model: 'auto' }");

  const { model, executable, env } = block;
  if (!isOptionalText(model)) throw invalid('.model', 'a string');
  if (!isOptionalText(executable)) throw invalid('.executable', 'a path');
  if (env !== undefined && !isEnvironment(env)) throw invalid('.env', 'a map of strings');
  return { model, executable, env };
}

function isOptionalText(value: unknown): value is string | undefined {
  return value === undefined || typeof value === 'string';
}

function isEnvironment(value: unknown): value is Record<string, string | undefined> {
  return isRecord(value) && Object.values(value).every(isOptionalText);
}
