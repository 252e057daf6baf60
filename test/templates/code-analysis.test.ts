import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findTemplate } from '../../src/graphs/templates/registry.js';
import { scriptedAgent } from '../graph/graphs.js';
import { useEnv } from '../skills/support/graph.js';
import { doc, paragraph, startJira } from '../skills/support/jira.js';
import { runCli, tempFolder } from '../support/cli.js';
import { startScriptedModel } from '../support/scripted-model.js';

const IDENTITY = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.test', '-c', 'commit.gpgsign=false'];
const git = (cwd, ...args) => execFileSync('git', [...IDENTITY, ...args], { cwd, encoding: 'utf8', stdio: 'pipe' });

const LOGO = Buffer.from([0, 255, 1, 254]);
const LATIN_1 = Buffer.from('caf\xe9\r\n', 'latin1');
const ANALYSIS = { summary: 'The sum is off by one.', plan: ['Edit total.js'], risks: [] };
const TESTS = { testCases: [{ name: 'Adds up', steps: ['Add 1 and 2'], expected: 'It gives 3' }] };

async function arrange() {
  const repo = tempFolder({ 'total.js': 'a + b + 1\n', 'old.txt': 'old\n', '.gitignore': '*.log\n' });
  git(repo, 'init', '-q');
  git(repo, 'add', '.');
  git(repo, 'commit', '-qm', 'Start');
  const comments = Array.from({ length: 51 }, (_, index) => doc(paragraph(`Remark ${index + 1}`)));
  const fields = { summary: 'Total <img src=x> is *wrong*', description: doc(paragraph('1 + 2 gives 4')) };
  const jira = await startJira([{ key: 'SHOP-7', fields, comments }]);
  useEnv(jira.env);
  const cwd = tempFolder();
  const Template = await findTemplate('code-analysis');
  async function run(script, input = {}, options = {}) {
    const agent = scriptedAgent(script);
    const result = await new Template().buildGraph().run(agent, { cwd, repo, ticket: 'SHOP-7', ...input }, options);
    return { ...result, calls: agent.calls };
  }
  return { repo, jira, cwd, run };
}

/** An agent that does the whole job, with `edit` as its change to the code. */
const working =
  (edit = (workspace) => writeFileSync(join(workspace, 'total.js'), 'a + b\n')) =>
  (_prompt, { schema, workspace }) => {
    if (schema.properties.plan) return ANALYSIS;
    if (schema.properties.testCases) {
      writeFileSync(join(workspace, 'total.test.js'), 'expect(3)\n');
      return TESTS;
    }
    edit(workspace);
    return { summary: 'Dropped the extra one.' };
  };

function everyFile(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return files.map((path) => [path, readFileSync(join(folder, path), 'hex'), statSync(join(folder, path)).nlink]);
}

test('leaves a patch that applies, test cases and a report, with the original untouched', async () => {
  const { repo, jira, run } = await arrange();
  const before = everyFile(repo);
  const { success, state, executionLog, calls } = await run(
    working((workspace) => {
      writeFileSync(join(workspace, 'total.js'), 'a + b\n');
      git(workspace, 'commit', '-qam', 'An agent may commit');
      expect(git(workspace, 'remote')).toBe('');
      rmSync(join(workspace, 'old.txt'));
      writeFileSync(join(workspace, 'new logo é.png'), LOGO);
      writeFileSync(join(workspace, 'menu.txt'), LATIN_1);
      writeFileSync(join(workspace, 'debug.log'), 'ignored');
    }),
  );
  expect([success, executionLog.map(({ node }) => node).join()]).toEqual([
    true,
    'setup,analyze_ticket,generate_code,generate_test_cases,finalize',
  ]);
  expect(everyFile(repo)).toEqual(before);
  expect(calls.map(({ access, tools }) => `${access} ${tools.length}`)).toEqual(['read 0', 'write 0', 'write 0']);
  expect(calls[0].prompt).toMatch(/1 \+ 2 gives 4.*Remark 51/s);
  expect(jira.requests.map(({ method }) => method)).toEqual(['GET', 'GET', 'GET']);

  git(repo, 'apply', state.finalize.patch);
  const read = (path) => readFileSync(join(repo, path));
  expect([read('total.js'), read('total.test.js')].map(String)).toEqual(['a + b\n', 'expect(3)\n']);
  expect([read('new logo é.png'), read('menu.txt')]).toEqual([LOGO, LATIN_1]);
  expect([existsSync(join(repo, 'old.txt')), existsSync(join(repo, 'debug.log'))]).toEqual([false, false]);

  expect(readFileSync(state.finalize.testCases, 'utf8')).toContain(
    '## Adds up\n\n1. Add 1 and 2\n\nExpected: It gives 3',
  );
  const report = readFileSync(state.finalize.report, 'utf8');
  expect(report).toContain('# SHOP-7: Total \\<img src=x\\> is \\*wrong\\*');
  expect(report).toContain('- new logo é.png (added)\n- old.txt (deleted)\n- total.js (modified)');
  expect(report).toContain(git(repo, 'rev-parse', 'HEAD').trim());
});

