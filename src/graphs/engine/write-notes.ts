import { enclosingNode, type WriteNote } from '../../core/enclosing-node.js';

/** Whether one visit to a node may have changed the outside world. */
export class WriteNotes {
  /** If another node's code runs this graph, a write here also counts as a write of that node. */
  readonly #outerNode = enclosingNode.getStore();
  #count = 0;

  constructor(private readonly onChange: (mayHaveWritten: boolean) => void = () => {}) {}

  get mayHaveWritten(): boolean {
    return this.#count > 0;
  }

  add(): WriteNote {
    const outerNote = this.#outerNode?.noteWrite();
    if (this.#count++ === 0) this.onChange(true);
    let isWithdrawn = false;
    return {
      withdraw: () => {
        if (!isWithdrawn && --this.#count === 0) this.onChange(false);
        isWithdrawn = true;
        outerNote?.withdraw();
      },
    };
  }
}
