import { Document, isMap, isSeq } from 'yaml';
import type { WorkflowDefinition, WorkflowParam, WorkflowStep } from '../workflow/definition.js';
import { unusedName } from './step-ids.js';

export type WorkflowHead = Pick<WorkflowDefinition, 'id' | 'label' | 'resource' | 'operation'>;

/** A step that a person or an agent has done. Plain data with no secret in it. */
export interface DoneStep {
  step: WorkflowStep;
  /** The secret parameters that the step uses. */
  params: string[];
  /** The page that the step began on, where it does not open one itself. */
  url?: string;
}

/** The steps as a workflow, which starts on the page that they started on. Its only parameters are their secrets. */
export function workflowOf(head: WorkflowHead, recorded: readonly DoneStep[]): WorkflowDefinition {
  const steps = recorded.map(({ step }) => step);
  const url = recorded[0]?.url;
  const opening = { id: unusedName('open-page', new Set(steps.map(({ id }) => id)), '-'), action: 'navigate', url };
  const secrets = recorded
    .flatMap((each) => each.params)
    .map((name): [string, WorkflowParam] => [name, { secret: true }]);
  return {
    schema: 'urn:xcsh:console:workflow:v1',
    ...head,
    params: Object.fromEntries(secrets),
    steps: url === undefined ? steps : [opening, ...steps],
  };
}

/** Laid out as a person would write it. `gaps` has comments on missing steps, by the index of the step after them. */
export function formatWorkflow(
  { params = {}, ...workflow }: WorkflowDefinition,
  gaps: ReadonlyMap<number, string[]> = new Map(),
): string {
  const { steps, postconditions, metadata, ...head } = workflow;
  const ordered = { ...head, ...(Object.keys(params).length > 0 && { params }), steps, postconditions, metadata };
  const document = new Document(ordered, { aliasDuplicateObjects: false });
  const list = document.get('steps');
  for (const step of isSeq(list) ? list.items.slice(1) : []) if (isMap(step)) step.spaceBefore = true;
  for (const [index, lines] of gaps) {
    const [step, comment] = [isSeq(list) ? list.items[index] : undefined, lines.map((line) => ` ${line}`).join('\n')];
    if (isMap(step)) step.commentBefore = comment;
    else if (isSeq(list)) list.comment = comment;
  }
  if (gaps.size > 0) document.commentBefore = ' This workflow is not whole. A comment marks each step that it lacks.';
  return document.toString({ lineWidth: 0 }).replace(/^(params|steps|postconditions|metadata):$/gm, '\n$&');
}
