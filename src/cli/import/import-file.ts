import { describeLeftOut, importRecording } from '../../authoring/import/imported-workflow.js';
import { readRecorderFile } from '../../authoring/import/recorder-file.js';
import { parseReference, writeNewWorkflow } from '../../authoring/new-file.js';
import { givenValues } from '../../authoring/recorded-params.js';
import { catalogRootIn } from '../../catalog/files.js';
import { linkWorkflow } from '../../catalog/plan.js';
import { shellWord } from '../../core/shell-word.js';
import { printable } from '../../report/colours.js';
import { variablesOf } from '../../workflow/params.js';
import { EXIT } from '../exit-code.js';
import { print, printJson, printWarning } from '../output.js';
import { catalogFolder, type Settings } from '../settings.js';

export function importFile(source: string, name: string, settings: Settings): number {
  const reference = parseReference(name);
  const { ref } = reference;
  const setup = {
    reference,
    given: givenValues(settings.param),
    baseUrl: settings.baseUrl,
  };
  const { workflow, text, baseUrl, leftOut, warnings } = importRecording(readRecorderFile(source), setup);
  linkWorkflow(workflow, {});
  const folder = catalogFolder(settings);
  const file = writeNewWorkflow(catalogRootIn(folder) ?? folder, ref, text);

  const { steps, params = {} } = workflow;
  const status = leftOut.length === 0 ? 'pass' : 'fail';
  if (settings.json) printJson({ status, ref, file, steps: steps.length, params, leftOut, warnings });
  for (const [index, { description = '' }] of steps.entries()) print(`  ${index + 1}. ${printable(description)}`);
  for (const warning of warnings) printWarning(warning);
  for (const step of leftOut) print(describeLeftOut(step));
  print(leftOut.length === 0 ? `Saved ${file}` : `Saved ${file}, but it is not whole. A comment marks each gap.`);
  const secrets = Object.keys(params).flatMap((key) => (params[key]?.secret ? (variablesOf(key)[0] ?? []) : []));
  if (secrets.length > 0) print(`No secret was saved. Before a run, set ${secrets.join(' and ')}.`);
  const values = Object.entries(params).flatMap(([key, { example = [] }]) =>
    [example].flat().flatMap((value) => ['-p', `${key}=${value}`]),
  );
  const catalog = settings.catalog === undefined ? [] : ['--catalog', settings.catalog];
  const words = ['catwalk', 'run', ref, ...values, ...catalog, '--base-url', baseUrl, '--check'];
  print(`Try it without writing:\n  ${printable(words.map(shellWord).join(' '))}`);
  return leftOut.length === 0 ? EXIT.passed : EXIT.failed;
}
