// The workflow files with the changes made so far. They are planned from memory: nothing is written here.

import { resolve } from 'node:path';
import { linkWorkflow, type PlanOptions, planWorkflow } from '../../catalog/plan.js';
import type { PlannedStep, RunPlan } from '../../catalog/plan-types.js';
import { compileOrThrow, handOut, type Library, type Source, sourceOf } from '../../catalog/sources.js';
import { decodeText, readTextAsSaved } from '../../files/text-file.js';
import { allSteps } from '../../workflow/compile-step.js';
import type { WorkflowDefinition, WorkflowStep } from '../../workflow/definition.js';
import { parseWorkflowText } from '../../workflow/workflow-file.js';
import { editYaml } from '../yaml-edit.js';

export interface Draft {
  /** As messages name it. */
  file: string;
  before: string;
  after: string;
}

interface Origin {
  source: Source;
  path: readonly (string | number)[];
}

export class Drafts {
  /** By absolute path. */
  readonly #drafts = new Map<string, Draft & { source: Source }>();
  readonly #origins = new Map<WorkflowStep, Origin>();
  readonly #root: Source;
  readonly #library: Library;

  constructor(
    workflow: WorkflowDefinition,
    private readonly options: PlanOptions,
    private readonly earlier: Draft[] = [],
  ) {
    const { library } = linkWorkflow(workflow, options);
    this.#root = sourceOf(workflow);
    this.#library = {
      root: library.root,
      profile: () => library.profile(),
      child: (reference, parent) => this.#current(library.child(reference, parent)),
    };
  }

  get files(): Draft[] {
    return [...this.#drafts.values()].map(({ file, before, after }) => ({ file, before, after }));
  }

  plan(): Promise<RunPlan> {
    const workflow = handOut({ ...this.#current(this.#root), library: this.#library });
    return planWorkflow(workflow, { ...this.options, catalog: undefined });
  }

  /** The step as it was before any repair. */
  original({ definition }: PlannedStep): WorkflowStep {
    const origin = this.#origins.get(definition);
    const first = [...this.#origins].find(
      ([, { source, path }]) => source.path === origin?.source.path && String(path) === String(origin?.path),
    );
    return origin?.source.path === undefined ? definition : (first?.[0] ?? definition);
  }

  /** Sets keys of a step, in the file that it is written in. False for a step that no file has. */
  edit({ definition }: PlannedStep, values: Record<string, string | undefined>): boolean {
    const { source, path = [] } = this.#origins.get(definition) ?? {};
    if (source?.path === undefined) return false;
    const file = source.compiled.locate([]).file ?? source.path;
    const draft = this.#drafts.get(source.path);
    const before = draft?.before ?? readTextAsSaved(source.path).text;
    const edits = Object.entries(values).map(([key, value]) => ({ path: [...path, key], value, after: 'selector' }));
    this.#keep(source, { file, before, after: editYaml(draft?.after ?? before, edits) });
    return true;
  }

  #keep(source: Source, draft: Draft): void {
    const { data, locate } = parseWorkflowText(decodeText(Buffer.from(draft.after)), draft.file);
    this.#drafts.set(source.path ?? '', { ...draft, source: { ...source, compiled: compileOrThrow(data, locate) } });
  }

  #current(stored: Source): Source {
    const inherited = this.earlier.find(({ file }) => resolve(file) === stored.path);
    if (inherited && !this.#drafts.has(stored.path ?? '')) this.#keep(stored, inherited);
    const source = this.#drafts.get(stored.path ?? '')?.source ?? stored;
    for (const { definition, path } of allSteps(source.compiled.steps)) this.#origins.set(definition, { source, path });
    return source;
  }
}
