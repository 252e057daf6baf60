import { describe, expect, it, vi } from 'vitest';
import { expandCommand } from '../../src/graphs/stages/slash-command.js';
import { StageError, ToolError } from '../../src/index.js';
import { tempFolder } from '../support/cli.js';
import { sampleServer } from '../support/scripted-agent.js';
import { startScriptedModel } from '../support/scripted-model.js';
import { runInWorkspace, shellAgent, stuckAgent } from './stand-ins.js';

const run = (body, options) => runInWorkspace({}, body, options);
const errorOf = (promise) => promise.then(expect.unreachable, (error) => error);

describe('stages', () => {
  it('run in turn even when they are not awaited', async () => {
    const stages = await run(({ stage }) => {
      stage('one', { prompt: 'echo 1 > n' }).then(() => stage('three', { prompt: 'cat n' }));
      stage('two', { prompt: 'echo 2 >> n' });
    });
    expect(stages.map(({ name, status }) => `${name} ${status}`)).toEqual(['one pass', 'two pass', 'three pass']);
    expect(stages[2]).toMatchObject({ output: '1\n2\n', metrics: { cost: 0.5, tokens: 100, turns: 2 } });
  });

  it("take the stage's model, then the defaults', then the config's", async () => {
    const agent = shellAgent();
    const body = async (wf) => {
      await wf.stage('own', { prompt: ':', model: 'of-stage' });
      await wf.stage('named', { prompt: ':', model: undefined });
      wf.defaults.model = undefined;
      await wf.stage('named', { prompt: ':' });
      await wf.stage('other', { prompt: ':' });
    };
    const config = { models: { default: 'of-config', named: 'of-name' } };
    await run(body, { defaults: { agent, model: 'of-defaults' }, config });
    expect(agent.calls.map((call) => call.model)).toEqual(['of-stage', 'of-defaults', 'of-name', 'of-config']);
    expect(agent.calls[0].access).toBe('write');
  });

  it("run the config's agent, with their MCP servers", async () => {
    const calls = ['echo', 'refuse'].map((tool) => ({ server: 'tickets', tool }));
    (await startScriptedModel([...calls, { write: 'a.txt', content: 'a' }, { text: 'Done.' }])).useInThisProcess();
    const { command, args } = sampleServer();
    const options = { defaults: { agent: undefined }, config: { agent: { cursor: { model: 'auto' } } } };
    const body = (wf) => wf.stage('work', { prompt: 'Go', mcpServers: { tickets: { command, args } } });
    const [{ tools, files, logs }] = await run(body, options);
    expect([tools.used('echo'), tools.used('mcp__tickets__echo'), tools.used('Bash')]).toEqual([1, 1, 0]);
    expect(tools.succeeded().map((call) => call.name)).toEqual(['echo', 'write']);
    expect(tools.failed()).toEqual([tools.findFirst('refuse')]);
    expect(files.changed()).toMatchObject([{ path: 'a.txt' }]);
    expect(logs).toEqual(['echo: done', 'refuse failed: No such ticket', 'write: done', 'Done.']);
  });

  it.each([
    [{}, 'either a "prompt" or a "workflow"'],
    [{ prompt: ':', workflow: 'a/b' }, 'either a "prompt" or a "workflow"'],
    [{ prompt: ':', acess: 'read' }, /"acess" is not an option.*access/],
    [{ prompt: ':', timeout: '5s' }, '"timeout" must be a number'],
    [{ prompt: ':', agent: 'gemini' }, 'no agent "gemini"'],
    [{ prompt: ':', agent: 'cursor', workspace: '/no/such/folder' }, '/no/such/folder is not a folder'],
  ])('refuse %j', async (options, message) => {
    await expect(run((wf) => wf.stage('bad', options))).rejects.toThrow(message);
  });
});

