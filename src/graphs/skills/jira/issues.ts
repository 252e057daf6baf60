import { z } from 'zod';
import { clip } from '../../../core/clip.js';
import type { RestClient } from '../rest/client.js';
import { type PageRequest, TEXT_BUDGET, withinBudget } from '../rest/page.js';
import { RichText, toDocument } from './document.js';

export const IssueKey = z.string().regex(/^([A-Za-z]\w*-)?\d+$/, 'must be an issue key, such as SHOP-12');

const Named = z.object({ name: z.string().optional() }).nullish();
const Person = z.object({ displayName: z.string().optional() }).nullish();

const Fields = z.object({
  summary: z.string(),
  status: Named,
  issuetype: Named,
  priority: Named,
  assignee: Person,
  updated: z.string().nullish(),
  reporter: Person,
  labels: z.array(z.string()).nullish(),
  description: RichText,
});
const OVERVIEW_FIELDS = 'summary,status,issuetype,priority,assignee,updated';

const Issue = z.object({ key: z.string(), fields: Fields });
const SearchPage = z.object({
  issues: z.array(Issue),
  nextPageToken: z.string().nullish(),
  isLast: z.boolean().optional(),
});
const CommentPage = z.object({
  total: z.number(),
  comments: z.array(z.object({ author: Person, created: z.string().optional(), body: RichText })),
});

function overview({ key, fields }: z.output<typeof Issue>) {
  return {
    key,
    summary: fields.summary,
    type: fields.issuetype?.name,
    status: fields.status?.name,
    priority: fields.priority?.name,
    assignee: fields.assignee?.displayName,
    updated: fields.updated ?? undefined,
  };
}

export async function getIssue(client: RestClient, { key }: { key: string }, signal: AbortSignal) {
  const query = { fields: Object.keys(Fields.shape).join(',') };
  const { data } = await client.get(`rest/api/3/issue/${key}`, query, Issue, signal);
  const { reporter, labels, description } = data.fields;
  return {
    ...overview(data),
    reporter: reporter?.displayName,
    labels: labels ?? [],
    description: clip(description, TEXT_BUDGET),
  };
}

export async function searchIssues(client: RestClient, input: PageRequest & { jql: string }, signal: AbortSignal) {
  const { jql, limit, cursor } = input;
  const query = { jql, maxResults: limit, nextPageToken: cursor || undefined, fields: OVERVIEW_FIELDS };
  const { data } = await client.get('rest/api/3/search/jql', query, SearchPage, signal);
  return { issues: data.issues.map(overview), nextCursor: (!data.isLast && data.nextPageToken) || undefined };
}

/** Oldest first. The cursor is the number of comments to skip. */
export async function listComments(client: RestClient, input: PageRequest & { key: string }, signal: AbortSignal) {
  const startAt = Number(input.cursor || 0);
  const query = { startAt, maxResults: input.limit, orderBy: 'created' };
  const { data } = await client.get(`rest/api/3/issue/${input.key}/comment`, query, CommentPage, signal);
  const comments = data.comments.map(({ author, created, body }) => ({
    author: author?.displayName,
    created,
    text: body,
  }));
  const end = startAt + comments.length;
  const nextCursor = comments.length > 0 && end < data.total ? String(end) : undefined;
  return { comments: withinBudget(comments), total: data.total, nextCursor };
}

export function addComment(client: RestClient, { key, text }: { key: string; text: string }, signal: AbortSignal) {
  const content = { body: toDocument(client.withoutSecrets(text)) };
  return client.post(`rest/api/3/issue/${key}/comment`, content, z.object({ id: z.string() }), signal);
}
