import { expect, test } from 'vitest';
import { fillName, parseTemplate } from '../../src/selectors/template.js';
import { rankContained } from '../../src/selectors/text-match.js';

test.each([
  [true, 'Pools', 'Pool', ''],
  [true, 'State: connected', 'Connected', ''],
  [true, 'StateConnected', 'Connected', ''],
  [true, '状态已连接', '连接', ''],
  [false, 'Disconnected', 'Connected', ''],
  [false, 'INACTIVE', 'Active', ''],
  [false, '10 errors', '0 errors', ''],
  [true, 'POOL physics CREATED', 'Pool {x} created', 'physics'],
  [false, 'Pool Physics created', 'Pool {x} created', 'physics'],
  [false, 'Physics', '{x}', 'physics'],
  [true, 'ci-qhzwk', '{x}-', 'ci'],
  [false, 'old-ci-qhzwk', '{x}-', 'ci'],
  [false, 'ci-qhzwk', '{x}', 'ci-'],
  [false, 'ci-pool-2', '{x}-pool', 'ci'],
])('it is %s that "%s" shows "%s" with x=%s', (expected, shown, written, x) => {
  const wanted = fillName(parseTemplate(written), () => x);
  expect(rankContained(shown, wanted) !== undefined).toBe(expected);
});
