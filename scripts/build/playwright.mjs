import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

// What ends every generated Playwright test: the helpers as they are written, and the page's scripts as one text.
const { outputFiles } = await build({
  entryPoints: ['src/injected/bundles/timer-watch.ts', 'src/injected/standalone.ts'],
  outdir: 'dist/page',
  write: false,
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'chrome114',
  logLevel: 'warning',
});
const helpers = ['traffic', 'page-link', 'fields', 'console-page'].map((name) =>
  readFileSync(`src/graphs/templates/browser-test/playwright/${name}.js`, 'utf8')
    .replace(/^(import |\/\*\* @import ).*\r?\n/gm, '')
    .replace(/^export /gm, '')
    .trim(),
);
const pageScript = `const PAGE_SCRIPT = ${JSON.stringify(outputFiles.map(({ text }) => text).join(''))};`;
mkdirSync('dist', { recursive: true });
writeFileSync('dist/playwright-helpers.txt', `${[...helpers, pageScript].join('\n\n')}\n`);
