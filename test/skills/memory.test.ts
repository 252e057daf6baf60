import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { MemoryStore } from '../../src/graphs/skills/memory/store.js';
import { compileGraph, memorySkill, SKILLS } from '../../src/index.js';
import { scriptedAgent } from '../graph/graphs.js';
import { tempFolder } from '../support/cli.js';
import { runNode, useEnv } from './support/graph.js';

const node = { skills: [SKILLS.MEMORY], outputSchema: z.looseObject({}) };
const note = (call, insight) => call('memory', 'memory_note_insight', { insight });
const nextPrompt = async (initial) => (await runNode(node, () => ({}), initial)).calls[0].prompt;

function filesOf(cwd) {
  const root = join(cwd, '.catwalk', 'memory');
  return readdirSync(root).flatMap((spec) => readdirSync(join(root, spec)).map((name) => join(root, spec, name)));
}

test("a second run of a spec has the first one's insights and ending in its prompt, and another spec does not", async () => {
  const initial = { cwd: tempFolder(), testSpec: 'Create a pool' };
  const first = await runNode(
    node,
    async ({ call }) => {
      await note(call, 'Save is in the footer');
      return { success: false, insights: ['Names are lower case'] };
    },
    initial,
  );
  expect(first.calls[0].prompt).not.toMatch(/earlier runs|ended before/);
  const prompt = await nextPrompt({ ...initial, testSpec: 'Create a pool\r\n' });
  expect(prompt).toContain('- Names are lower case\n- Save is in the footer');
  expect(prompt).toMatch(/Z failed: \{"success":false/);
  expect(await nextPrompt({ ...initial, testSpec: 'Delete a pool' })).not.toMatch(/footer|failed/);
});

test('a spec with a file keeps its memory when its text is edited', async () => {
  const cwd = tempFolder();
  await runNode(node, () => ({ insights: ['Slow list'] }), { cwd, specPath: 'specs/pool.txt', testSpec: 'One' });
  expect(await nextPrompt({ cwd, specPath: join(cwd, 'specs/pool.txt'), testSpec: 'Two' })).toContain('Slow list');
});

test('a note does not stand in the way of a retry, which already reads it', async () => {
  const { success, calls } = await runNode({ ...node, retries: 1 }, async ({ call, turn }) => {
    if (turn === 2) return {};
    await note(call, 'The dialog is slow');
    throw new Error('The model went away');
  });
  expect([success, calls[1].prompt]).toEqual([true, expect.stringContaining('The dialog is slow')]);
});

test("remembers a node's error, but not an interruption", async () => {
  const initial = { cwd: tempFolder(), testSpec: 'Spec' };
  await runNode(node, () => Promise.reject(new Error('No such button')), initial);
  const controller = new AbortController();
  await runNode(node, () => controller.abort(), { ...initial, runOptions: { signal: controller.signal } });
  expect((await nextPrompt(initial)).match(/failed: .*/g)).toEqual(['failed: No such button']);
});

test('stores no secret of the input, the environment or the output', async () => {
  useEnv({ SHOP_API_KEY: 'key-from-env' });
  const initial = { cwd: tempFolder(), testSpec: 'Log in', login: { password: 'pa"ss  word' } };
  await runNode(
    node,
    async ({ call }) => {
      await note(call, 'Typed pa"ss  word and key-from-env');
      return {
        steps: ['typed pa"ss  word'],
        session: { token: 'made-by-page' },
        last: `${'x'.repeat(735)}key-from-env`,
      };
    },
    initial,
  );
  const stored = filesOf(initial.cwd).map((file) => readFileSync(file, 'utf8'));
  expect(stored.join()).toContain('Typed *** and ***');
  expect(stored.join()).not.toMatch(/ss +word|key-f|made-by-page/);
});

test('runs at the same time lose nothing', async () => {
  const initial = { cwd: tempFolder(), testSpec: 'Spec' };
  const insights = Array.from({ length: 8 }, (_, index) => `Insight ${index}`);
  const runs = await Promise.all(insights.map((own) => runNode(node, () => ({ insights: [own, 'Shared'] }), initial)));
  expect(runs.flatMap(({ warnings }) => warnings)).toEqual([]);
  const { state } = await runNode(node, () => ({}), initial);
  expect(state.specMemory.insights.toSorted()).toEqual([...insights, 'Shared']);
  expect(state.specMemory.history).toHaveLength(8);
});

test("keeps the newest 30 insights and each node's last 10 visits", async () => {
  const store = new MemoryStore(tempFolder(), 'spec');
  await store.addVisit('rare', { success: true, durationMs: 1, summary: 'once' });
  for (let n = 1; n <= 32; n++) await store.addInsights('work', [`${n}`]);
  for (let n = 1; n <= 12; n++) await store.addVisit('work', { success: true, durationMs: 1, summary: `${n}` });
  const { insights, history } = await store.load();
  expect([insights.length, insights[0], insights.at(-1)]).toEqual([30, '32', '3']);
  expect(history.map(({ summary }) => summary).join()).toBe('12,11,10,9,8,7,6,5,4,3,once');
});

test('passes over a damaged file and one of a later version, with a warning, and leaves them', async () => {
  const initial = { cwd: tempFolder(), testSpec: 'Spec' };
  await runNode(node, () => ({ insights: ['Kept', 'Torn', 'Future'] }), initial);
  const [kept, torn, future] = ['Kept', 'Torn', 'Future'].map((text) =>
    filesOf(initial.cwd).find((file) => readFileSync(file, 'utf8').includes(`"text": "${text}"`)),
  );
  writeFileSync(kept, `\uFEFF${readFileSync(kept, 'utf8').replaceAll('\n', '\r\n')}`);
  writeFileSync(torn, '{"version": 1, "te');
  writeFileSync(future, readFileSync(future, 'utf8').replace('"version": 1', '"version": 2'));
  const { state, warnings } = await runNode(node, () => ({}), initial);
  expect([state.specMemory.insights, warnings.length]).toEqual([['Kept'], 2]);
  expect([existsSync(torn), existsSync(future)]).toEqual([true, true]);
});

test('a memory that cannot be written is a warning, not a failure', async () => {
  const { success, warnings } = await runNode(node, () => ({}), { cwd: tempFolder({ '.catwalk/memory': 'a file' }) });
  expect([success, warnings]).toEqual([true, expect.arrayContaining([expect.stringMatching(/^Cannot save to/)])]);
});

test('the middleware works in a compiled graph', async () => {
  const graphJson = { nodes: [{ id: 'work', type: 'ai_agent' }], edges: [], nodeConfigs: { work: { prompt: 'Go' } } };
  const graph = compileGraph(graphJson, { middleware: [await memorySkill.middleware()] });
  const initial = { cwd: tempFolder(), testSpec: 'Spec' };
  await graph.run(scriptedAgent('All went well'), initial);
  const { state } = await graph.run(scriptedAgent('Again'), initial);
  expect(state.specMemory.history).toMatchObject([
    { success: true, summary: expect.stringContaining('All went well') },
  ]);
});

test.each([
  ['without the skill', []],
  ['with the skill as well', [SKILLS.MEMORY]],
])('the middleware, handed to a graph, records a node %s once', async (_which, skills) => {
  const memoryMiddleware = await memorySkill.middleware();
  const initial = { cwd: tempFolder(), testSpec: 'Spec', graphOptions: { middleware: [memoryMiddleware] } };
  const reader = { ...node, skills, prompt: 'Known: {{specMemory.insights}}' };
  await runNode(reader, () => ({ insights: ['Slow list'] }), initial);
  const { calls, state } = await runNode(reader, () => ({}), initial);
  expect(calls[0].prompt).toMatch(/^Known: \[\s*"Slow list"\s*\]/);
  expect(state.specMemory.history).toHaveLength(1);
});