test('runs from the command line by its name, with an agent that edits the clone', async () => {
  const { repo, jira } = await arrange();
  const model = await startScriptedModel([
    { answer: ANALYSIS },
    { write: 'total.js', content: 'a + b\n' },
    { answer: { summary: 'Dropped the extra one.' } },
    { answer: TESTS },
  ]);
  const input = ['-i', `repo=${repo}`, '-i', 'ticket=SHOP-7'];
  const args = ['graph', 'run', '--workflow', 'code-analysis', '--agent', 'cursor', ...input, '--json'];
  const { code, stderr, json, cwd } = await runCli(args, { env: { ...model.env, ...jira.env } });
  expect(code, stderr).toBe(0);
  expect(readFileSync(json().state.finalize.patch, 'utf8')).toContain('-a + b + 1\n+a + b\n');
  expect(JSON.stringify(everyFile(cwd))).not.toContain(Buffer.from(jira.env.JIRA_API_TOKEN).toString('hex'));
});

test('is a valid graph without an input or Jira settings', async () => {
  const { code, stdout } = await runCli(['graph', 'validate', 'code-analysis']);
  expect(code, stdout).toBe(0);
});

test('fails when the agent says that it changed the code and did not', async () => {
  const { success, error, state } = await (await arrange()).run(working(() => {}));
  expect([success, error.message, state.finalize]).toEqual([false, expect.stringMatching(/no change/), undefined]);
});

test("keeps a failed attempt's files out of the patch, also on a resume", async () => {
  const { run } = await arrange();
  const failed = await run(
    working((workspace) => {
      writeFileSync(join(workspace, 'half-done.js'), 'oops');
      rmSync(join(workspace, 'old.txt'));
      throw new Error('The model went away');
    }),
  );
  expect(failed.success).toBe(false);
  const { state, calls } = await run(working(), {}, { resume: true, session: 'last' });
  expect(state.generate_test_cases.files.map(({ path }) => path)).toEqual(['total.js', 'total.test.js']);
  expect(calls).toHaveLength(2);
});

test("run from a hook inside the repository, on a branch, it leaves the user's index and edits alone", async () => {
  const { repo, run } = await arrange();
  git(repo, 'branch', 'release');
  writeFileSync(join(repo, 'old.txt'), 'newer\n');
  git(repo, 'commit', '-qam', 'Move on');
  writeFileSync(join(repo, 'total.js'), 'work in progress\n');
  const [before, release] = [everyFile(join(repo, '.git')), git(repo, 'rev-parse', 'release').trim()];
  useEnv({ GIT_DIR: join(repo, '.git'), GIT_INDEX_FILE: join(repo, '.git', 'index') });
  const { success, state } = await run(working(), { cwd: repo, repo: '.', branch: 'release' });
  expect([success, state.setup.commit]).toEqual([true, release]);
  expect(everyFile(join(repo, '.git'))).toEqual(before);
  expect(readFileSync(join(repo, 'total.js'), 'utf8')).toBe('work in progress\n');
});

test('warns of a secret in the patch', async () => {
  const { run, jira } = await arrange();
  const { warnings } = await run(
    working((workspace) => writeFileSync(join(workspace, '.env'), jira.env.JIRA_API_TOKEN)),
  );
  expect(warnings).toEqual([expect.stringMatching(/changes.patch holds one of the run's secrets/)]);
});

test.each([
  [{ repo: 'nowhere' }, /git clone failed: .*nowhere/],
  [{ repo: '--help' }, /git clone failed: .*--help/],
  [{ branch: 'nothing' }, /git clone failed: .*nothing/s],
  [{ ticket: 'SHOP-8' }, /Issue does not exist/],
])('fails on %j before any agent is asked', async (input, message) => {
  const { error, calls } = await (await arrange()).run(working(), input);
  expect([error.message, calls]).toEqual([expect.stringMatching(message), []]);
});

test('says so when the repository has no commit', async () => {
  const empty = tempFolder();
  git(empty, 'init', '-q');
  expect((await (await arrange()).run(working(), { repo: empty })).error.message).toMatch(/has no commit/);
});

test.each([
  [{ ticket: undefined }, {}, /ticket must be a Jira issue key/],
  [{ repo: 'https://ada:hunter2@127.0.0.1/shop.git' }, {}, /repo must hold no login/],
  [{}, { JIRA_API_TOKEN: '' }, /set JIRA_API_TOKEN/],
])('refuses %j with %j before anything is cloned or saved', async (input, env, message) => {
  const { run, cwd } = await arrange();
  useEnv(env);
  await expect(run(working(), input)).rejects.toThrow(message);
  expect(readdirSync(cwd)).toEqual([]);
});
