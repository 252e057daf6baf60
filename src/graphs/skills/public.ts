export type { FunctionSkillOptions, SkillInput } from './function-skill.js';
export { memorySkill } from './memory/skill.js';
export { SKILLS } from './registry.js';
export type { ServerSkillOptions, SkillServer } from './server-skill.js';
export { type SkillOptions, skill } from './skill.js';
