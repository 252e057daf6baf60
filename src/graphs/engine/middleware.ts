import { windDown } from '../../core/deadline.js';
import { messageOf, ToolError } from '../../core/errors.js';
import { resolveSkills } from './call-agent.js';
import { FailureWithOutput } from './errors.js';
import type { GraphNode } from './node.js';
import { checkOutput } from './output-schema.js';
import type { RunContext } from './run-context.js';
import type { Middleware, NodeResult, Skill } from './skill.js';
import { type Outcome, visitNode } from './visit.js';
import type { WriteNotes } from './write-notes.js';

/** After an abort, how long the node, its skills and its middleware have to finish. */
const WIND_DOWN_MS = 8000;

/** Runs nodes inside the graph's middleware, outermost first, and then that of their skills. */
export class MiddlewareStack {
  readonly #ofSkills = new Map<Skill, Middleware | undefined>();

  constructor(
    private readonly run: RunContext,
    private readonly ofGraph: readonly Middleware[],
  ) {}

  async visit(node: GraphNode, writes: WriteNotes): Promise<Outcome> {
    if (this.ofGraph.length === 0 && !node.skills?.length) return visitNode(this.run, node, writes);
    try {
      return await windDown(this.#visitInLayers(node, writes), this.run.scope.signal, WIND_DOWN_MS);
    } catch (error) {
      return { success: false, error };
    }
  }

  async #visitInLayers(node: GraphNode, writes: WriteNotes): Promise<Outcome> {
    const layers = [...this.ofGraph, ...(await this.#layersOfSkills(node))];
    const { state } = this.run.scope;
    let outcome: Outcome | undefined;

    const innermost = async (): Promise<NodeResult> => {
      if (writes.mayHaveWritten) {
        throw new ToolError('write_not_repeated', 'a middleware called next() again after the node may have written');
      }
      const startedAt = performance.now();
      outcome = await visitNode(this.run, node, writes);
      return resultOf(outcome, Math.round(performance.now() - startedAt));
    };
    const enter = async (depth: number): Promise<NodeResult> => {
      const layer = layers[depth];
      if (layer === undefined) return innermost();
      let inner: Promise<NodeResult> | undefined;
      const next = () => {
        inner = enter(depth + 1);
        return inner;
      };
      const returned = await layer(node.name, next, state.getAll(), state);
      // Awaited even if the middleware did not, so that this node is over before the next one starts.
      const fromNext = await inner?.catch((error) => (returned ? undefined : Promise.reject(error)));
      const result = returned ?? fromNext;
      if (typeof result?.success === 'boolean') return result;
      throw new ToolError('invalid_middleware', 'a middleware must return what next() gave it, or {success, output}');
    };

    const result = await enter(0);
    return outcomeOf(result, outcome, node);
  }

  async #layersOfSkills(node: GraphNode): Promise<Middleware[]> {
    const skills = resolveSkills(node.skills ?? [], this.run.setup.host);
    for (const skill of skills) {
      if (!this.#ofSkills.has(skill)) this.#ofSkills.set(skill, await skill.middleware?.(this.run.scope));
    }
    return skills.flatMap((skill) => this.#ofSkills.get(skill) ?? []);
  }
}

function resultOf(outcome: Outcome, duration: number): NodeResult {
  if (outcome.success) return { success: true, output: outcome.output, duration };
  const { error } = outcome;
  const output = error instanceof FailureWithOutput ? error.output : undefined;
  return { success: false, output, duration, error: messageOf(error) };
}

/** If a middleware replaces the node's output, the replacement is checked like the original. */
async function outcomeOf(result: NodeResult, ofNode: Outcome | undefined, node: GraphNode): Promise<Outcome> {
  if (!result.success) {
    if (ofNode?.success === false && result.error === messageOf(ofNode.error)) return ofNode;
    return { success: false, error: new ToolError('node_failed', messageOf(result.error ?? 'a middleware failed it')) };
  }
  if (ofNode?.success && ofNode.output === result.output) return ofNode;
  return { success: true, output: await checkOutput(node.outputSchema, result.output) };
}