describe('a failed stage', () => {
  const bad = { prompt: 'touch half-done; exit 1' };

  it('rejects with its result', async () => {
    const error = await errorOf(run((wf) => wf.stage('build', bad)));
    expect([error instanceof StageError, error instanceof ToolError]).toEqual([true, true]);
    expect(error.message).toMatch(/^Stage "build" of "sample" failed: Command failed/);
    expect([error.result.status, error.result.files.stats().added]).toEqual(['fail', 1]);
  });

  it.each([
    ['not awaited', (execution) => execution],
    ['only followed by then', (execution) => execution.then(() => {}).finally(() => {})],
  ])('fails the pipeline when it is %s, and no later stage runs', async (_how, use) => {
    const agent = shellAgent();
    const body = (wf) => {
      use(wf.stage('build', bad));
      wf.stage('deploy', { prompt: ':' });
    };
    await expect(run(body, { defaults: { agent } })).rejects.toMatchObject({ result: { name: 'build' } });
    await expect(run((wf) => void use(wf.stage('last', bad)))).rejects.toMatchObject({ result: { name: 'last' } });
    expect(agent.calls).toHaveLength(1);
  });

  it('lets the pipeline go on when it is caught', async () => {
    const stages = await run((wf) => wf.stage('build', bad).catch(() => wf.stage('undo', { prompt: 'rm half-done' })));
    expect(stages.map((stage) => stage.status)).toEqual(['fail', 'pass']);
  });

  it('resolves with an ERROR line under onFail: continue, and until returns at its cap', async () => {
    await run(async (wf) => {
      const passed = async (latest) => !latest.logs.some((line) => line.startsWith('ERROR'));
      const attempt = () => wf.stage('build', { ...bad, onFail: 'continue' });
      expect(await wf.until(passed, attempt)).toHaveLength(10);
      expect(await wf.until(passed, attempt, { maxIterations: 0 })).toMatchObject([{ status: 'fail' }]);
    });
  });
});

describe('stopping', () => {
  it('times out an agent that ignores its signal', async () => {
    const agent = stuckAgent();
    const error = await errorOf(run((wf) => wf.stage('slow', { prompt: 'Go', agent, timeout: 50 })));
    expect([error.code, agent.signals[0].aborted]).toEqual(['timeout', true]);
    expect(error.result.tools.failed()).toHaveLength(1);
  });

  it('aborts a running stage, and never starts one that was aborted while it waited', async () => {
    const agent = stuckAgent();
    await run(async (wf) => {
      const [first, second] = ['first', 'second'].map((name) => wf.stage(name, { prompt: 'Go', agent }));
      const errors = Promise.all([first, second].map(errorOf));
      second.abort();
      await vi.waitFor(() => expect(agent.signals).toHaveLength(1), 30_000);
      first.abort('enough');
      expect(await errors).toMatchObject([{ message: expect.stringContaining('enough') }, { code: 'aborted' }]);
    });
    expect(agent.signals).toHaveLength(1);
  });

  it('aborts when a watcher throws, before the tool goes on', async () => {
    const watcher = ({ tools }) => expect(tools.used('Bash')).toBe(0);
    const error = await errorOf(run((wf) => wf.stage('work', { prompt: 'touch a' }).watch(watcher)));
    expect([error.code, error.result.files.changed()]).toEqual(['aborted', []]);
  });

  it('shows a watcher the files so far, and waits for one that is async', async () => {
    const totals = [];
    const watcher = async ({ files }) => {
      totals.push(files.stats().total);
      await new Promise(setImmediate);
      if (files.get('a')) throw new Error('Not that file');
    };
    await expect(run((wf) => wf.stage('work', { prompt: 'touch a' }).watch(watcher))).rejects.toThrow('Not that file');
    expect(totals.slice(0, 2)).toEqual([0, 1]);
  });

  it("stops the running stage when the pipeline's own code throws, or its signal fires", async () => {
    const agent = stuckAgent();
    const controller = new AbortController();
    const bodyThat = (stop) => async (wf) => {
      const before = agent.signals.length;
      const execution = wf.stage('work', { prompt: 'Go', agent, onFail: 'continue' });
      await vi.waitFor(() => expect(agent.signals.length).toBeGreaterThan(before), 30_000);
      stop();
      await execution;
    };
    await expect(run(bodyThat(() => expect.fail('My own')))).rejects.toThrow('My own');
    const aborted = run(
      bodyThat(() => controller.abort()),
      { signal: controller.signal },
    );
    await expect(aborted).rejects.toMatchObject({ code: 'aborted' });
    expect(agent.signals.map((signal) => signal.aborted)).toEqual([true, true]);
  });
});

it.each([
  ['/fix 12 $&', 'Fix ticket 12 $&.'],
  ['/team:plain with care', 'Be brief.\n\nwith care'],
  ['/unknown', '/unknown'],
  ['/../outside', '/../outside'],
  ['Run /fix', 'Run /fix'],
])('expands the prompt %j to %j', (prompt, expanded) => {
  const workspace = tempFolder({
    '.claude/commands/fix.md': '\uFEFF---\r\ndescription: Fixes\r\n---\r\nFix ticket $ARGUMENTS.\r\n',
    '.claude/commands/team/plain.md': 'Be brief.\n',
    '.claude/outside.md': 'Outside',
  });
  expect(expandCommand(prompt, workspace)).toBe(expanded);
});

it('refuses a command whose file is empty', () => {
  expect(() => expandCommand('/fix', tempFolder({ '.claude/commands/fix.md': '\n' }))).toThrow(
    'fix.md holds no prompt',
  );
});
