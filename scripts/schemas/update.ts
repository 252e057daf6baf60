// Rewrites the generated parts of schemas/. Usage: npx tsx scripts/schemas/update.ts
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { generateSchemas } from './generate.js';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
for (const [name, schema] of Object.entries(generateSchemas())) {
  writeFileSync(`schemas/${name}.schema.json`, JSON.stringify(schema, null, 2));
}
execFileSync(process.execPath, ['node_modules/@biomejs/biome/bin/biome', 'format', '--write', 'schemas']);
