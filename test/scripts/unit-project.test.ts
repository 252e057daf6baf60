import { expect, test } from 'vitest';
import { CdpBrowserTool } from '../../src/runner/public.js';

test('a unit test cannot start Chrome, and is told where to look', async () => {
  await expect(CdpBrowserTool.launch()).rejects.toMatchObject({
    code: 'chrome_not_found',
    message: expect.stringContaining('vitest.config.ts'),
  });
});
