import { expect, test } from 'vitest';
import { Secrets } from '../../src/core/secrets.js';
import { answerOf } from '../../src/tools/answers.js';

test('a long list reaches an agent as whole rows, with a count of all', () => {
  const rows = Array.from({ length: 5000 }, (_, at) => ({ Name: `pool-${at}` }));
  const empty = { steps: [], conditions: [], writes: [], outputs: {}, warnings: [] };
  const result = { ...empty, status: 'pass', operation: 'read', changed: false, proof: 'none', data: { rows } };
  const [{ text }] = answerOf('pool/list', { result, to: '' }, new Secrets(), []).content;
  const shown = JSON.parse(/^data: (.*)$/m.exec(text)[1]).rows;
  expect(text.length).toBeLessThan(13_000);
  expect(shown).toEqual(rows.slice(0, shown.length));
  expect(text).toContain(`shows the first ${shown.length} of 5000`);
});
