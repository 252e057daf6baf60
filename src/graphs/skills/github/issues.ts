import { z } from 'zod';
import { clip } from '../../../core/clip.js';
import type { RestClient } from '../rest/client.js';
import { type PageRequest, TEXT_BUDGET, withinBudget } from '../rest/page.js';

const User = z.object({ login: z.string() }).nullish();
const Issue = z.object({
  number: z.number(),
  title: z.string(),
  state: z.string().optional(),
  user: User,
  labels: z.array(z.union([z.string(), z.object({ name: z.string().optional() })])).default([]),
  comments: z.number().optional(),
  updated_at: z.string().optional(),
  html_url: z.string().optional(),
  body: z.string().nullish(),
  pull_request: z.unknown().optional(),
});
const Comment = z.object({ user: User, created_at: z.string().optional(), body: z.string().nullish() });
const NewComment = z.object({ id: z.number(), html_url: z.string().optional() });
const NewPullRequest = z.object({ number: z.number(), html_url: z.string().optional() });

interface IssueRef {
  repo: string;
  number: number;
}

function overview(issue: z.output<typeof Issue>) {
  return {
    number: issue.number,
    title: issue.title,
    state: issue.state,
    author: issue.user?.login,
    labels: issue.labels.map((label) => (typeof label === 'string' ? label : label.name)),
    comments: issue.comments,
    updated: issue.updated_at,
    url: issue.html_url,
  };
}

/** The cursor is only the query of GitHub's next link, so that neither a link nor a model can choose the address. */
async function getPage<Item>(
  client: RestClient,
  { path, filter, item }: { path: string; filter?: Record<string, string | undefined>; item: z.ZodType<Item> },
  { limit, cursor }: PageRequest,
  signal: AbortSignal,
) {
  // The link's page size wins: with another, its page number would skip or repeat items.
  const query = { ...filter, per_page: limit, ...Object.fromEntries(new URLSearchParams(cursor)) };
  const { data, headers } = await client.get(path, query, z.array(item), signal);
  const nextCursor = /<[^>?]*\?([^>]*)>[^<]*\brel="?next\b/.exec(headers.get('link') ?? '')?.[1];
  return { items: data, nextCursor };
}

export async function listIssues(
  client: RestClient,
  input: PageRequest & { repo: string; state: string; labels?: string[] },
  signal: AbortSignal,
) {
  const filter = { state: input.state, labels: input.labels?.join(',') || undefined };
  const list = { path: `repos/${input.repo}/issues`, filter, item: Issue };
  const { items, nextCursor } = await getPage(client, list, input, signal);
  // GitHub counts every pull request as an issue too.
  return { issues: items.filter((issue) => !issue.pull_request).map(overview), nextCursor };
}

export async function getIssue(client: RestClient, { repo, number }: IssueRef, signal: AbortSignal) {
  const { data } = await client.get(`repos/${repo}/issues/${number}`, {}, Issue, signal);
  return { ...overview(data), isPullRequest: Boolean(data.pull_request), body: clip(data.body ?? '', TEXT_BUDGET) };
}

export async function listComments(client: RestClient, input: IssueRef & PageRequest, signal: AbortSignal) {
  const list = { path: `repos/${input.repo}/issues/${input.number}/comments`, item: Comment };
  const { items, nextCursor } = await getPage(client, list, input, signal);
  const comments = items.map(({ user, created_at, body }) => ({
    author: user?.login,
    created: created_at,
    text: body ?? '',
  }));
  return { comments: withinBudget(comments), nextCursor };
}

export async function addComment(client: RestClient, input: IssueRef & { body: string }, signal: AbortSignal) {
  const path = `repos/${input.repo}/issues/${input.number}/comments`;
  const { id, html_url } = await client.post(path, { body: client.withoutSecrets(input.body) }, NewComment, signal);
  return { id, url: html_url };
}

export async function createPullRequest(
  client: RestClient,
  input: { repo: string; title: string; head: string; base: string; body?: string; draft?: boolean },
  signal: AbortSignal,
) {
  const { repo, title, body, ...branches } = input;
  const content = { ...branches, title: client.withoutSecrets(title), body: body && client.withoutSecrets(body) };
  const { number, html_url } = await client.post(`repos/${repo}/pulls`, content, NewPullRequest, signal);
  return { number, url: html_url };
}
