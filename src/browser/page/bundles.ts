import type { Deadline } from '../../core/deadline.js';
import type { Extras } from '../../injected/bundles/protocol.js';
import type { Frame, World } from './frame-tree.js';
import { pageScript } from './tab.js';
import type { Tabs } from './tabs.js';

/** The page scripts that only some runs need. Each is loaded into a document when it is first used there. */

type Bundle = keyof Extras;
type ArgsOf<Method> = Method extends (...args: infer Args) => unknown ? Args : never;
type Remote<Api> = {
  [Method in keyof Api]: Api[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

const loaded = new WeakMap<World, Set<Bundle>>();

/** A bundle keeps state, so a document that gets it twice runs it once. */
function loaderOf(bundle: Bundle): string {
  return `if (!catwalk.${bundle}Loaded) { catwalk.${bundle}Loaded = true; ${pageScript(bundle)} }`;
}

function callOf(method: PropertyKey, args: unknown[]): string {
  return `catwalk.extra(${[method, ...args].map((arg) => JSON.stringify(arg) ?? 'undefined').join()})`;
}

/** Nothing waits for it: Chrome runs a session's commands in order. */
function load({ world }: Frame, bundle: Bundle): void {
  if (!world || loaded.get(world)?.has(bundle)) return;
  loaded.set(world, (loaded.get(world) ?? new Set<Bundle>()).add(bundle));
  world.session.tell('Runtime.evaluate', { expression: loaderOf(bundle), uniqueContextId: world.uniqueId });
}

/** A bundle's functions in one frame, which fail as `Tabs.ask` does. */
export function extraIn<Name extends Bundle>(
  driver: Tabs,
  frame: Frame,
  bundle: Name,
  deadline: Deadline,
): Remote<Extras[Name]> {
  const remote =
    (method: string) =>
    (...args: unknown[]) => {
      load(frame, bundle);
      return driver.ask(frame, deadline, 'extra', method, ...args);
    };
  return new Proxy({} as Remote<Extras[Name]>, { get: (_target, method: string) => remote(method) });
}

/** For a call whose result does not matter. It never rejects, and never disturbs the step that is running. */
export async function tellExtra<Name extends Bundle, Method extends keyof Extras[Name]>(
  frame: Frame,
  bundle: Name,
  method: Method,
  ...args: ArgsOf<Extras[Name][Method]>
): Promise<void> {
  const { world } = frame;
  load(frame, bundle);
  await world?.session
    .send('Runtime.evaluate', { expression: callOf(method, args), uniqueContextId: world.uniqueId })
    .catch(() => {});
}

/** The source of a script that loads a bundle and makes one call. */
export function scriptCalling<Name extends Bundle, Method extends keyof Extras[Name]>(
  bundle: Name,
  method: Method,
  ...args: ArgsOf<Extras[Name][Method]>
): string {
  return `${loaderOf(bundle)} ${callOf(method, args)}`;
}
