import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, tempFolder } from '../support/cli.js';
import { FILL, OPEN, SAVE, startSmallSite } from '../support/small-site.js';
import { DONE, preflight, runSpec, step, verdict } from '../templates/browser-test/script.js';

const SAVED = { description: 'It says so', expected: 'Saved' };
const CHECK = { action: 'assert', selector: "text('Saved')", description: SAVED.description };
const STEPS = [OPEN, { ...FILL, value: 'shop' }, { ...SAVE, wait_for: undefined }].map(step);
const PASSING = [preflight(SAVED), ...STEPS, step(CHECK), verdict];
const generated = (cwd) => (existsSync(join(cwd, 'tests')) ? readdirSync(join(cwd, 'tests')).sort() : []);

describe('catwalk test', { timeout: 120_000 }, () => {
  it("has the first run's insights in the second one's prompt, and replaces only files that were not edited", async () => {
    const flags = ['--base-url', (await startSmallSite()).url];
    const { cwd, model } = await runSpec(
      [...PASSING.slice(0, -1), { answer: { ...DONE, insights: ['Save is slow'] } }],
      flags,
    );
    const second = await runSpec(PASSING, flags, { cwd });

    expect(model.requests[0].tools).toEqual([]);
    expect(model.requests[1].prompt).not.toContain('Save is slow');
    expect(second.model.requests[1].prompt).toContain('Save is slow');
    expect(generated(cwd)).toEqual(['spec.spec.js', 'spec.yaml']);

    appendFileSync(join(cwd, 'tests/spec.yaml'), '# Mine\n');
    const alone = await runSpec([], [...flags, '--node', 'generate_script', '--session', 'last', '--json'], { cwd });
    expect(alone.json().state.generate_script.workflowPath).toBe(join(cwd, 'tests/spec-2.yaml'));
    expect(readFileSync(join(cwd, 'tests/spec.yaml'), 'utf8')).toContain('# Mine');
    expect(alone.model.requests).toEqual([]);

    writeFileSync(join(cwd, 'other.txt'), 'Do something else.');
    expect((await runCli(['test', 'other.txt', '--node', 'generate_script', '--session', 'last'], { cwd })).code).toBe(
      2,
    );
  });

  it.each([
    [
      'the agent says that it failed',
      [...STEPS, step(CHECK), { answer: { ...DONE, success: false, steps: ['No row'] } }],
      '- No row',
    ],
    [
      'an assertion has no check',
      [...STEPS, step({ action: 'assert', selector: 'button' }), verdict],
      'no check for:\n  - It says so',
    ],
    ['the agent only claims its steps', [{ answer: DONE }], 'ran no step in the browser'],
    ['the agent did nothing', [{ answer: { ...DONE, steps: [] } }], 'no assertion was checked'],
    [
      'a step that wrote is not in the recording',
      [
        ...STEPS.slice(0, 2),
        step({ ...SAVE, wait_for: '#never', wait_timeout_ms: 1500 }),
        step(CHECK),
        { answer: DONE },
      ],
      'sent a write and then failed',
    ],
  ])('exits 1 and generates nothing when %s', async (_case, turns, message) => {
    const { code, stdout, cwd } = await runSpec(
      [preflight(SAVED), ...turns],
      ['--base-url', (await startSmallSite()).url],
    );

    expect(stdout).toContain(message);
    expect(code).toBe(1);
    expect(generated(cwd)).toEqual([]);
  });

  it('gives the spec to the graph that --workflow names, however the file was saved', async () => {
    const graph = `import { WorkflowGraph } from 'catwalk-runner';
      export const Smoke = new WorkflowGraph()
        .addNode('execute_live', { execute: ({ state }) => ({ success: false, steps: [JSON.stringify(state.get('testSpec'))] }) })
        .setEntryPoint('execute_live').addEdge('execute_live', 'END');`;
    const cwd = tempFolder({
      '.catwalk/graph.js': graph,
      'spec.txt': Buffer.from('\uFEFFÖffne\r\n{{it}}\r\n', 'utf16le'),
    });
    const { code, stdout } = await runSpec([], ['--workflow', 'Smoke'], { cwd });

    expect(stdout).toContain('- "Öffne\\n{{it}}"');
    expect(code).toBe(1);
  });

  it.each([
    [{}, [], 'spec.txt: There is no such file'],
    [{ 'spec.txt': ' \n' }, [], 'The spec is empty'],
    [{ 'spec.txt': 'Do it.' }, ['--secret', 'NOT_SET'], 'NOT_SET'],
    [{ 'spec.txt': 'Do it.', out: '' }, ['--output-dir', 'out'], '--output-dir'],
  ])('exits 2 before any model is asked, for %j %j', async (files, args, message) => {
    const { code, stderr, model } = await runSpec([], args, { cwd: tempFolder(files) });

    expect(stderr).toContain(message);
    expect({ code, requests: model.requests }).toEqual({ code: 2, requests: [] });
  });
});

describe('catwalk init', () => {
  it('writes a scaffold that runs as generated, and whose changes count', async () => {
    const cwd = tempFolder({ 'spec.txt': 'Do it.', 'package.json': '{"type": "commonjs"}' });
    expect((await runCli(['init', '--agent', 'cursor'], { cwd })).stdout.match(/^created/gm)).toHaveLength(6);
    appendFileSync(join(cwd, '.catwalk/nodes/preflight.js'), "preflightNode.prompt += ' Be brief.';");
    const { code, stdout, model } = await runSpec(PASSING, ['--base-url', (await startSmallSite()).url], { cwd });

    expect(code, stdout).toBe(0);
    expect(model.requests[0].prompt).toContain('Be brief.');
    expect(generated(cwd)).toEqual(['spec.spec.js', 'spec.yaml']);
    expect(readFileSync(join(cwd, 'tests/spec.spec.js'), 'utf8')).toContain("expectWrite(page, ['POST /save']");
    const session = join(cwd, /Saved run: (.+)/.exec(stdout)[1]);
    expect(JSON.parse(readFileSync(join(session, 'result.json'), 'utf8')).status).toBe('completed');
  });

  it("overwrites nothing, and hides none of the user's files behind its own", async () => {
    const cwd = tempFolder({ 'catwalk.config.mjs': 'mine', '.catwalk/nodes/preflight.js': 'mine' });
    const { code, stdout } = await runCli(['init', '--agent', 'claude'], { cwd });

    expect({ code, kept: stdout.match(/(?<=^kept +)\S+/gm) }).toEqual({
      code: 0,
      kept: ['catwalk.config.mjs', '.catwalk/nodes/preflight.js'],
    });
    expect(readFileSync(join(cwd, '.catwalk/nodes/preflight.js'), 'utf8')).toBe('mine');
    expect(existsSync(join(cwd, 'catwalk.config.js'))).toBe(false);
  });

  it('writes nothing for an agent that does not exist', async () => {
    const { code, stderr, cwd } = await runCli(['init', '--agent', 'clod']);

    expect({ code, files: readdirSync(cwd) }).toEqual({ code: 2, files: [] });
    expect(stderr).toContain('claude, codex, cursor');
  });
});
