import { describe, expect, test } from 'vitest';
import { CatalogWorkflowRunner, catalogNode, runPipeline } from '../../src/index.js';
import { chain } from '../graph/graphs.js';
import { startWorker } from '../suite/commands.js';
import { SCHEMA } from '../suite/load.js';
import { runCli, tempFolder } from '../support/cli.js';
import { startRedis } from '../support/redis.js';
import { FILL, formWorkflow, OPEN, SAVE, startSmallSite } from '../support/small-site.js';
import { fill, runChild, workflowOf, workflowYaml } from '../support/workflows.js';

const SUITE = `${SCHEMA}cases: [{ name: one, runs: [{ workflow: w.yaml }] }]`;
const MISSPELT = fill('a', { conditon: 'params.a is set' });
const REFUSAL = /"conditon", which --strict does not allow/;

describe('under strict, an unknown key in a step stops', () => {
  const files = {
    'w.yaml': workflowYaml([runChild('child.yaml')]),
    'child.yaml': workflowYaml([MISSPELT]),
    'suite.yaml': SUITE,
  };

  test.each(['run w.yaml --dry-run', 'suite suite.yaml --dry-run', 'validate w.yaml'])('%s', async (line) => {
    const cwd = tempFolder(files);
    const [plain, strict] = await Promise.all(
      [line, `${line} --strict`].map((each) => runCli(each.split(' '), { cwd })),
    );
    expect([plain.code, strict.code]).toEqual([0, 2]);
    expect(strict.stdout + strict.stderr).toMatch(REFUSAL);
    expect(strict.stdout + strict.stderr).not.toContain('is ignored');
  });

  test('the library, a graph before its first node, and a stage', async () => {
    const options = { workflow: workflowOf([MISSPELT]), strict: true };
    const ran = [];
    const runner = new CatalogWorkflowRunner({ execute: async (request) => ran.push(request) });
    await expect(runner.run(options.workflow, { strict: true })).rejects.toThrow(REFUSAL);
    const graph = chain({ first: () => ran.push('first'), second: catalogNode(options) });
    await expect(graph.run(null, { cwd: tempFolder() })).rejects.toThrow(REFUSAL);
    await expect(runPipeline('p', (wf) => wf.stage('s', options))).rejects.toThrow(REFUSAL);
    expect(ran).toEqual([]);
  });
});

test('--strict reaches a worker, and fails a change that nothing checked', { timeout: 120_000 }, async () => {
  const [site, redis] = await Promise.all([startSmallSite(), startRedis()]);
  const { wait_for, ...save } = SAVE;
  const cwd = tempFolder({ 'w.yaml': formWorkflow([OPEN, FILL, save]), 'suite.yaml': SUITE });
  await startWorker(redis);
  const args = ['suite', 'suite.yaml', '--base-url', site.url, '--redis', redis.url, '--json'];
  const caseOf = async (...flags) => (await runCli([...args, ...flags], { cwd })).json().cases[0];
  expect(await caseOf()).toMatchObject({ status: 'pass', changed: true, proof: 'accepted' });
  expect(await caseOf('--strict')).toMatchObject({ status: 'fail', changed: true, error: { code: 'proof_too_weak' } });
});
