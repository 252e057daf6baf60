import { existsSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { findSkill } from '../../src/graphs/skills/registry.js';
import { SKILLS, skill } from '../../src/index.js';
import { runNode, useEnv } from './support/graph.js';
import { nodeScope, useSkill } from './support/scope.js';
import { refusal, startSlack } from './support/slack.js';

const crash = () => Promise.reject(new Error('The model went away'));

describe('a function skill', () => {
  test('is called by an agent over MCP, runs in this process, and leaves no socket', async () => {
    const add = skill('add', {
      description: 'Add two numbers',
      input: { a: 'number', b: 'number' },
      handler: async ({ a, b }) => ({ result: a + b, pid: process.pid }),
    });
    for (const listed of [add, 'add']) {
      const node = { skills: [listed], outputSchema: z.object({ result: z.number(), pid: z.number() }) };
      const { state, calls } = await runNode(node, async ({ call }) =>
        (await call('add', 'add', { a: 2, b: 3 })).json(),
      );
      expect(state.work).toEqual({ result: 5, pid: process.pid });
      expect(existsSync(calls[0].tools[0].args[1])).toBe(false);
    }
  });

  test('takes type names, {type, required} and Zod for its input', async () => {
    const input = {
      name: 'string',
      count: { type: 'integer', description: 'How many' },
      tags: { type: 'array', required: false },
      size: z.enum(['s', 'l']).default('s'),
    };
    skill('order', { input, handler: (values) => values });
    const { client, call } = await useSkill('order');
    expect((await client.listTools()).tools[0].inputSchema).toMatchObject({
      properties: { count: { type: 'integer', description: 'How many' }, tags: { type: 'array' } },
      required: ['name', 'count'],
    });
    expect((await call('order', { name: 'tea', count: 2 })).json()).toEqual({ name: 'tea', count: 2, size: 's' });
  });

  test('takes one Zod object, answers with text as it is, and may read the state', async () => {
    skill('greet', {
      input: z.object({ who: z.string() }),
      handler: ({ who }, { state }) => `${state.get('hi')} ${who}`,
    });
    const { call, scope } = await useSkill('greet');
    scope.state.set('hi', 'Hello');
    expect((await call('greet', { who: '"Ada"' })).text).toBe('Hello "Ada"');
  });

  test('tells the model of a throw, and counts only a call that ran as a write', async () => {
    skill('pay', { input: { sum: 'number' }, handler: () => Promise.reject(new Error('Declined')) });
    const { call, scope } = await useSkill('pay');
    expect([(await call('pay', { sum: 'all' })).isError, scope.writes.size]).toEqual([true, 0]);
    expect([await call('pay', { sum: 1 }), scope.writes.size]).toMatchObject([{ isError: true, text: 'Declined' }, 1]);
  });

  test.each([
    [false, 1],
    [true, 2],
  ])('with readOnly %s is called %i times by a node that fails and has a retry', async (readOnly, times) => {
    const handler = vi.fn();
    const skills = [skill('touch', { readOnly, handler })];
    await runNode({ skills, retries: 1 }, ({ call }) => call('touch', 'touch').then(crash));
    expect(handler).toHaveBeenCalledTimes(times);
  });
});

describe('an MCP skill', () => {
  const linear = (more = {}) =>
    skill('linear', {
      description: 'Linear project management',
      serverName: 'linear',
      allowedTools: ['mcp__linear__*'],
      envKeys: ['LINEAR_API_KEY'],
      resolve() {
        if (!process.env.LINEAR_API_KEY) return null;
        return { command: 'linear-mcp', args: ['--stdio'], env: { LINEAR_API_KEY: process.env.LINEAR_API_KEY } };
      },
      ...more,
    });

  test('hands its server to the agent', async () => {
    useEnv({ LINEAR_API_KEY: 'lin_4417' });
    const { calls } = await runNode({ skills: [linear()] }, () => 'done');
    expect(calls[0].tools).toEqual([
      { name: 'linear', command: 'linear-mcp', args: ['--stdio'], env: { LINEAR_API_KEY: 'lin_4417' } },
    ]);
  });

  test('fails the node, naming its variables, when it resolves to null', async () => {
    useEnv({ LINEAR_API_KEY: '' });
    const { success, error, calls } = await runNode({ skills: [linear()] }, () => 'done');
    expect([success, error.message, calls]).toEqual([false, expect.stringContaining('LINEAR_API_KEY'), []]);
  });

  test('passes its variables on, and keeps the secret ones secret', async () => {
    const scope = nodeScope({ CRM_PAT: 'pat-1', CRM_URL: 'https://crm.invalid', OTHER_TOKEN: 'no' });
    const crm = skill('crm', {
      envKeys: ['CRM_PAT', 'CRM_URL', 'CRM_TEAM'],
      resolve: async () => ({ command: 'crm' }),
    });
    expect((await crm.open(scope)).servers[0].env).toEqual({ CRM_PAT: 'pat-1', CRM_URL: 'https://crm.invalid' });
    expect(scope.secrets.values).toEqual(['pat-1']);
  });

  test.each([
    ['list', 2],
    ['create', 1],
  ])('offers only the allowed tools, and after a call to %s the node runs %i times', async (name, times) => {
    useEnv({ LINEAR_API_KEY: 'lin_4417' });
    const skills = [linear({ allowedTools: ['mcp__linear__list', 'create'], readOnlyTools: ['list'] })];
    const { calls } = await runNode({ skills, retries: 1 }, ({ onEvent }) => {
      onEvent({ type: 'tool-start', id: '1', server: 'linear', name, input: {} });
      return crash();
    });
    expect(calls.map(({ tools }) => tools[0].tools)).toEqual(Array(times).fill(['list', 'create']));
  });
});

test('a prompt fragment follows the prompt, and middleware wraps the node', async () => {
  const seen = [];
  const house = skill('house-style', {
    promptFragment: ({ nodeName }) => `Sign as ${nodeName}.`,
    middleware: async () => async (nodeName, next) => {
      const result = await next();
      seen.push([nodeName, result.output]);
      return result;
    },
  });
  const { calls } = await runNode({ skills: [house] }, () => 'done');
  expect([calls[0].prompt, calls[0].tools, seen]).toEqual(['Do it.\n\nSign as work.', [], [['work', 'done']]]);
});

test.each([
  ['surely refused', refusal('not_in_channel'), 2],
  ['in doubt', refusal('internal_error'), 1],
])('a node whose post was %s', async (_how, reply, posts) => {
  const slack = await startSlack([]);
  useEnv(slack.env);
  slack.next(reply);
  const { calls } = await runNode({ skills: [SKILLS.SLACK], retries: 1 }, ({ call }) =>
    call('slack', 'slack_post_message', { channel: 'C002', text: 'Done' }).then(crash),
  );
  expect(calls[0].prompt).toContain('slack_read_channel');
  expect(slack.requests).toHaveLength(posts);
});

test('the last skill registered under a name is the one that is found', () => {
  skill('twice', { handler: () => 1 });
  const second = skill('twice', { handler: () => 2 });
  expect([findSkill('twice'), findSkill('constructor')]).toEqual([second, undefined]);
});

const handler = () => {};
const resolve = () => null;

test.each([
  ['my skill', { handler }, /only letters/],
  ['a', { serverName: 'a__b', resolve }, /"a__b" may hold only/],
  ['a', undefined, /skill\(name, options\)/],
  ['a', { description: 'Nothing' }, /give handler .* or resolve/],
  ['a', { handler, resolve }, /not both/],
  ['a', { handler: 'add' }, /handler must be a function/],
  ['a', { handler, input: { n: 'float' } }, /input "n" must be one of string, number/],
  ['a', { handler, input: { n: { type: 'string', enum: ['x'] } } }, /"n" has "enum". Use a Zod schema/],
  ['a', { handler, input: z.string() }, /Zod 4 object/],
  ['a', { resolve, envKeys: 'KEY' }, /envKeys must be a list/],
  ['a', { resolve, allowedTools: ['mcp__b__*'] }, /must be mcp__a__\*/],
  ['a', { resolve, allowedTools: ['mcp__a__list_*'] }, /whole name/],
  ['a', { middleware: (_name, next) => next() }, /must return the middleware/],
])('refuses the definition of %s with %o', (name, options, message) => {
  expect(() => skill(name, options)).toThrow(message);
  expect(findSkill(name)).toBeUndefined();
});
