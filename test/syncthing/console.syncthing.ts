import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { Catalog } from '../../src/index.js';
import { useCatalog } from '../support/catalog-runs.js';
import { ROOT, runCli } from '../support/cli.js';
import { deviceId, openSyncthing } from './syncthing.js';

const CATALOG = join(ROOT, 'examples/syncthing');
/** Each begins or ends like the one that is meant, or differs from it only in case. One is in both lists. */
const FOLDERS = ['Old Photos', 'Photos', 'Photos 2', 'photos', 'Photos-raw', 'studio'];
const DEVICES = ['Laptop', 'laptop', 'laptop-2', 'old laptop', 'studio'];

const { run, pass } = useCatalog(CATALOG);
let syncthing: Awaited<ReturnType<typeof openSyncthing>>;
/** The configuration as the test found it. A test changes it into what it expects. */
let expected: { folders: object[]; devices: object[]; options: object };

const configuration = () => syncthing.rest('GET', 'config');
const folderIn = ({ folders }, name) => folders.find(({ label }) => label === name);
const deviceIn = ({ devices }, name) => devices.find((device) => device.name === name);
const sharers = (folder) => folder.devices.map(({ deviceID }) => deviceID);

/** The whole configuration is compared, so a change to a decoy fails the test too. */
async function expectConfiguration() {
  expect(await configuration()).toEqual(expected);
}

beforeAll(async () => {
  syncthing = await openSyncthing();
});
afterAll(() => syncthing?.close());

beforeEach(async () => {
  const { rest, home, id } = syncthing;
  const own = { deviceID: id, name: 'here' };
  // With discovery off, a device whose address is "dynamic" is never dialled.
  const devices = await Promise.all(
    DEVICES.map(async (name, at) => ({ name, deviceID: await deviceId(syncthing, at), addresses: ['dynamic'] })),
  );
  const folders = FOLDERS.map((label, at) => ({ label, id: `f${at}`, path: join(home, `f${at}`) }));
  await rest('PUT', 'config', { ...(await configuration()), folders, devices: [own, ...devices] });
  await syncthing.restart();
  expected = await configuration();
});

describe('a folder', () => {
  test('is added', async () => {
    const path = join(syncthing.home, 'new photos');
    await pass(syncthing, 'folder/add', { name: 'Photo', id: 'new', path });
    expected.folders.push(expect.objectContaining({ label: 'Photo', id: 'new', path }));
    await expectConfiguration();
  });

  test('is edited', async () => {
    const changes = { new_name: `Tom's "best" <b>`, versioning: 'Simple File Versioning', rescan_seconds: 90 };
    await pass(syncthing, 'folder/edit', { name: 'Photos', ...changes });
    Object.assign(folderIn(expected, 'Photos'), {
      label: changes.new_name,
      versioning: expect.objectContaining({ type: 'simple' }),
      rescanIntervalS: 90,
    });
    await expectConfiguration();
  });

  test('is shared, and unshared', async () => {
    await pass(syncthing, 'folder/share', { name: 'Photos', device: 'laptop' });
    const { folders } = await configuration();
    const shared = folders.filter((folder) => folder.devices.length > 1);
    expect(shared.map(({ label }) => label)).toEqual(['Photos']);
    expect(sharers(shared[0]).sort()).toEqual([syncthing.id, deviceIn(expected, 'laptop').deviceID].sort());
    await syncthing.restart();
    await pass(syncthing, 'folder/share', { name: 'Photos', device: 'laptop', shared: false });
    await expectConfiguration();
  });

  test('is paused and resumed, not its twin in another letter case', async () => {
    const name = 'photos';
    for (const paused of [true, false]) {
      await pass(syncthing, paused ? 'folder/pause' : 'folder/resume', { name });
      folderIn(expected, name).paused = paused;
      await expectConfiguration();
      await syncthing.restart();
    }
  });

  test('is removed', async () => {
    await pass(syncthing, 'folder/remove', { name: 'Photos' });
    expected.folders = expected.folders.filter(({ label }) => label !== 'Photos');
    await expectConfiguration();
  });

  test('that is not there is not mistaken for a decoy', async () => {
    const { error, sideEffects } = await run(syncthing, 'folder/remove', { name: 'Photo' });
    expect(error?.message).toMatch(/step "open\/unfold".*Near misses: .*Photos/s);
    expect(sideEffects).toBe('none');
    await expectConfiguration();
  });

  test('whose ID is taken is not added', async () => {
    const params = { name: 'Twin', id: 'f1', path: join(syncthing.home, 'twin') };
    const { error } = await run(syncthing, 'folder/add', params);
    expect(error?.message).toContain('The folder ID must be unique');
    await expectConfiguration();
  });
});

