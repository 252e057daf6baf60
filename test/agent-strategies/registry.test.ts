import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { claudeModel } from '../../src/graphs/agents/claude/options.js';
import { agentNamed, configuredAgentName } from '../../src/graphs/agents/registry.js';
import { AgentStrategy } from '../../src/index.js';
import { ROOT, tempFolder } from '../support/cli.js';

/** What a pipeline with one stage for this agent gives, in a project with these files. */
async function outcomeInProject(agent, files) {
  const program = `import { runPipeline } from ${JSON.stringify(join(ROOT, 'dist/index.js'))};
    const [{ output, error }] = await runPipeline('p', (wf) => wf.stage('s', { prompt: 'Go', agent: '${agent}', onFail: 'continue' }));
    console.log(JSON.stringify({ output, error }));`;
  const cwd = tempFolder({ 'main.mjs': program, ...files });
  return JSON.parse((await promisify(execFile)(process.execPath, ['main.mjs'], { cwd })).stdout);
}

it('names the agents when it does not know one', () => {
  expect(() => agentNamed('constructor')).toThrow(
    'There is no agent "constructor". The agents are claude, codex, cursor.',
  );
});

it.each([
  ['claude', '@anthropic-ai/claude-agent-sdk'],
  ['codex', '@openai/codex-sdk'],
])('says how to install the SDK of %s', async (name, sdk) => {
  const { error } = await outcomeInProject(name);
  expect(error).toEqual({ code: 'agent_unavailable', message: expect.stringContaining(`npm install ${sdk}`) });
});

it("loads an SDK from the user's project, wherever catwalk is installed", async () => {
  const { error } = await outcomeInProject('codex', {
    'node_modules/@openai/codex-sdk/package.json': '{"type": "module", "exports": {".": {"import": "./a.js"}}}',
    'node_modules/@openai/codex-sdk/a.js': 'throw new Error("the copy in the project")',
  });
  expect(error.message).toContain('does not load (the copy in the project)');
});

it("says how to install Cursor's command", async () => {
  const cursor = agentNamed('cursor', { agent: { cursor: { executable: 'no-such-cursor' } } });
  expect([cursor.getName(), cursor.canHandle()]).toEqual(['cursor', false]);
  await expect(cursor.invoke('Go')).rejects.toThrow(/no-such-cursor, which was not found.*cursor\.com\/install/);
});

it.each([
  [{ workspace: '/no/such/folder' }, 'invalid_workspace'],
  [{ access: 'all' }, 'invalid_access'],
  [{ tools: [{ name: 'a.b', command: 'x' }] }, 'invalid_mcp_server'],
  [{ tools: Array(2).fill({ name: 'a', command: 'x' }) }, 'invalid_mcp_server'],
  [{ tools: [{ name: 'a', command: 'no-such-server' }] }, 'mcp_server_failed'],
])('refuses %j', async (options, code) => {
  await expect(agentNamed('cursor').invoke('Go', options)).rejects.toMatchObject({ code });
});

it('names the field of a bad block in the config', () => {
  expect(() => agentNamed('codex', { agent: { codex: { model: 5 } } })).toThrow('agent.codex.model must be a string');
});

it("finds the config's agent", () => {
  const agents = ['codex', { codex: {}, claude: {} }, { claude: {}, provider: 'codex' }, undefined];
  expect(agents.map((agent) => configuredAgentName({ agent }))).toEqual(['codex', 'codex', 'codex', undefined]);
});

it.each([
  ['sonnet-4.6', 'claude-sonnet-4-6'],
  ['claude-sonnet-4.6', 'claude-sonnet-4-6'],
  ['claude-opus-4', 'claude-opus-4-0'],
  ['claude-sonnet-4-5-20250929', 'claude-sonnet-4-5-20250929'],
  ['opus', 'opus'],
])('spells %s as %s for Claude', (name, spelled) => {
  expect(claudeModel(name)).toBe(spelled);
});

it('offers AgentStrategy as a base class', () => {
  class Parrot extends AgentStrategy {
    invoke = async (prompt) => prompt;
  }
  expect([new Parrot().getName(), new Parrot().canHandle({})]).toEqual(['Parrot', true]);
});
