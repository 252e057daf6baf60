// `RESOURCE/list` needs no file: it opens the address at which the resource's other workflows begin.

import { parseTemplate, placeholdersOf } from '../selectors/template.js';
import type { CompiledWorkflow } from '../workflow/compile.js';
import type { WorkflowDefinition } from '../workflow/definition.js';
import { compileOrThrow } from './sources.js';

const OPERATIONS = new Set(['create', 'read', 'update', 'delete']);

/** The folder in a reference such as `origin-pool/list`. */
export function folderOfList(reference: string): string | undefined {
  return /^(.+)\/list$/.exec(reference)?.[1];
}

/** Undefined where the workflows of the folder are not about one resource, or no address is the most usual. */
export function impliedList(folder: string, siblings: CompiledWorkflow[]): CompiledWorkflow | undefined {
  const openings = siblings.flatMap((workflow) => openingOf(workflow) ?? []);
  const url = mostUsual(openings.map((opening) => opening.url));
  const agreeing = openings.filter((opening) => opening.url === url);
  const model = agreeing[0]?.workflow;
  if (!model || new Set(siblings.map(({ definition }) => String(definition.resource))).size > 1) return undefined;

  const names = namesIn(url ?? '');
  const waitFor = mostUsual(
    agreeing.flatMap(({ waitFor }) =>
      waitFor && namesIn(waitFor).every((name) => names.includes(name)) ? waitFor : [],
    ),
  );
  const needsLogin = agreeing.some(({ workflow }) => workflow.preconditions.some(({ claim }) => claim === 'logged-in'));
  const { schema, resource } = model.definition;
  const definition: WorkflowDefinition = {
    schema,
    id: `${folder.replaceAll('/', '-')}-list`,
    label: `List ${resource}`,
    resource,
    operation: 'read',
    params: Object.fromEntries([...model.params].filter(([name]) => names.includes(name))),
    ...(needsLogin && { preconditions: ['user_logged_in'] }),
    steps: [
      { id: 'open-list', action: 'navigate', url, ...(waitFor && { wait_for: waitFor }), description: 'Open the list' },
      { id: 'read-rows', action: 'extract', rows: true, description: 'Read every row' },
    ],
  };
  const { file } = model.locate([]);
  return compileOrThrow(definition, () => ({ file }));
}

/** An address with `{name}` in it is one object's page, not the list. */
function openingOf(workflow: CompiledWorkflow) {
  const { operation, resource, steps } = workflow.definition;
  const { action, url, condition, when, wait_for: waitFor } = steps[0] ?? { action: '', id: '' };
  if (!OPERATIONS.has(operation) || typeof resource !== 'string') return undefined;
  if (action !== 'navigate' || condition || when || typeof url !== 'string') return undefined;
  if (namesIn(url).includes('name')) return undefined;
  return { workflow, url: url.trim(), waitFor: typeof waitFor === 'string' ? waitFor : undefined };
}

function namesIn(text: string): string[] {
  return placeholdersOf(parseTemplate(text)).map(({ name }) => name);
}

function mostUsual(texts: string[]): string | undefined {
  const countOf = (text?: string) => texts.filter((each) => each === text).length;
  const [first, second] = [...new Set(texts)].sort((a, b) => countOf(b) - countOf(a));
  return countOf(first) > countOf(second) ? first : undefined;
}
