import type { Graph } from './graph.js';
import type { GraphResult, GraphRunOptions } from './run-types.js';
import type { StateValues, WorkflowState } from './state.js';

/** A graph as a class: say how it is built, and what happens when a run of it has ended. */
export abstract class WorkflowAgent {
  /** `config` is laid over `catwalk.config.js` in each run. */
  constructor(public config: StateValues = {}) {}

  abstract buildGraph(): Graph | Promise<Graph>;

  /** Called after every run, also a failed or aborted one. A throw fails the run. */
  onComplete(_result: GraphResult, _state: WorkflowState): void | Promise<void> {}

  async run(initial: StateValues = {}, options: GraphRunOptions = {}): Promise<GraphResult> {
    const graph = await this.buildGraph();
    return graph.run(this, initial, options);
  }
}
