import { z } from 'zod';
import { InputError } from '../../../core/errors.js';
import type { WorkflowState } from '../../engine/state.js';
import { IssueKey } from '../../skills/jira/issues.js';
import { ChangedFile, ClonePlace } from './clone.js';

const Input = z.object({
  repo: z
    .string({ error: 'must be the path or address of a git repository' })
    .min(1)
    .refine((repo) => !/^(https?:\/\/|[\w+]+:\/\/[^/]*:)[^/]*@/i.test(repo), {
      error: "must hold no login, since a run's input is saved: use git's credential helper",
    }),
  ticket: z.string({ error: 'must be a Jira issue key, such as SHOP-12' }).pipe(IssueKey),
  branch: z.coerce.string().min(1).optional(),
});

export function readInput(state: WorkflowState): z.output<typeof Input> {
  const parsed = Input.safeParse(state.get('input') ?? {});
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join('.')} ${message}`);
  throw new InputError('invalid_input', `The input of code-analysis is wrong: ${problems.join('; ')}.`);
}

export const Ticket = z.object({
  key: z.string(),
  summary: z.string(),
  description: z.string(),
  comments: z.array(z.object({ author: z.string().optional(), text: z.string() })),
  commentsLeftOut: z.number(),
});
export type Ticket = z.output<typeof Ticket>;

export const AnalysisAnswer = z.object({
  summary: z.string().describe('What the ticket asks for, and the cause in the code'),
  plan: z.array(z.string()).describe('The changes to make, in order, each naming its files'),
  risks: z.array(z.string()).describe('What could break, and what the ticket leaves open'),
});
export const CodeAnswer = z.object({ summary: z.string().describe('What you changed, and why') });
export const TestsAnswer = z.object({
  testCases: z.array(z.object({ name: z.string(), steps: z.array(z.string()), expected: z.string() })).min(1),
});

/** The workspace as a node left it. `files` are those that differ from the cloned commit. */
const Snapshot = { tree: z.string(), files: z.array(ChangedFile) };

export const OUTPUTS = {
  setup: ClonePlace,
  analyze_ticket: AnalysisAnswer.extend({ ticket: Ticket }),
  generate_code: CodeAnswer.extend(Snapshot),
  generate_test_cases: TestsAnswer.extend(Snapshot),
  finalize: z.object({ patch: z.string(), testCases: z.string(), report: z.string() }),
};

export type Outputs = { [Node in keyof typeof OUTPUTS]: z.output<(typeof OUTPUTS)[Node]> };

export function outputOf<Node extends keyof Outputs>(state: WorkflowState, node: Node): Outputs[Node] {
  if (state.has(node)) return state.get(node);
  throw new InputError(
    'invalid_input',
    `The output of ${node} is missing. Run it first, or name a session that has it.`,
  );
}
