import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { didYouMean } from '../../core/suggest.js';
import type { AgentStageOptions, CatalogStageOptions, RunAgentOptions, StageSettings } from './types.js';

const text = z.string().trim().min(1);
const object = z.object({});
const server = z.object({ command: text });

/** Each description completes '"timeout" must be …'. */
const SCHEMAS = new Map<string, z.ZodType>(
  Object.entries({
    prompt: text.describe('text'),
    workflow: text.or(object).describe('a reference, a file or a workflow'),
    params: object.describe('an object'),
    set: object.describe('an object'),
    workspace: text.describe('a folder'),
    model: text.describe('text'),
    agent: text.or(z.object({ invoke: z.function() })).describe('a name or an AgentStrategy'),
    timeout: z.number().positive().or(z.literal(Infinity)).describe('a number of milliseconds above 0'),
    maxTurns: z.int().positive().describe('a whole number above 0'),
    access: z.enum(['none', 'read', 'write']).describe('one of none, read, write'),
    mcpServers: z.array(server).or(object.catchall(server)).describe('servers by name, each with a command'),
    catalog: text.or(z.object({ folder: text })).describe('a folder or a Catalog'),
    baseUrl: text.describe('text'),
    strict: z.boolean().describe('true or false'),
    verify: z.boolean().describe('true or false'),
    ifExists: z.enum(['skip', 'recreate', 'fail']).describe('one of skip, recreate, fail'),
    ifMissing: z.enum(['skip', 'fail']).describe('one of skip, fail'),
    check: z.boolean().describe('true or false'),
    onFail: z.enum(['fail', 'continue']).describe('one of fail, continue'),
  } satisfies Record<keyof AgentStageOptions | keyof CatalogStageOptions, z.ZodType>),
);

/** The stage's options over the pipeline's defaults. A misspelt `access` or `workspace` must not pass unnoticed. */
export function withDefaults(name: string, given: RunAgentOptions, defaults: StageSettings): RunAgentOptions {
  const invalid = (problem: string) => new InputError('invalid_stage', `Stage "${name}": ${problem}`);
  const entries = [defaults, given]
    .flatMap((source) => Object.entries(source ?? {}))
    .filter(([, value]) => value !== undefined);
  for (const [key, value] of entries) {
    const schema = SCHEMAS.get(key);
    const advice = () => didYouMean(key, SCHEMAS.keys()) ?? `The options are ${[...SCHEMAS.keys()].join(', ')}.`;
    if (schema === undefined) throw invalid(`"${key}" is not an option. ${advice()}`);
    if (!schema.safeParse(value).success) throw invalid(`"${key}" must be ${schema.description}.`);
  }
  const options = Object.fromEntries(entries);
  if ('prompt' in options === 'workflow' in options) throw invalid('it needs either a "prompt" or a "workflow".');
  // A check that let an agent work as ever would change things under a name that says it does not.
  if ('prompt' in options && given?.check) throw invalid('"check" is for a "workflow", not for a "prompt".');
  return options as RunAgentOptions;
}
