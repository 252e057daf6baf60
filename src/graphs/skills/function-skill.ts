import { defineTool, jsonResult, type ToolContext, textResult } from '../../tools/tool.js';
import type { Skill } from '../engine/skill.js';
import type { WorkflowState } from '../engine/state.js';
import { inputSchema, type SkillArguments, type SkillInput } from './function-input.js';
import { openTools } from './open-tools.js';

export interface FunctionSkillOptions<Input extends SkillInput> {
  description?: string;
  input?: Input;
  /** Says that a call changes nothing, so that a node which made one may still be retried. */
  readOnly?: boolean;
  /** Runs in the calling process. The model reads what it returns: text as it is, anything else as JSON. */
  handler(input: SkillArguments<Input>, context: ToolContext & { state: WorkflowState }): unknown;
}

/** The skill is one tool on one server, and both bear its name. */
export function functionOpener(name: string, options: FunctionSkillOptions<SkillInput>): Skill['open'] {
  const { description = name, readOnly = false } = options;
  const input = inputSchema(name, options.input);
  return (node) => {
    const tool = defineTool({
      name,
      description,
      input,
      readOnly,
      async handler(values, context) {
        if (!readOnly) node.noteWrite();
        const answer = await options.handler(values as SkillArguments<SkillInput>, { ...context, state: node.state });
        return typeof answer === 'string' ? textResult(answer) : jsonResult(answer);
      },
    });
    return openTools(name, [tool]);
  };
}
