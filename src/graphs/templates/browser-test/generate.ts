import { join, parse, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { formatWorkflow } from '../../../authoring/recorded-workflow.js';
import { slugOf } from '../../../authoring/step-ids.js';
import { DEFAULT_TIMEOUT_MS } from '../../../browser/requests.js';
import { ToolError } from '../../../core/errors.js';
import { safeFileName } from '../../../files/work-folder.js';
import type { RecordedStep } from '../../../tools/recorded-steps.js';
import type { WorkflowStep } from '../../../workflow/definition.js';
import type { NodeContext } from '../../engine/node.js';
import { settingsOf } from '../../nodes/shared-session.js';
import { catalogOf, RECORDING_KEY } from '../../skills/browser.js';
import { SIGHTINGS_KEY, type SightedRun, type Sighting, withoutSecrets } from '../../skills/sightings.js';
import { writeGenerated } from './generated-files.js';
import { playwrightScript } from './playwright-script.js';
import { replayOf } from './replay.js';
import { type Generated, Preflight } from './shapes.js';
import { testWorkflowOf } from './test-workflow.js';

/** Makes a workflow from the recorded steps, and the Playwright script from that workflow. No model has a say. */
export async function generate(node: NodeContext): Promise<z.output<typeof Generated>> {
  const { state, cwd, config, secrets } = node;
  if (state.get('execute_live.success') === false)
    throw new ToolError('test_failed', 'the test failed, so nothing was generated');
  const preflight = Preflight.safeParse(state.get('preflight'));
  if (!preflight.success)
    throw new ToolError('invalid_input', `it needs the output of preflight:\n${z.prettifyError(preflight.error)}`);
  const { title, assertions } = secrets.maskDeep(preflight.data);
  const specPath = state.get<string | undefined>('specPath');
  const name = safeFileName(specPath === undefined ? slugOf(title, 8) : parse(specPath).name);
  const folder = resolve(cwd, config.outputDir ?? 'tests');

  const recorded = state.get<RecordedStep[] | undefined>(RECORDING_KEY) ?? [];
  const workflow = await testWorkflowOf({ name, title, assertions }, recorded, node);
  const timeoutMs = settingsOf(node).timeout ?? DEFAULT_TIMEOUT_MS;
  const sightings = sightingsOf(recorded, node);
  if (sightings.length === 0 && recorded.some(({ wrote }) => wrote))
    node.warn("No request was noted while the steps ran, so the Playwright test does not check the server's answers.");
  const warn = (message: string) => node.warn(message);
  const script = playwrightScript(await replayOf(workflow, node), { folder, timeoutMs, sightings, warn });
  const steps = workflow.steps.map((step) => withUploadsFrom(folder, step, catalogOf(node)?.folder));
  const spec = specPath === undefined ? title : portable(relative(cwd, resolve(cwd, specPath)));
  const [scriptPath = '', workflowPath = ''] = writeGenerated(join(folder, name), spec, [
    { ending: '.spec.js', comment: '//', text: script },
    { ending: '.yaml', comment: '#', text: formatWorkflow({ ...workflow, steps }) },
  ]);
  state.set('artifacts', { ...state.get<object>('artifacts'), scriptPath, workflowPath });
  return { scriptPath, workflowPath };
}

function sightingsOf(recorded: RecordedStep[], { state, secrets }: NodeContext): Sighting[] {
  const runs = state.get<SightedRun[] | undefined>(SIGHTINGS_KEY) ?? [];
  // A run that failed and was not recorded has the same place as the one after it.
  return recorded
    .flatMap(({ passed }, place) => (passed && runs.findLast((run) => run.place === place)?.sightings) || [])
    .map((sighting) => withoutSecrets(sighting, secrets));
}

/** An agent names a file from the catalog's folder, and a workflow from its own. */
function withUploadsFrom(folder: string, step: WorkflowStep, catalog = ''): WorkflowStep {
  if (step.action !== 'upload') return step;
  return {
    ...step,
    value: [step.value].flat().map((file) => portable(relative(folder, resolve(catalog, String(file))))),
  };
}

function portable(path: string): string {
  return path.replaceAll(sep, '/');
}
