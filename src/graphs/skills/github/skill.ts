import { z } from 'zod';
import { pageInput, textInput } from '../rest/page.js';
import { restSkill, restTool } from '../rest/rest-skill.js';
import { addComment, createPullRequest, getIssue, listComments, listIssues } from './issues.js';
import { githubService } from './service.js';

const MAX_BODY_LENGTH = 65_536;

const repo = z
  .string()
  .regex(/^[\w-]+\/[\w.-]+$/, 'must be owner/name')
  .refine((name) => !/\/\.\.?$/.test(name), 'must be owner/name')
  .describe('The repository, as owner/name.');
const number = z.int().min(1).describe('The number of the issue or pull request.');

export const githubSkill = restSkill({
  name: 'github',
  service: githubService,
  usage:
    'Read GitHub with github_list_issues, github_get_issue and github_list_comments. ' +
    'Use github_add_comment and github_create_pull_request only when asked to.',
  tools: [
    restTool({
      name: 'github_list_issues',
      description: "Lists a page of a GitHub repository's issues, newest first, without its pull requests.",
      input: z.strictObject({
        repo,
        state: z.enum(['open', 'closed', 'all']).default('open'),
        labels: z.array(z.string()).optional().describe('Only issues that have all of these.'),
        ...pageInput,
      }),
      readOnly: true,
      call: listIssues,
    }),
    restTool({
      name: 'github_get_issue',
      description: 'Reads a GitHub issue or pull request: its title, state, labels and body.',
      input: z.strictObject({ repo, number }),
      readOnly: true,
      call: getIssue,
    }),
    restTool({
      name: 'github_list_comments',
      description: 'Reads a page of the comments on a GitHub issue or pull request, oldest first.',
      input: z.strictObject({ repo, number, ...pageInput }),
      readOnly: true,
      call: listComments,
    }),
    restTool({
      name: 'github_add_comment',
      description: 'Adds a comment to a GitHub issue or pull request.',
      input: z.strictObject({ repo, number, body: textInput(MAX_BODY_LENGTH).describe('Markdown.') }),
      readOnly: false,
      call: addComment,
    }),
    restTool({
      name: 'github_create_pull_request',
      description: 'Opens a GitHub pull request from a branch that is already pushed.',
      input: z.strictObject({
        repo,
        title: textInput(256),
        head: z.string().min(1).describe('The branch with the changes; owner:branch when it is in a fork.'),
        base: z.string().min(1).describe('The branch to merge into.'),
        body: z.string().max(MAX_BODY_LENGTH).optional().describe('Markdown.'),
        draft: z.boolean().optional(),
      }),
      readOnly: false,
      call: createPullRequest,
    }),
  ],
});
