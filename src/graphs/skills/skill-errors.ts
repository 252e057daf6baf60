import { InputError, ToolError } from '../../core/errors.js';

export function invalidSkill(name: string, problem: string): InputError {
  return new InputError('invalid_skill', `Skill "${name}": ${problem}`);
}

/** The skill is well defined, but its settings are missing or wrong. */
export function skillUnavailable(name: string, remedy: string): ToolError {
  return new ToolError('skill_unavailable', `Skill "${name}" is not available: ${remedy}`);
}
