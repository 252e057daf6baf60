import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packReport, unpackReport } from '../../src/suite/queue/report-transfer.js';
import { tempFolder } from '../support/cli.js';
import { BRIEFLY, click, expectFailure, expectPass, usePages } from '../support/pages.js';

const play = usePages();

const GET = "text('Get')";
const HEADERS = { 'content-disposition': 'attachment; filename="key.json"', 'content-length': 3 };
const key = (_request, response) => response.writeHead(200, HEADERS).end('KEY');
const BLOB =
  "Object.assign(document.createElement('a'), { download: 'key.json', href: window.URL.createObjectURL(new Blob(['KEY'])) }).click()";

it.each([
  ['a slow link', '<a href="/key?wait=700">Get</a>'],
  ['a slow download link', '<a download href="/key?wait=700">Get</a>'],
  ['a new tab', '<a target="_blank" href="/key">Get</a>'],
  ['a script', `<button onclick="setTimeout(() => ${BLOB}, 200)">Get</button>`],
])('keeps the file of %s privately, beside a file of the same name', async (_source, page) => {
  const downloadDir = tempFolder({ 'key.json': 'older' });
  const run = await play({ '/': page, '/key': key }, [click(GET)], { operation: 'read', options: { downloadDir } });
  expectPass(run, []);
  const path = join(downloadDir, 'key-2.json');
  expect(run.downloads).toEqual([{ stepId: 's1', name: 'key-2.json', path, bytes: 3 }]);
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['KEY', 0o600]);
  expect(readFileSync(join(downloadDir, 'key.json'), 'utf8')).toBe('older');
});

it('fails, and keeps nothing, when the file never ends', async () => {
  const downloadDir = tempFolder({});
  const endless = (_request, response) =>
    response.writeHead(200, { ...HEADERS, 'content-length': 9999 }).write('K'.repeat(2000));
  const pages = { '/': '<a download href="/key">Get</a>', '/key': endless };
  const run = await play(pages, [click(GET, BRIEFLY)], {
    operation: 'read',
    options: { downloadDir, timeoutMs: 2000 },
  });
  expectFailure(run, 's1', 'download_failed');
  expect([run.downloads, readdirSync(downloadDir)]).toEqual([[], []]);
});

it("brings a worker's files to the suite's folder, and names one that stays behind", async () => {
  const [there, here] = [tempFolder({ 'key.json': 'KEY' }), tempFolder({})];
  const downloads = [
    { stepId: 'a', name: '../key.json', path: join(there, 'key.json'), bytes: 3 },
    { stepId: 'b', name: 'dump', path: join(there, 'dump'), bytes: 1e9 },
  ];
  const outcome = { runs: [{ record: { steps: [], warnings: [], downloads } }], earlierAttempts: [], teardown: [] };
  const { record } = unpackReport(await packReport({ outcome }), there, here).outcome.runs[0];
  expect(record.downloads.map(({ path }) => path)).toEqual([join(here, 'key.json'), join(there, 'dump')]);
  expect(readFileSync(join(here, 'key.json'), 'utf8')).toBe('KEY');
  expect(record.warnings).toEqual([expect.stringContaining('dump is only on the worker')]);
});
