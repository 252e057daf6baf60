import type { WorkflowDefinition } from '../workflow/definition.js';
import { unusedName } from './step-ids.js';
import { inData } from './step-texts.js';

/** `<name>` in a step is a placeholder if there is such a parameter, and has no escape. So the parameter gives way. */
export function keepingAngleBrackets(workflow: WorkflowDefinition, warnings: string[]): WorkflowDefinition {
  const { params: declared = {}, ...rest } = workflow;
  const bracketed = new Set(JSON.stringify(workflow.steps).match(/(?<=<)[\w-]+(?=>)/g));
  const taken = new Set([...bracketed, ...Object.keys(declared)]);
  const renamed = new Map<string, string>();
  const params = Object.entries(declared).map(([name, param]) => {
    if (!bracketed.has(name)) return [name, param];
    const other = unusedName(name, taken, '_');
    taken.add(other);
    renamed.set(`{${name}}`, `{${other}}`);
    warnings.push(`The parameter ${name} is called ${other}, because a step has the text <${name}>.`);
    return [other, param];
  });
  const rename = (text: string) => text.replace(/\{\{?[\w-]+\}\}?/g, (found) => renamed.get(found) ?? found);
  return { ...workflow, ...(inData(rest, rename) as object), params: Object.fromEntries(params) };
}
