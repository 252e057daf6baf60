import type { NodeScope, RunScope } from '../../engine/skill.js';
import { getIssue, listComments } from '../../skills/jira/issues.js';
import { jiraService } from '../../skills/jira/service.js';
import { RestClient, type Service } from '../../skills/rest/client.js';
import { Settings } from '../../skills/rest/settings.js';
import type { Ticket } from './shapes.js';

const COMMENTS_PER_PAGE = 50;
const MAX_COMMENT_PAGES = 4;

/** Throws when the Jira settings are missing. */
export function jiraOf({ env }: RunScope): Service {
  return jiraService(new Settings('jira', env));
}

/** Code reads the ticket, not the agent: the report then quotes Jira, and no ticket can talk an agent into posting. */
export async function readTicket(node: NodeScope, key: string): Promise<Ticket> {
  const client = new RestClient(jiraOf(node), node);
  const issue = await getIssue(client, { key }, node.signal);
  const comments: Ticket['comments'] = [];
  let cursor: string | undefined;
  for (let pages = 1; ; pages++) {
    const page = await listComments(client, { key, limit: COMMENTS_PER_PAGE, cursor }, node.signal);
    comments.push(...page.comments.map(({ author, text }) => ({ author, text })));
    cursor = page.nextCursor;
    if (cursor === undefined || pages === MAX_COMMENT_PAGES) {
      const commentsLeftOut = cursor === undefined ? 0 : page.total - comments.length;
      return { key: issue.key, summary: issue.summary, description: issue.description, comments, commentsLeftOut };
    }
  }
}
