import { enclosingNode, type WriteNote } from '../core/enclosing-node.js';
import { hasTrait } from '../workflow/actions.js';
import type { WorkflowRunResult } from './types.js';

/**
 * Tells the graph node that started a run, if one did, that it may write: before the first input, in case of a kill.
 */
export class WriteWarning {
  readonly #node = enclosingNode.getStore();
  #note: WriteNote | undefined;

  before(action: string): void {
    if (hasTrait(action, 'sendsInput')) this.#note ??= this.#node?.noteWrite();
  }

  after(result: WorkflowRunResult): WorkflowRunResult {
    if (result.sideEffects === 'none') this.#note?.withdraw();
    else this.#note ??= this.#node?.noteWrite();
    return result;
  }
}
