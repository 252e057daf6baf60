import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Catalog } from '../../src/index.js';
import { expandSuite } from '../../src/suite/expand-suite.js';
import { JobPacker } from '../../src/suite/queue/job.js';
import { readSuiteFile } from '../../src/suite/suite-file.js';
import { SCHEMA, workflowFile } from '../suite/load.js';
import { runCli, tempFolder } from '../support/cli.js';

const RECREATE = { ifExists: 'recreate' };
const open = { id: 'open', action: 'navigate', url: '/gadgets' };
const fill = (name) => ({ id: name, action: 'fill', selector: `#${name}`, value: `{${name}}` });
const save = { id: 'save', action: 'click', selector: '#save' };
const gadget = (operation, name, postcondition) =>
  workflowFile(`gadget-${operation}`, [open, fill(name), save], {
    resource: 'gadget',
    operation,
    params: { name: {}, [name]: {} },
    postconditions: [`${postcondition}: {name}`],
  });
const child = { id: 'make', action: 'run-workflow', workflow: 'gadget/create', with: { name: 'a' } };
const FILES = {
  'workflows/gadget/create.yaml': gadget('create', 'name', 'resource_name_in_list'),
  'workflows/gadget/delete.yaml': gadget('delete', 'reason', 'resource_deleted'),
  'stack.yaml': workflowFile('stack', [{ ...child, if_exists: 'recreate' }], { operation: 'demo' }),
  'suite.yaml': `${SCHEMA}cases: [{ name: one, runs: [{ workflow: gadget/create, params: { name: a } }] }]`,
};

function dryRun(...args) {
  return runCli([...args, '--catalog', '.', '--dry-run'], { cwd: tempFolder(FILES) });
}

describe('a parameter that only the delete of recreate has', { timeout: 60_000 }, () => {
  it.each([
    ['a create', ['run', 'gadget/create', '-p', 'name=a', '--if-exists', 'recreate'], 'value: stale'],
    ["a composite's step", ['run', 'stack.yaml'], 'value: stale'],
    ['a suite', ['suite', 'suite.yaml', '--if-exists', 'recreate'], 'reason="stale"'],
  ])('comes from --param for %s', async (_, args, shown) => {
    const { code, stdout, stderr } = await dryRun(...args, '-p', 'reason=stale');
    expect([code, stdout], stderr).toEqual([0, expect.stringContaining(shown)]);
  });

  it('is unknown without recreate', async () => {
    const { code, stderr } = await dryRun('run', 'gadget/create', '-p', 'name=a', '-p', 'reason=stale');
    expect([code, stderr]).toEqual([2, expect.stringContaining('Unknown parameter "reason"')]);
  });

  it('is asked for in ways that work', async () => {
    const { stderr } = await dryRun('run', 'gadget/create', '-p', 'name=a', '--if-exists', 'recreate');
    expect(stderr).toContain('Set it with --param reason=…, or the variable CATWALK_PARAM_REASON');
  });

  it('reaches a worker from a variable', async () => {
    const env = { CATWALK_PARAM_REASON: 'stale' };
    const cwd = tempFolder(FILES);
    const suite = await expandSuite(readSuiteFile(join(cwd, 'suite.yaml'), await Catalog.open(cwd), RECREATE), {
      env,
      baseUrlOptional: true,
      ...RECREATE,
    });
    expect(new JobPacker(suite, env, { pace: {} }).pack(suite.cases[0]).variables).toEqual(env);
  });
});
