import { resolve } from 'node:path';
import { parseJson } from '../../core/data-path.js';
import { windDown } from '../../core/deadline.js';
import { InputError } from '../../core/errors.js';
import { extractJson } from '../agents/json.js';
import type { AgentEvent, AgentToolServer } from '../agents/strategy.js';
import type { Attempt } from './attempt.js';
import { chooseAgent, chooseModel } from './choose-agent.js';
import type { InvokeAgentOptions } from './node.js';
import { checkOutput, isZodSchema, jsonSchemaOf, type OutputSchema } from './output-schema.js';
import type { GraphHost } from './run-types.js';
import type { OpenSkill, Skill } from './skill.js';

export function resolveSkills(wanted: readonly (string | Skill)[], host: GraphHost): Skill[] {
  const skills = new Set<Skill>();
  for (const entry of wanted) {
    const skill = typeof entry === 'string' ? host.findSkill(entry) : entry;
    if (skill === undefined) throw new InputError('unknown_skill', `there is no skill "${entry}"`);
    skills.add(skill);
  }
  return [...skills];
}

/** Asks the node's agent, with the context files before the prompt and the skills' fragments after it. */
export async function callAgent(attempt: Attempt, prompt: string, options: InvokeAgentOptions): Promise<unknown> {
  const { run, node, scope } = attempt;
  const config = { ...scope.config, ...options.config };
  const asked = options.agent ?? node.agent;
  const agent = await chooseAgent(run, config, asked);
  const schema: OutputSchema | undefined = isZodSchema(options.schema)
    ? options.schema
    : options.schema && { jsonSchema: options.schema };

  const { openedSkills, fragments } = await openSkills(attempt, options.skills ?? node.skills ?? []);
  if (options.tools) openedSkills.push({ servers: options.tools });
  const external = openedSkills.filter(({ servers, writes }) => writes !== 'reported' && servers.length > 0);
  if (external.length > 0) attempt.assumeWriteUntilEnd();
  // A user's own strategy may call tools without sending events, so it counts as writing until it sends one.
  const isOwn = agent === asked || agent === run.setup.strategy;
  const unwatched = isOwn && external.some(canWrite) ? scope.noteWrite() : undefined;

  const signal = options.signal ? AbortSignal.any([scope.signal, options.signal]) : scope.signal;
  signal.throwIfAborted();
  const answering = agent.invoke([run.setup.contextText, prompt, ...fragments].filter(Boolean).join('\n\n'), {
    schema: schema && jsonSchemaOf(schema),
    tools: openedSkills.flatMap(({ servers }) => servers),
    model: options.model ?? chooseModel(run, config, node, agent),
    workspace: resolve(scope.cwd, options.workspace ?? node.workspace ?? '.'),
    access: options.access ?? node.access ?? 'none',
    maxTurns: options.maxTurns ?? node.maxTurns,
    signal,
    onEvent: (event) => {
      if (external.some((skill) => isWrite(event, skill))) attempt.writes.add();
      unwatched?.withdraw();
      if (event.type === 'warning') scope.warn(event.message);
      run.emit({ type: 'agent', node: node.name, event });
      options.onEvent?.(event);
    },
  });
  return readAnswer(await windDown(Promise.resolve(answering), signal), schema);
}

async function openSkills(attempt: Attempt, wanted: readonly (string | Skill)[]) {
  const openedSkills: OpenSkill[] = [];
  const fragments: (string | undefined)[] = [];
  for (const skill of resolveSkills(wanted, attempt.run.setup.host)) {
    openedSkills.push(await attempt.openSkill(skill));
    const { promptFragment } = skill;
    fragments.push(
      typeof promptFragment === 'function' ? await promptFragment.call(skill, attempt.scope) : promptFragment,
    );
  }
  return { openedSkills, fragments };
}

function canWrite({ servers, writes }: OpenSkill): boolean {
  return typeof writes !== 'function' || servers.some(({ tools = ['*'] }) => tools.some(writes));
}

function isWrite(event: AgentEvent, { servers, writes }: OpenSkill): boolean {
  if (event.type !== 'tool-start') return false;
  return servers.some((server) => {
    const tool = toolOf(event, server);
    return tool !== undefined && (typeof writes === 'function' ? writes(tool) : true);
  });
}

/** The tool's own name, if it is one of this server's. */
function toolOf(call: { name: string; server?: string }, server: AgentToolServer): string | undefined {
  const prefix = `mcp__${server.name}__`;
  if (call.name.startsWith(prefix)) return call.name.slice(prefix.length);
  return call.server === server.name ? call.name : undefined;
}

/** An answer that came as text, where the schema wants something else, is searched for its JSON. */
async function readAnswer(answer: unknown, schema: OutputSchema | undefined): Promise<unknown> {
  if (schema === undefined || typeof answer !== 'string') return checkOutput(schema, answer);
  const wantsText = jsonSchemaOf(schema).type === 'string';
  const json = wantsText ? parseJson(answer) : extractJson(answer);
  const isUsable = wantsText ? typeof json === 'string' : json !== undefined;
  return checkOutput(schema, isUsable ? json : answer);
}
