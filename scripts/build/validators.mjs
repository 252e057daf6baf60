import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import standalone from 'ajv/dist/standalone/index.js';

// Compiling a schema takes longer than most commands do, so it is done here, for src/files/schema-check.ts.
mkdirSync('dist/validators', { recursive: true });
for (const file of readdirSync('schemas').filter((name) => name.endsWith('.json'))) {
  const schema = JSON.parse(readFileSync(`schemas/${file}`, 'utf8'));
  const Compiler = String(schema.$schema).includes('2020-12') ? Ajv2020 : Ajv;
  const ajv = new Compiler({
    allErrors: true,
    verbose: true,
    strictTypes: false,
    inlineRefs: false,
    code: { source: true },
  });
  const name = file.replace(/(\.schema)?\.json$/, '');
  writeFileSync(`dist/validators/${name}.cjs`, standalone.default(ajv, ajv.compile(schema)));
}
