import type { Skill } from '../engine/skill.js';

/** The names of the built-in skills, for a node's `skills`. */
export const SKILLS = Object.freeze({
  BROWSER: 'browser',
  JIRA: 'jira',
  GITHUB: 'github',
  SLACK: 'slack',
  MEMORY: 'memory',
});

const BUILT_IN = new Map<string, () => Promise<Skill>>([
  [SKILLS.BROWSER, async () => (await import('./browser.js')).browserSkill],
  [SKILLS.JIRA, async () => (await import('./jira/skill.js')).jiraSkill],
  [SKILLS.GITHUB, async () => (await import('./github/skill.js')).githubSkill],
  [SKILLS.SLACK, async () => (await import('./slack/skill.js')).slackSkill],
  [SKILLS.MEMORY, async () => (await import('./memory/skill.js')).memorySkill],
]);

const standIns = new Map([...BUILT_IN].map(([name, load]) => [name, standIn(name, load)]));
const registered = new Map<string, Skill>();

/** The last skill registered under a name wins, also over a built-in one. */
export function registerSkill(skill: Skill): void {
  registered.set(skill.name, skill);
}

export function findSkill(name: string): Skill | undefined {
  return registered.get(name) ?? standIns.get(name);
}

export function skillNames(): string[] {
  return [...new Set([...BUILT_IN.keys(), ...registered.keys()])];
}

/** Lets a graph be checked at once, while a built-in skill's code is loaded only when a node uses it. */
function standIn(name: string, load: () => Promise<Skill>): Skill {
  return {
    name,
    open: async (node) => (await load()).open(node),
    middleware: async (run) => (await load()).middleware?.(run),
    async promptFragment(node) {
      const { promptFragment } = await load();
      return typeof promptFragment === 'function' ? promptFragment(node) : promptFragment;
    },
  };
}
