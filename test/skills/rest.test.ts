import { once } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { findSkill } from '../../src/graphs/skills/registry.js';
import { startGithub } from './support/github.js';
import { loopback } from './support/loopback.js';
import { nodeScope, useSkill } from './support/scope.js';

const issue = { repo: 'acme/shop', number: 1 };

async function start(comments = []) {
  const service = await startGithub({ issues: [{ number: 1, title: 'Bug' }], comments });
  const { call, scope } = await useSkill('github', service.env);
  return {
    service,
    scope,
    call,
    read: (options) => call('github_get_issue', issue, options),
    write: (body = 'Fixed') => call('github_add_comment', { ...issue, body }),
  };
}

const hangUp = (response) => response.destroy();
const unavailable = { status: 503, headers: { 'retry-after': '0' } };
const loginPage = (response) => response.end('<html>Sign in</html>');

describe('a write', () => {
  test.each([
    ['a server error', unavailable],
    ['a dropped connection', hangUp],
    ['an answer that is not JSON', loginPage],
    ['a 303', { status: 303, headers: { location: '/elsewhere' } }],
  ])('is not sent again after %s, even when the model asks', async (_what, reply) => {
    const { service, write, scope } = await start();
    service.next(reply);
    expect((await write()).text).toMatch(/may have been carried out/);
    expect((await write()).text).toMatch(/not sent again/);
    expect([service.requests.length, scope.writes.size]).toEqual([1, 1]);
    expect((await write('Something else')).isError).toBe(false);
  });

  test('that could not connect does not count as one', async () => {
    const { service, write, scope } = await start();
    await service.stop();
    expect((await write()).text).toMatch(/cannot connect to http:\/\/127.*Nothing was written/);
    expect(scope.writes.size).toBe(0);
  });

  test('follows a 307 within the origin', async () => {
    const { service, write } = await start();
    service.next({ status: 307, headers: { location: '/api/v3/repos/acme/shop/issues/5/comments' } });
    expect((await write()).isError).toBe(false);
    expect(service.requests[1]).toMatchObject({ method: 'POST', body: { body: 'Fixed' } });
  });
});

describe('a read', () => {
  test('is tried again after a server error and a dropped connection', async () => {
    const { service, read } = await start();
    service.next(hangUp, unavailable);
    expect((await read()).json().title).toBe('Bug');
  });

  test('gives up on a rate limit that does not lift', async () => {
    const { service, read } = await start();
    service.next(...Array(9).fill({ status: 429, headers: { 'retry-after': '0' } }));
    expect((await read()).text).toMatch(/rate limit is reached/);
    expect(service.requests).toHaveLength(4);
  });

  test('says so when the answer is not the API', async () => {
    const { service, read } = await start();
    service.next(loginPage, { json: { number: 'one' } });
    expect((await read()).text).toMatch(/is not JSON/);
    expect((await read()).text).toMatch(/not what its API describes \(at number\)/);
  });

  test('drops its connection when it is cancelled', async () => {
    const { service, read } = await start();
    const controller = new AbortController();
    let dropped: Promise<unknown>;
    service.next((response) => {
      dropped = once(response, 'close');
      controller.abort();
    });
    await expect(read({ signal: controller.signal })).rejects.toThrow();
    await dropped;
  });

  test('cuts the long texts of a page, says so, and leaves the short ones whole', async () => {
    const { call } = await start(['x'.repeat(60_000), 'short', 'y'.repeat(60_000)].map((body) => ({ body })));
    const answer = await call('github_list_comments', issue);
    expect(answer.text.length).toBeLessThan(31_000);
    const cut = expect.stringMatching(/… \[45003 more characters\]$/);
    expect(answer.json().comments.map(({ text }) => text)).toEqual([cut, 'short', cut]);
  });
});

describe('the token', () => {
  test('follows neither a redirect nor a link to another origin', async () => {
    const other = await loopback(vi.fn());
    const { service, read, call } = await start();
    service.next({ status: 301, headers: { location: `${other.url}/issues/1` } });
    expect((await read()).text).toContain(`another origin, ${other.url}`);
    service.next({ json: [], headers: { link: `<${other.url}/comments?page=2>; rel="next"` } });
    const { nextCursor } = (await call('github_list_comments', issue)).json();
    await call('github_list_comments', { ...issue, cursor: nextCursor });
    expect([service.requests.at(-1).query.page, other.requests]).toEqual(['2', []]);
  });

  test('is masked in an answer, and known to the run as a secret', async () => {
    const { service, read, scope } = await start();
    service.next({ json: { number: 1, title: `Leaked ${service.env.GITHUB_TOKEN}` } });
    expect((await read()).json().title).toBe('Leaked ***');
    expect(scope.secrets.values).toContain(service.env.GITHUB_TOKEN);
  });
});

test.each([
  ['jira', {}, /set JIRA_BASE_URL/],
  ['jira', { JIRA_BASE_URL: 'jira.invalid' }, /set JIRA_API_TOKEN/],
  ['jira', { JIRA_BASE_URL: 'http://jira.invalid' }, /JIRA_BASE_URL must be https/],
  ['jira', { JIRA_BASE_URL: 'https://ada:hunter2@jira.invalid' }, /JIRA_BASE_URL must be an address with no login/],
  ['github', { GITHUB_TOKEN: ' ' }, /set GITHUB_TOKEN or GH_TOKEN/],
  ['slack', { SLACK_BOT_TOKEN: 'hunter2\nx' }, /SLACK_BOT_TOKEN holds a space/],
])('%s does not open with %j', async (name, env, message) => {
  const error = await findSkill(name)
    .open(nodeScope(env))
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'skill_unavailable', message: expect.stringMatching(message) });
  expect(error.message).not.toContain('hunter2');
});
