import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/package-files.js';

const { code } = transformSync(readFileSync(packageFile('src/core/exit-hooks.ts'), 'utf8'), { loader: 'ts' });

function interrupt(setup) {
  const program = `${code}
    import { writeSync } from 'node:fs';
    ${setup}
    onProcessExit(() => writeSync(1, 'hook '));
    onProcessExit(() => writeSync(1, 'forgotten '))();
    setInterval(() => {}, 1000);
    process.kill(process.pid, 'SIGINT');`;
  return spawnSync(process.execPath, ['--input-type=module', '-e', program], { encoding: 'utf8' });
}

test('a signal that nobody handles runs the hooks, and still ends the process', () => {
  expect(interrupt('')).toMatchObject({ stdout: 'hook ', signal: 'SIGINT' });
});

test('a program that handles the signal once finishes its own work first', () => {
  const setup = "process.once('SIGINT', () => setImmediate(() => { writeSync(1, 'own '); process.exit(7); }));";
  expect(interrupt(setup)).toMatchObject({ stdout: 'own hook ', status: 7 });
});
