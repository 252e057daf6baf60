import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planCase } from '../../src/suite/case-plan.js';
import { outcomeWithoutRuns } from '../../src/suite/outcome.js';
import { JobPacker, unpackJob } from '../../src/suite/queue/job.js';
import { writeJob } from '../../src/suite/queue/job-version.js';
import { packReport, unpackReport } from '../../src/suite/queue/report-transfer.js';
import { tempFolder } from '../support/cli.js';
import { loadSuite, workflowFile } from './load.js';

const LOGIN_CASE = 'cases: [{ name: in, runs: [{ workflow: session/login }] }]';

async function pack(body, options = {}) {
  const suite = await loadSuite(body, { deferSecrets: true, ...options });
  const packer = new JobPacker(suite, options.env ?? {}, { baseUrl: 'http://127.0.0.1:1', pace: {} });
  return { warnings: packer.check(), text: JSON.stringify(packer.pack(suite.cases[0])) };
}

test.each([
  ['the suite', `params: { password: hunter2 }\n${LOGIN_CASE}`, {}],
  ['the setup', `setup: [{ workflow: session/login, params: { code: hunter2 } }]\n${LOGIN_CASE}`, {}],
  ['a flag', LOGIN_CASE, { params: { code: 'hunter2' } }],
  ['the config', LOGIN_CASE, { defaults: { code: 'hunter2' } }],
])('a secret from %s stays behind, with a warning', async (_source, body, options) => {
  const { text, warnings } = await pack(body, options);
  expect(text).not.toContain('hunter2');
  expect(warnings).toMatchObject([{ suggestion: expect.stringContaining('CATWALK_PARAM_') }]);
});

test('a worker must have each secret that the suite gave, even an optional one', async () => {
  const step = { id: 'type', action: 'fill', selector: 'input', value: '{token}', condition: 'params.token is set' };
  const files = { 'w.json': workflowFile('w', [step], { params: { token: { required: false } } }) };
  const { text } = await pack('cases: [{ name: c, runs: [{ workflow: w.json }] }]', { files, params: { token: 't' } });
  expect(() => unpackJob(JSON.parse(text), {})).toThrow('Set CATWALK_PARAM_TOKEN there');
});

test("the setup's user name may be known to the workers alone", async () => {
  const files = { 'in.json': workflowFile('in', [{ id: 'type', action: 'fill', selector: 'input', value: '{user}' }]) };
  const body = `setup: [{ workflow: in.json }]\n${LOGIN_CASE}`;
  expect(JSON.parse((await pack(body, { files })).text).setup).toMatchObject([{ params: {} }]);
});

test("a case's own secret is refused, since a worker would type another", async () => {
  const body = LOGIN_CASE.replace('runs', 'each: rows.csv, runs');
  const files = { 'rows.csv': 'password\nhunter2\n' };
  await expect(pack(body, { files })).rejects.toThrow(/rows\.csv:2: "password" is a secret of this case's own/);
});

test('the fields to set reach a worker, but an old one cannot take them, and a secret among them is refused', async () => {
  const body = 'cases: [{ name: c, runs: [{ workflow: health-check/create, params: { name: a } }] }]';
  const job = JSON.parse((await pack(body, { set: { Description: 'x' } })).text);
  const { runs } = await planCase(unpackJob(job, {}), { baseUrl: job.baseUrl });
  expect(runs[0].steps.find(({ id }) => id === 'set-fields').preview.fields).toEqual([
    { label: 'Description', value: 'x' },
  ]);
  expect(writeJob(job).version).toBe(2);
  await expect(pack(body, { set: { Password: 'hunter2' } })).rejects.toMatchObject({ code: 'secret_in_job' });
  const files = { 'w.json': workflowFile('w', [{ id: 's', action: 'set', fields: { Password: 'hunter2' } }]) };
  const own = pack('cases: [{ name: c, runs: [{ workflow: w.json }] }]', { files });
  await expect(own).rejects.toMatchObject({ code: 'secret_in_job' });
});

test("a child's secret that a step gives in the clear is refused", async () => {
  const step = { id: 'in', action: 'run-workflow', workflow: 'child.json', with: { password: 'hunter2' } };
  const files = {
    'parent.json': workflowFile('parent', [step]),
    'child.json': workflowFile('child', [{ id: 'type', action: 'fill', selector: 'input', value: '{password}' }]),
  };
  const body = 'cases: [{ name: c, runs: [{ workflow: parent.json }] }]';
  await expect(pack(body, { files })).rejects.toThrow(/parent\.json:\d+:\d+: This step gives the secret "password"/);
});

test("a case gets its secrets from the worker's variables, and all else from the suite's", async () => {
  const env = { F5XC_USERNAME: 'suite', F5XC_PASSWORD: 'hunter2', F5XC_API_TOKEN: 'hunter2', OTHER: 'hunter2' };
  const { text } = await pack(LOGIN_CASE, { env });
  expect(text).not.toContain('hunter2');

  const own = { CATWALK_PARAM_USERNAME: 'worker', CATWALK_PARAM_PASSWORD: 'own-password', F5XC_CODE: 'own-code' };
  const spec = unpackJob(JSON.parse(text), own);
  const [plan] = (await planCase(spec, { env: spec.env, baseUrl: 'http://127.0.0.1:1' })).runs;
  expect(plan.params[0]).toMatchObject({ name: 'username', value: 'suite' });
  expect(plan.secrets.values).toEqual(['own-password', 'own-code']);
});

test("a report carries its screenshots into the suite's folder, and leaves extracted secrets behind", async () => {
  const there = tempFolder({ 'run-1/save.png': 'picture' });
  const screenshotPath = join(there, 'run-1/save.png');
  const steps = [{ status: 'fail', screenshotPath }, { screenshotPath: join(there, 'absent.png') }];
  const runs = [{ record: { steps, failure: { screenshotPath } }, outputs: { token: 'hunter2' } }];
  const text = JSON.stringify(await packReport({ outcome: { ...outcomeWithoutRuns('fail'), runs } }));
  expect(text).not.toContain('hunter2');

  const here = tempFolder();
  const report = JSON.parse(text);
  report.screenshots['../../up.png'] = '';
  const { record } = unpackReport(report, join(here, 'case')).outcome.runs[0];
  expect(record.failure.screenshotPath).toBe(join(here, 'case/run-1/save.png'));
  expect(readFileSync(record.steps[0].screenshotPath, 'utf8')).toBe('picture');
  expect(record.steps[1].screenshotPath).toBeUndefined();
  expect(existsSync(join(here, 'up.png'))).toBe(false);
});

test('a report carries its snapshots too, which stay private', async () => {
  const snapshotPath = join(tempFolder({ 'run-1/save.snapshot.html': 'päge' }), 'run-1/save.snapshot.html');
  const steps = [{ status: 'fail', snapshotPath }, { snapshotPath: '/absent.snapshot.html' }];
  const runs = [{ record: { steps, failure: { snapshotPath } } }];
  const sent = JSON.stringify(await packReport({ outcome: { ...outcomeWithoutRuns('fail'), runs } }));
  const here = tempFolder();
  const { record } = unpackReport(JSON.parse(sent), here).outcome.runs[0];
  const file = join(here, 'run-1/save.snapshot.html');
  expect([record.failure, ...record.steps].map((holder) => holder.snapshotPath)).toEqual([file, file, undefined]);
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['päge', 0o600]);
});
