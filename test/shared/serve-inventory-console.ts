// Serves the inventory console until Ctrl-C: npx tsx test/shared/serve-inventory-console.ts [PORT]
import { openInventoryConsole } from './inventory-console.js';

const site = await openInventoryConsole({ port: Number(process.argv[2] ?? 0) });
console.log(site.url);
