import { hasTrait } from '../workflow/actions.js';
import type { WorkflowStep } from '../workflow/definition.js';

const MOST_WORDS = 5;

/** An id that says what the step does, such as `click-add-origin-pool`. */
export function idFor(step: WorkflowStep, mask: (text: string) => string): string {
  const selector = String(step.selector ?? '');
  const label = [...selector.matchAll(/(['"])(.*?)\1/g)].at(-1)?.[2];
  const page =
    typeof step.url === 'string'
      ? step.url
          .replace(/\/*([?#].*)?$/s, '')
          .split('/')
          .at(-1)
      : undefined;
  const subject = String(step.workflow ?? step.as ?? step.key ?? page ?? label ?? step.context ?? selector);
  return slugOf(`${hasTrait(step.action, 'runsChild') ? '' : step.action} ${mask(subject)}`, MOST_WORDS) || 'step';
}

export function slugOf(text: string, mostWords: number): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{1,30}/gu) ?? [];
  return words.slice(0, mostWords).join('-');
}

/** `name`, else the first of `name-2`, `name-3`, … that is free. */
export function unusedName(name: string, taken: ReadonlySet<string>, separator: string): string {
  let candidate = name;
  for (let count = 2; taken.has(candidate); count++) candidate = `${name}${separator}${count}`;
  return candidate;
}
