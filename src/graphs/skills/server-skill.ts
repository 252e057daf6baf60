import { isSecretVariable } from '../../core/secrets.js';
import type { NodeScope, Skill } from '../engine/skill.js';
import { invalidSkill, skillUnavailable } from './skill-errors.js';

/** How to start an MCP server on stdio, whichever agent will use it. */
export interface SkillServer {
  command: string;
  args?: string[];
  env?: Record<string, string | undefined>;
}

export interface ServerSkillOptions {
  /** Default: the skill's name. */
  serverName?: string;
  /** Each is `mcp__<server>__*`, `mcp__<server>__<tool>` or a tool's own name. Default: all. */
  allowedTools?: string[];
  /** The tools that change nothing, written likewise. After a call to any other, the node is not retried. */
  readOnlyTools?: string[];
  /** The environment variables that the server needs. Those that are set are passed on to it. */
  envKeys?: string[];
  /** Null when the server cannot be used, which fails the node. */
  resolve(node?: NodeScope): SkillServer | null | undefined | Promise<SkillServer | null | undefined>;
}

export function serverOpener(name: string, options: ServerSkillOptions): Skill['open'] {
  const { serverName = name, allowedTools = ['*'], readOnlyTools = [], envKeys = [] } = options;
  for (const [field, list] of Object.entries({ allowedTools, readOnlyTools, envKeys })) {
    if (!isTextList(list)) throw invalidSkill(name, `${field} must be a list of names.`);
  }
  const tools = toolNames(name, serverName, allowedTools);
  const readers = toolNames(name, serverName, readOnlyTools);

  return async (node) => {
    const server = await options.resolve(node);
    if (!server) throw skillUnavailable(name, whatIsMissing(envKeys, node.env));
    const { command, args = [] } = server;
    if (typeof command !== 'string' || command === '' || !isTextList(args)) {
      throw invalidSkill(name, 'resolve() must return {command, args?, env?} with text in each, or null.');
    }
    const given = { ...Object.fromEntries(envKeys.map((key) => [key, node.env[key]])), ...server.env };
    const env: Record<string, string> = {};
    for (const [key, value] of Object.entries(given)) {
      if (value === undefined) continue;
      env[key] = String(value);
      if (isSecretVariable(key)) node.secrets.add(String(value));
    }
    return {
      servers: [{ name: serverName, command, args, env, ...(tools && { tools }) }],
      writes: (tool) => readers !== undefined && !readers.includes(tool),
    };
  };
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}

/** The tools' own names, or undefined for all of them. */
function toolNames(skillName: string, serverName: string, patterns: string[]): string[] | undefined {
  const prefix = `mcp__${serverName}__`;
  const names = patterns.map((pattern) => {
    if (pattern === `mcp__${serverName}`) return '*';
    const tool = pattern.startsWith(prefix) ? pattern.slice(prefix.length) : pattern;
    // Not every agent can match part of a name, and a wider grant than was asked for is no answer to that.
    if (tool === '*' || !(tool.startsWith('mcp__') || tool.includes('*'))) return tool;
    throw invalidSkill(skillName, `"${pattern}" must be ${prefix}* or the whole name of one of that server's tools.`);
  });
  return names.includes('*') ? undefined : names;
}

function whatIsMissing(envKeys: string[], env: NodeScope['env']): string {
  if (envKeys.length === 0) return 'its resolve() gave no server.';
  const unset = envKeys.filter((key) => !env[key]);
  const needs = `its resolve() gave no server. It needs ${envKeys.join(', ')} in the environment`;
  return unset.length > 0 && unset.length < envKeys.length ? `${needs} (not set: ${unset.join(', ')}).` : `${needs}.`;
}
