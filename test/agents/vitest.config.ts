import { defineConfig } from 'vitest/config';

// Vitest is the root package's, because the helpers in ../support must share one copy with these tests.
export default defineConfig({
  test: { globalSetup: '../support/fresh-build.ts', include: ['*.test.ts'], testTimeout: 90_000, hookTimeout: 60_000 },
});
