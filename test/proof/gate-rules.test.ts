import { expect, test } from 'vitest';
import { passageOf } from '../../src/browser/gate/rules.js';
import { newLog } from '../../src/browser/proof/log.js';
import { completeProfile } from '../../src/workflow/site-profile.js';

const [CONSOLE, PROVIDER] = ['https://console.test', 'https://login.test'];
const [LOAD, PRESS] = [{ kind: 'navigation' }, { kind: 'press' }];
const SIGN_IN = [
  { kind: 'typing', text: 'sesame', signsIn: true },
  { kind: 'press', signsIn: true },
];

test.each([
  ['a POST to the console, though origins lists it', {}, [PRESS], undefined],
  ['a POST to the login provider', { origin: PROVIDER }, [LOAD], 'login'],
  ["the provider's form, posted back", { type: 'Document', sender: PROVIDER }, [LOAD], 'login'],
  ["a fetch of the provider's page", { type: 'Fetch', sender: PROVIDER }, [LOAD], undefined],
  ['a login with a hashed password', { path: '/api/session' }, SIGN_IN, 'login'],
  ['a write straight after a login', { path: '/api/authors' }, SIGN_IN, undefined],
  ['the same path with no login', { path: '/api/session' }, [PRESS], undefined],
  ['the password, after a later click', { body: 'p=sesame' }, [...SIGN_IN, PRESS], undefined],
  ['a GraphQL query', { body: '{"query":"query { pools { name } }"}' }, [PRESS], 'read'],
  ['a GraphQL mutation', { body: '{"query":"mutation { drop { id } }"}' }, [PRESS], undefined],
  ['a message as the page loads', { method: 'WS', body: 'watch pools' }, [LOAD], 'read'],
  ['a message after a click', { method: 'WS', body: 'watch pools' }, [PRESS], undefined],
  [
    'what was typed, after a reload',
    { method: 'WS', body: 'add shop' },
    [{ kind: 'typing', text: 'shop' }, LOAD],
    undefined,
  ],
])('%s', (_, facts, causes, passage) => {
  const request = { method: 'POST', origin: CONSOLE, path: '/api/pools', search: '', body: '', ...facts };
  const profile = completeProfile({ origins: [CONSOLE, PROVIDER] });
  expect(passageOf(request, { profile, consoleOrigin: CONSOLE, log: { ...newLog(), causes }, held: [] })).toBe(passage);
});
