import { basename, relative, resolve } from 'node:path';
import { clip } from '../../../core/clip.js';
import { messageOf } from '../../../core/errors.js';
import { Secrets } from '../../../core/secrets.js';
import { safeFileName } from '../../../files/work-folder.js';
import { addSecretFields, addSecretVariables } from '../../engine/run-secrets.js';
import type { NodeResult, RunScope } from '../../engine/skill.js';
import type { WorkflowState } from '../../engine/state.js';
import { digest, type Memory, MemoryStore } from './store.js';

export const MAX_INSIGHT_LENGTH = 500;
const MAX_SUMMARY_LENGTH = 800;

/** The memory of the spec that a run is working on. Its faults are warnings: a run does not depend on it. */
export class SpecMemory {
  readonly #store: MemoryStore;
  readonly #state: WorkflowState;
  readonly #run?: RunScope;

  /** There is no `run` when the middleware was handed to a graph directly. */
  constructor(state: WorkflowState, run?: RunScope) {
    this.#state = state;
    this.#run = run;
    const cwd: string = run?.cwd ?? state.get('cwd') ?? process.cwd();
    this.#store = new MemoryStore(cwd, this.#specId(cwd));
  }

  /** Every insight about the spec, and the history of one node. */
  async recall(node: string): Promise<Memory> {
    try {
      const { insights, history, unreadable } = await this.#store.load();
      for (const file of unreadable) this.#run?.warn(`${file} is damaged or of another version: ignored.`);
      return { insights, history: history.filter((visit) => visit.node === node) };
    } catch (error) {
      this.#run?.warn(`Cannot read the memory in ${this.#store.folder}: ${messageOf(error)}`);
      return { insights: [], history: [] };
    }
  }

  async saveInsights(node: string, texts: string[]): Promise<void> {
    const secrets = this.#secrets();
    const lines = texts.map((text) => oneLine(secrets.mask(text), MAX_INSIGHT_LENGTH)).filter((line) => line !== '');
    await this.#saving(this.#store.addInsights(node, lines));
  }

  /** Records how a node ended, and the `insights` of its output if it has any. */
  async saveResult(node: string, { success, output, error, duration }: NodeResult): Promise<void> {
    const secrets = this.#secrets();
    addSecretFields(output, secrets);
    const summary = oneLine(asText(error ?? output, secrets), MAX_SUMMARY_LENGTH);
    const visit = { success: success && output?.success !== false, durationMs: Math.round(duration || 0), summary };
    await this.#saving(this.#store.addVisit(node, visit));
    const insights = [output?.insights].flat().filter((insight) => insight !== undefined && insight !== null);
    await this.saveInsights(
      node,
      insights.map((insight) => asText(insight, secrets)),
    );
  }

  async #saving(work: Promise<void>): Promise<void> {
    await work.catch((error) => this.#run?.warn(`Cannot save to ${this.#store.folder}: ${messageOf(error)}`));
  }

  /** A spec is known by its file, else by its text. A run with no spec is known by its input. */
  #specId(cwd: string): string {
    const { specPath, testSpec, input } = this.#state.getAll();
    if (typeof specPath === 'string') {
      return `${safeFileName(basename(specPath))}-${digest(relative(cwd, resolve(cwd, specPath)))}`;
    }
    // The run's own list of secrets is left out: it grows as nodes run, and the id must not change with it.
    const secrets = new Secrets();
    addSecretFields(input, secrets);
    return `spec-${digest(oneLine(asText(testSpec ?? input, secrets), Number.POSITIVE_INFINITY))}`;
  }

  /** A copy of the run's secrets with wider guesses added. In the run's own set they would be asked for on resume. */
  #secrets(): Secrets {
    const secrets = new Secrets();
    for (const value of this.#run?.secrets.values ?? []) secrets.add(value);
    addSecretVariables(process.env, secrets);
    addSecretFields(this.#state.getAll(), secrets);
    return secrets;
  }
}

function asText(value: unknown, secrets: Secrets): string {
  try {
    return secrets.mask(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));
  } catch {
    return '(not JSON)';
  }
}

function oneLine(text: string, maxLength: number): string {
  return clip(text.replace(/\s+/g, ' ').trim(), maxLength);
}
