import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, tempFolder } from '../../support/cli.js';
import { freePort, startRedis } from '../../support/redis.js';

const GRAPH = '# kept\nnodes: [{ id: a }]\nnodeConfigs: { a: { customCode: "6 * 7" } }\n';

describe('stored graphs', () => {
  it.each(['a folder', 'Redis'])('are uploaded, listed, downloaded and run on %s', async (place) => {
    const store = place === 'Redis' ? ['--redis', (await startRedis()).url] : [];
    const cwd = tempFolder({ 'g.yaml': GRAPH });
    const graph = (...args) => runCli(['graph', ...args, ...store], { cwd });
    expect((await graph('upload', '--type', 'analysis', '--file', 'g.yaml')).code).toBe(0);
    expect(existsSync(join(cwd, '.catwalk/graphs/analysis.yaml'))).toBe(place !== 'Redis');
    expect((await graph('list')).stdout).toBe('analysis\n');
    expect((await graph('download', '--type', 'analysis')).stdout).toBe(GRAPH);
    await graph('download', '--type', 'analysis', '--file', 'out/g.json');
    expect(JSON.parse(readFileSync(join(cwd, 'out/g.json'), 'utf8')).nodes).toEqual([{ id: 'a' }]);
    expect((await graph('run', '--workflow', 'analysis', '--json')).json().state.a).toBe(42);
    expect(await graph('download', '--type', 'analisys')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"analysis"'),
    });
  });

  it.each([
    ['g.yaml', 'nodes: []', 'ok', /g.yaml:1:8/],
    ['g.yaml', GRAPH, '../outside', /cannot name a stored graph/],
    ['g.yaml', `${GRAPH}defaults: { password: hunter2 }`, 'ok', /g.yaml:4:23: "password" is a secret/],
    ['g.js', 'require("node:fs").writeFileSync("ran", "")', 'ok', /only a JSON or YAML/],
  ])('refuse %s (%#), and run none of it', async (file, text, name, expected) => {
    const cwd = tempFolder({ [file]: text });
    const run = await runCli(['graph', 'upload', '--type', name, '--file', file], { cwd });
    expect([run.code, run.stderr]).toEqual([2, expect.stringMatching(expected)]);
    expect([existsSync(join(cwd, '.catwalk')), existsSync(join(cwd, 'ran'))]).toEqual([false, false]);
  });

  it('are also uploaded, listed and downloaded by "catwalk workflow"', async () => {
    const cwd = tempFolder({ 'g.yaml': GRAPH });
    const workflow = (...args) => runCli(['workflow', ...args], { cwd });
    expect((await workflow('upload', '--type', 'analysis', '--file', 'g.yaml')).code).toBe(0);
    expect((await workflow('list')).stdout).toBe('analysis\n');
    expect((await workflow('download', '--type', 'analysis')).stdout).toBe(GRAPH);
  });

  it('exit 3 where Redis is unreachable', async () => {
    expect((await runCli(['graph', 'list', '--redis', `redis://127.0.0.1:${await freePort()}`])).code).toBe(3);
  });
});
