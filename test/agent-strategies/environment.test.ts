import { afterEach, expect, it, vi } from 'vitest';
import { childEnvironment } from '../../src/graphs/agents/environment.js';

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['F5XC_PASSWORD', 'hunter2', false],
  ['GH_PAT', 'ghp_1', false],
  ['STRIPE_KEY', '/starts/with/a/slash', false],
  ['OPENAI_API_KEY', 'sk-1', false],
  ['CURSOR_API_KEY', 'its-own', true],
  ['KUBECONFIG', process.execPath, true],
  ['KEYBOARD', 'de', true],
])('hands %s=%s on to Cursor: %s', (name, value, isHandedOn) => {
  vi.stubEnv(name, value);
  expect(name in childEnvironment({}, /^CURSOR_/)).toBe(isHandedOn);
});

it('hands on a secret that is given on purpose', () => {
  expect(childEnvironment({ GH_TOKEN: 'given', UNSET: undefined })).toMatchObject({ GH_TOKEN: 'given' });
});
