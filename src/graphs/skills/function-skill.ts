import { z } from 'zod';
import { defineTool, jsonResult, type ToolContext, textResult } from '../../tools/tool.js';
import type { Skill } from '../engine/skill.js';
import type { WorkflowState } from '../engine/state.js';
import { openTools } from './open-tools.js';
import { invalidSkill } from './skill-errors.js';

const TYPES = {
  string: z.string(),
  number: z.number(),
  integer: z.int(),
  boolean: z.boolean(),
  array: z.array(z.unknown()),
  object: z.looseObject({}),
};

type TypeName = keyof typeof TYPES;
type Field = TypeName | { type: TypeName; required?: boolean; description?: string } | z.ZodType;

/** A function skill's parameters: a type name, `{type, required}` or a Zod schema for each, or one Zod object. */
export type SkillInput = Record<string, Field> | z.ZodObject;

type FieldValue<F> = F extends z.ZodType
  ? z.output<F>
  : F extends TypeName
    ? z.output<(typeof TYPES)[F]>
    : F extends { type: infer Name }
      ? FieldValue<Name> | (F extends { required: false } ? undefined : never)
      : never;

/** What the handler gets for that input. */
export type SkillArguments<Input> = Input extends z.ZodType
  ? z.output<Input>
  : { -readonly [Name in keyof Input]: FieldValue<Input[Name]> };

function inputSchema(skillName: string, input: SkillInput = {}): z.ZodType {
  if (input instanceof z.ZodObject) return input;
  if (typeof input !== 'object' || input === null || Array.isArray(input) || '~standard' in input) {
    throw invalidSkill(skillName, 'input must be a map of parameters, or a Zod 4 object such as z.object({…}).');
  }
  const fields = Object.entries(input).map(([name, field]) => [name, fieldSchema(skillName, name, field)]);
  return z.object(Object.fromEntries(fields));
}

function fieldSchema(skillName: string, name: string, field: Field): z.ZodType {
  if (field instanceof z.ZodType) return field;
  const { type, required, description, ...others } = typeof field === 'string' ? { type: field } : { ...field };
  if (type === undefined || !Object.hasOwn(TYPES, type)) {
    const names = Object.keys(TYPES).join(', ');
    throw invalidSkill(skillName, `the type of input "${name}" must be one of ${names}, or a Zod 4 schema.`);
  }
  const [unknownKey] = Object.keys(others);
  if (unknownKey !== undefined) {
    const known = 'type, required and description';
    throw invalidSkill(skillName, `input "${name}" has "${unknownKey}". Use a Zod schema for more than ${known}.`);
  }
  const schema = required === false ? TYPES[type].optional() : TYPES[type];
  return description === undefined ? schema : schema.describe(description);
}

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
