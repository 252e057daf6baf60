import type { AgentEvent } from '../agents/strategy.js';
import { fileAccessor, itemsSoFar, toolAccessor } from './accessors.js';
import { type Edit, netChanges } from './file-changes.js';
import type { PartialRunResult, RunResult, TimelineEvent, ToolCall } from './types.js';

/** All that one stage has done. A catalog workflow reports its steps as an agent reports its tool calls. */
export class StageRecord {
  readonly calls: ToolCall[] = [];
  readonly events: TimelineEvent[] = [];
  /** Looks at the workspace while the stage runs, and is fixed when it ends. */
  edits: () => Edit[] = () => [];
  readonly #logs: string[] = [];
  readonly #running = new Map<string, ToolCall>();
  readonly #usage = { cost: 0, tokens: 0, turns: 0 };
  #hasSpoken = false;

  constructor(
    readonly name: string,
    readonly workspace: string,
  ) {}

  start(): void {
    this.#mark('stage-start');
  }

  add(event: AgentEvent): void {
    let call: ToolCall | undefined;
    switch (event.type) {
      case 'text':
        this.#hasSpoken = true;
        this.#log(event.text);
        break;
      case 'warning':
        this.#log(`warning: ${event.message}`);
        break;
      case 'usage':
        this.#usage.cost += event.usage.costUsd ?? 0;
        this.#usage.tokens += event.usage.inputTokens + event.usage.outputTokens;
        this.#usage.turns += event.usage.turns ?? 0;
        break;
      case 'tool-start':
        call = { name: event.name, server: event.server, input: event.input, timestamp: Date.now() };
        this.calls.push(call);
        this.#running.set(event.id, call);
        break;
      case 'tool-end':
        call = this.#endCall(event);
        break;
    }
    this.#mark(event.type, call?.name);
  }

  /** Records the end of the work. A watcher may still fail the stage after it. */
  endWork(output: unknown): void {
    for (const id of this.#running.keys()) this.add({ type: 'tool-end', id, error: 'The stage ended first.' });
    // A strategy need not report events.
    if (typeof output === 'string' && !this.#hasSpoken) this.#log(output);
  }

  finish(output: unknown, error: RunResult['error'], isCheck = false): RunResult {
    if (error) {
      this.#logs.push(`ERROR: ${error.message}`);
      this.#mark('error');
    }
    this.#mark('stage-end');
    return { ...this.soFar(), status: error ? 'fail' : isCheck ? 'checked' : 'pass', output, ...(error && { error }) };
  }

  soFar(): PartialRunResult {
    const durationMs = Date.now() - (this.events[0]?.timestamp ?? Date.now());
    return {
      name: this.name,
      logs: [...this.#logs],
      files: fileAccessor(this.workspace, () => netChanges([this.edits()])),
      tools: toolAccessor([...this.calls]),
      timeline: { events: () => itemsSoFar(this.events) },
      metrics: { ...this.#usage, durationMs },
    };
  }

  #endCall({ id, result, error }: AgentEvent & { type: 'tool-end' }): ToolCall | undefined {
    const call = this.#running.get(id);
    if (call === undefined) return undefined;
    this.#running.delete(id);
    Object.assign(call, error === undefined ? { result } : { error }, { durationMs: Date.now() - call.timestamp });
    // Not a tool's output: a file that the agent merely read may well hold the word ERROR.
    this.#log(error === undefined ? `${call.name}: done` : `${call.name} failed: ${error}`);
    return call;
  }

  #log(text: string): void {
    for (const line of text.split(/\r?\n/)) if (line.trim() !== '') this.#logs.push(line);
  }

  #mark(type: TimelineEvent['type'], toolName?: string): void {
    this.events.push({ type, timestamp: Date.now(), ...(toolName !== undefined && { toolName }) });
  }
}
