import { isRecord } from '../../core/data-path.js';
import { InputError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import type { AgentStageOptions, CatalogStageOptions, RunAgentOptions, StageSettings } from './types.js';

type Rule = [expected: string, accepts: (value: unknown) => boolean];

const isText = (value: unknown) => typeof value === 'string' && value.trim() !== '';
const oneOf = (...values: unknown[]): Rule => [`one of ${values.join(', ')}`, (value) => values.includes(value)];
const isServer = (value: unknown) => isRecord(value) && isText(value.command);

const RULES = new Map<string, Rule>(
  Object.entries({
    prompt: ['text', isText],
    workflow: ['a reference, a file or a workflow', (value) => isText(value) || isRecord(value)],
    params: ['an object', isRecord],
    workspace: ['a folder', isText],
    model: ['text', isText],
    agent: ['a name or an AgentStrategy', (value) => isText(value) || (isRecord(value) && 'invoke' in value)],
    timeout: ['a number of milliseconds above 0', (value) => typeof value === 'number' && value > 0],
    maxTurns: ['a whole number above 0', (value) => Number.isInteger(value) && Number(value) > 0],
    access: oneOf('none', 'read', 'write'),
    mcpServers: [
      'servers by name, each with a command',
      (value) => (isRecord(value) || Array.isArray(value)) && Object.values(value).every(isServer),
    ],
    catalog: ['a folder or a Catalog', (value) => isText(value) || (isRecord(value) && isText(value.folder))],
    baseUrl: ['text', isText],
    onFail: oneOf('fail', 'continue'),
  } satisfies Record<keyof AgentStageOptions | keyof CatalogStageOptions, Rule>),
);

/** The stage's options over the pipeline's defaults. A misspelt `access` or `workspace` must not pass unnoticed. */
export function withDefaults(name: string, given: RunAgentOptions, defaults: StageSettings): RunAgentOptions {
  const invalid = (problem: string) => new InputError('invalid_stage', `Stage "${name}": ${problem}`);
  const entries = [defaults, given]
    .flatMap((source) => Object.entries(source ?? {}))
    .filter(([, value]) => value !== undefined);
  for (const [key, value] of entries) {
    const [expected, accepts] = RULES.get(key) ?? [];
    const advice = () => didYouMean(key, RULES.keys()) ?? `The options are ${[...RULES.keys()].join(', ')}.`;
    if (accepts === undefined) throw invalid(`"${key}" is not an option. ${advice()}`);
    if (!accepts(value)) throw invalid(`"${key}" must be ${expected}.`);
  }
  const options = Object.fromEntries(entries);
  if ('prompt' in options === 'workflow' in options) throw invalid('it needs either a "prompt" or a "workflow".');
  return options as RunAgentOptions;
}
