import type { NodeScope, RunResource, Skill } from '../../engine/skill.js';
import { findSkill, SKILLS } from '../../skills/registry.js';

const sighting = new WeakSet<Skill>();

/** The browser skill, on a browser that also notes a Playwright locator for each step. */
export function withSightings(inner: () => Skill | undefined = () => findSkill(SKILLS.BROWSER)): Skill {
  const skill: Skill = {
    name: SKILLS.BROWSER,
    async open(node) {
      const browser = inner();
      if (!browser) return { servers: [] };
      return browser.open(sighting.has(browser) ? node : await sightingScope(node));
    },
    middleware: (run) => inner()?.middleware?.(run),
    promptFragment(node) {
      const fragment = inner()?.promptFragment;
      return typeof fragment === 'function' ? fragment(node) : fragment;
    },
  };
  sighting.add(skill);
  return skill;
}

/** The node's scope, in which the run's session hands out its browser inside a `SightingBrowser`. */
async function sightingScope(node: NodeScope): Promise<NodeScope> {
  const [{ BrowserSession }, { RECORDING_KEY }, { SIGHTINGS_KEY, SightingBrowser }] = await Promise.all([
    import('../../../session/session.js'),
    import('../../skills/browser.js'),
    import('./sightings.js'),
  ]);
  const { state, signal } = node;
  // The tools take another browser object for a restart, so each browser keeps its wrapper.
  const wrappers = new WeakMap<object, InstanceType<typeof SightingBrowser>>();
  async function use<T>(resource: RunResource<T>): Promise<T> {
    const session = await node.use(resource);
    if (!(session instanceof BrowserSession)) return session;
    const browser = async (waiting: AbortSignal) => {
      const real = await session.browser(waiting);
      const wrapper =
        wrappers.get(real) ??
        new SightingBrowser(real, (sightings) => {
          const place = state.get<unknown[] | undefined>(RECORDING_KEY)?.length ?? 0;
          if (!signal.aborted) state.append(SIGHTINGS_KEY, { place, sightings });
        });
      wrappers.set(real, wrapper);
      return wrapper;
    };
    return { browser } as T;
  }
  return { ...node, use };
}