describe('a device', () => {
  test('is added', async () => {
    const id = await deviceId(syncthing, DEVICES.length);
    await pass(syncthing, 'device/add', { name: 'lap', id });
    const actual = await configuration();
    expect(deviceIn(actual, 'lap')).toMatchObject({ deviceID: id, addresses: ['dynamic'] });
    expect({ ...actual, devices: actual.devices.filter(({ name }) => name !== 'lap') }).toEqual(expected);
  });

  test('is edited', async () => {
    await pass(syncthing, 'device/edit', { name: 'laptop', new_name: 'büro', compression: 'Off', incoming_limit: 70 });
    Object.assign(deviceIn(expected, 'laptop'), { name: 'büro', compression: 'never', maxRecvKbps: 70 });
    await expectConfiguration();
  });

  test('is given a folder', async () => {
    await pass(syncthing, 'device/share', { name: 'laptop', folder: 'Photos' });
    const { devices } = folderIn(await configuration(), 'Photos');
    expect(sharers({ devices }).sort()).toEqual([syncthing.id, deviceIn(expected, 'laptop').deviceID].sort());
    folderIn(expected, 'Photos').devices = devices;
    await expectConfiguration();
  });

  test('is paused and resumed, not the folder of the same name', async () => {
    const name = 'studio';
    for (const paused of [true, false]) {
      await pass(syncthing, paused ? 'device/pause' : 'device/resume', { name });
      deviceIn(expected, name).paused = paused;
      await expectConfiguration();
      await syncthing.restart();
    }
  });

  test('is removed', async () => {
    await pass(syncthing, 'device/remove', { name: 'laptop' });
    expected.devices = expected.devices.filter(({ name }) => name !== 'laptop');
    await expectConfiguration();
  });
});

test('a setting is changed, from the command line', async () => {
  const flags = ['--catalog', CATALOG, '--base-url', syncthing.url, '--timeout', '30000', '--json'];
  const { code, json } = await runCli(['run', 'settings/limit-rates', '-p', 'outgoing_limit=500', ...flags]);
  expect(code, json().error?.message).toBe(0);
  expect(json().writes).toMatchObject([{ stepId: 'save', path: '/rest/config', status: 200 }]);
  expected.options.maxSendKbps = 500;
  await expectConfiguration();
});

test('every workflow under a check leaves the configuration as it was', async () => {
  const paused = (list, item) => syncthing.rest('PATCH', `config/${list}/${item}`, { paused: true });
  await paused('folders', folderIn(expected, 'studio').id);
  await paused('devices', deviceIn(expected, 'studio').deviceID);
  expected = await configuration();
  const [folder, device, studio] = [{ name: 'Photos' }, { name: 'laptop' }, { name: 'studio' }];
  const params = {
    'folder/add': { name: 'Photo', id: 'new', path: join(syncthing.home, 'new') },
    'folder/edit': { ...folder, new_name: 'Other' },
    'folder/share': { ...folder, device: 'laptop' },
    'folder/resume': studio,
    'device/add': { name: 'lap', id: await deviceId(syncthing, DEVICES.length) },
    'device/edit': { ...device, new_name: 'other' },
    'device/share': { ...device, folder: 'Photos' },
    'device/resume': studio,
    // Syncthing saves its settings only if they differ, and an earlier test may have left its limit.
    'settings/limit-rates': { outgoing_limit: expected.options.maxSendKbps + 100 },
  };
  for (const { ref, operation } of await (await Catalog.open(CATALOG)).list()) {
    const given = params[ref] ?? (ref.startsWith('folder') ? folder : device);
    const { status, error } = await run(syncthing, ref, given, { check: true });
    expect(status, `${ref}: ${error?.message}`).toBe(operation === 'read' ? 'pass' : 'checked');
    await expectConfiguration();
  }
}, 600_000);

test('the catalog has no errors and no warnings', async () => {
  const { json } = await runCli(['validate', CATALOG, '--json']);
  expect(json()).toMatchObject({ errors: [], warnings: [] });
});
