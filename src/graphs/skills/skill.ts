import type { Skill } from '../engine/skill.js';
import type { SkillInput } from './function-skill.js';
import { type FunctionSkillOptions, functionOpener } from './function-skill.js';
import { registerSkill } from './registry.js';
import { type ServerSkillOptions, serverOpener } from './server-skill.js';
import { invalidSkill } from './skill-errors.js';

/** What a skill of any kind may have. One with nothing else gives the agent no tools. */
export interface SkillOptions extends Pick<Skill, 'promptFragment' | 'middleware'> {
  description?: string;
}

type AnyOptions = SkillOptions & Partial<FunctionSkillOptions<SkillInput> & ServerSkillOptions>;

/** Defines a skill and registers it by name. A node lists the name, or the object that this returns. */
export function skill<const Input extends SkillInput = Record<never, never>>(
  name: string,
  options: SkillOptions & FunctionSkillOptions<Input>,
): Skill & FunctionSkillOptions<Input>;
export function skill(name: string, options: SkillOptions & ServerSkillOptions): Skill & ServerSkillOptions;
export function skill(name: string, options: SkillOptions): Skill;
export function skill(name: string, options: AnyOptions): Skill {
  checkOptions(name, options);
  const defined = { ...options, name, open: opener(name, options) };
  registerSkill(defined);
  return defined;
}

function opener(name: string, options: AnyOptions): Skill['open'] {
  const { handler, resolve } = options;
  if (handler) return functionOpener(name, { ...options, handler });
  if (resolve) return serverOpener(name, { ...options, resolve });
  return () => ({ servers: [] });
}

function checkOptions(name: string, options: AnyOptions): void {
  const refuse = (problem: string): never => {
    throw invalidSkill(String(name), problem);
  };
  if (typeof options !== 'object' || options === null) refuse('call it as skill(name, options).');
  const { handler, resolve, middleware, promptFragment } = options;
  // Agents name a tool mcp__<server>__<tool>, so a double underscore could not be told from the separator.
  for (const used of [name, options.serverName ?? name]) {
    if (typeof used !== 'string' || !/^(?!.*__)[\w-]+$/.test(used)) {
      refuse(`the name "${used}" may hold only letters, digits, "-" and single "_".`);
    }
  }
  for (const [field, value] of Object.entries({ handler, resolve, middleware })) {
    if (value !== undefined && typeof value !== 'function') refuse(`${field} must be a function.`);
  }
  if (!['undefined', 'string', 'function'].includes(typeof promptFragment)) {
    refuse('promptFragment must be text or a function.');
  }
  if (handler && resolve) refuse('give either handler (a function skill) or resolve (an MCP server), not both.');
  const hasToolFields = [options.input, options.serverName, options.allowedTools].some(Boolean);
  if (!handler && !resolve && (hasToolFields || !(middleware || promptFragment))) {
    refuse('give handler (a function skill) or resolve (an MCP server).');
  }
  if (middleware && middleware.length > 1) {
    refuse('middleware must return the middleware: middleware: () => async (nodeName, next) => next().');
  }
}
