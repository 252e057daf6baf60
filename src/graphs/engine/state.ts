import { ToolError } from '../../core/errors.js';

/** The state as a plain object. Its values are typed loosely, since each graph gives them their own shape. */
// biome-ignore lint/suspicious/noExplicitAny: users write `state.plan.tasks` in prompts and edges, with no cast.
export type StateValues = Record<string, any>;

/** One change to one key, as a saved run records it. */
export type StateChange =
  | { op: 'set'; key: string; value: unknown }
  | { op: 'append'; key: string; value: unknown }
  | { op: 'delete'; key: string };

/** How to take back one change. An append keeps no copy of the list, so a long history stays small. */
type Undo = StateChange | { op: 'pop'; key: string; index: number };

/** The key-value store that flows through a graph. History shares the values, so replace one rather than edit it. */
export class WorkflowState {
  #values: Map<string, unknown>;
  #history: Undo[][] = [];
  #isRevoked = false;
  /** @internal Told of every change, a rollback's too. */
  onChange?: (change: StateChange) => void;

  constructor(initial: StateValues = {}) {
    this.#values = new Map(Object.entries({ messages: [], errors: [], artifacts: {}, ...initial }));
  }

  /** The value of a key or of a dotted path, such as `plan.tasks.0`. Undefined where there is none. */
  get<T = StateValues[string]>(path: string): NoInfer<T> {
    if (this.#values.has(path)) return this.#values.get(path) as T;
    const segments = String(path).split('.');
    // A key may itself hold a dot, as a node called `pool.create` does.
    for (let length = segments.length - 1; length > 0; length--) {
      const key = segments.slice(0, length).join('.');
      if (this.#values.has(key)) return valueAt(this.#values.get(key), segments.slice(length)) as T;
    }
    return undefined as T;
  }

  has(key: string): boolean {
    return this.#values.has(key);
  }

  getAll(): StateValues {
    return Object.fromEntries(this.#values);
  }

  set(key: string, value: unknown): void {
    this.#write([{ op: 'set', key, value }]);
  }

  /** Sets several keys as one write. */
  update(values: StateValues): void {
    this.#write(Object.entries(values).map(([key, value]) => ({ op: 'set', key, value })));
  }

  append(key: string, value: unknown): void {
    const list = this.#values.get(key);
    if (list !== undefined && !Array.isArray(list)) {
      throw new ToolError('state_not_a_list', `Cannot append to "${key}": it holds a value that is not a list.`);
    }
    this.#write([list === undefined ? { op: 'set', key, value: [value] } : { op: 'append', key, value }]);
  }

  /** With no count, undoes the last write in place. With one, gives a fresh state without that many writes. */
  rollback(count?: number): WorkflowState {
    if (count === undefined) {
      if (this.#isRevoked) return this;
      for (const undo of this.#history.pop()?.toReversed() ?? []) this.apply(this.#changeFor(undo));
      return this;
    }
    if (!Number.isInteger(count) || count < 0) {
      throw new ToolError('invalid_rollback', `rollback takes a whole number of writes, not ${String(count)}.`);
    }
    const fresh = new WorkflowState();
    fresh.#values = new Map(this.#values);
    fresh.#history = [...this.#history];
    for (let left = Math.min(count, this.#history.length); left > 0; left--) fresh.rollback();
    return fresh;
  }

  toJSON(): StateValues {
    return this.getAll();
  }

  /** @internal Changes the state without making history, for the engine's bookkeeping. */
  apply(change: StateChange): void {
    if (change.op === 'delete') this.#values.delete(change.key);
    else if (change.op === 'set') this.#values.set(change.key, change.value);
    else this.#values.set(change.key, [...this.#list(change.key), change.value]);
    this.onChange?.(change);
  }

  /** @internal A second handle on this same state, for code that may have to be cut off from it. */
  lend(): WorkflowState {
    const handle = new WorkflowState();
    handle.#values = this.#values;
    handle.#history = this.#history;
    handle.onChange = this.onChange;
    return handle;
  }

  /** @internal Writes through this handle are dropped from now on: its node was given up on, but may still be running. */
  revoke(): void {
    this.#isRevoked = true;
  }

  #write(changes: StateChange[]): void {
    if (this.#isRevoked) return;
    this.#history.push(changes.map((change) => this.#undoFor(change)));
    for (const change of changes) this.apply(change);
  }

  #undoFor({ op, key }: StateChange): Undo {
    if (op === 'append') return { op: 'pop', key, index: this.#list(key).length };
    return this.#values.has(key) ? { op: 'set', key, value: this.#values.get(key) } : { op: 'delete', key };
  }

  #changeFor(undo: Undo): StateChange {
    if (undo.op !== 'pop') return undo;
    return { op: 'set', key: undo.key, value: this.#list(undo.key).toSpliced(undo.index, 1) };
  }

  #list(key: string): unknown[] {
    const list = this.#values.get(key);
    return Array.isArray(list) ? list : [];
  }
}

/** Follows own properties only, so that a path cannot lead to `constructor` and the like. */
export function valueAt(root: unknown, path: readonly string[]): unknown {
  let value = root;
  for (const segment of path) {
    if (value === null || value === undefined || !Object.hasOwn(Object(value), segment)) return undefined;
    value = (value as Record<string, unknown>)[segment];
  }
  return value;
}

/** What a prompt function or a condition is given: the flat values, and four keys that lead to them in other ways. */
export type StateView = StateValues & {
  input: StateValues;
  state: StateValues;
  get: WorkflowState['get'];
  getAll(): StateValues;
};

export function viewOf(state: WorkflowState): StateView {
  const values = state.getAll();
  return withHidden({ ...values }, { state: withAccessors(values, state), ...accessorsOf(state) }) as StateView;
}

/** Lets plain values also be read as `values.get(path)`. They still print and compare as plain values. */
export function withAccessors(values: StateValues, state: WorkflowState): StateValues {
  const accessors = { ...accessorsOf(state), rollback: (count = 1) => state.rollback(count) };
  const unused = Object.entries(accessors).filter(([name]) => !Object.hasOwn(values, name));
  return withHidden(values, Object.fromEntries(unused));
}

function accessorsOf(state: WorkflowState): StateValues {
  return { get: (path: string) => state.get(path), getAll: () => state.getAll() };
}

function withHidden(target: StateValues, extras: StateValues): StateValues {
  for (const [name, value] of Object.entries(extras)) {
    Object.defineProperty(target, name, { value, enumerable: false, writable: true, configurable: true });
  }
  return target;
}
