/** The practice console with a list and a form for every resource of the public catalog, drawn from ../shared. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startConsole } from '../../dist/console/server.js';
import { fieldsOf, METADATA, type Resource } from '../../fixtures/console/model/resources.js';
import { DEFAULT_NAMESPACE, SYSTEM_NAMESPACE } from '../../fixtures/console/model/site.js';
import type { ConsoleOptions, PracticeConsole } from '../../fixtures/console/server/main.js';
import { SAMPLE_NAMES, sampleValues, sectionsOf } from './inventory-fields.js';

export const SHARED = join(import.meta.dirname, '../../../shared');

/** Every list has the rows `SAMPLE_NAMES`, in `demo` or, if its address has no namespace, in `system`. The caller closes it. */
export async function openInventoryConsole(options: ConsoleOptions = {}): Promise<PracticeConsole> {
  const resources = inventoryResources();
  const site = await startConsole({ latencyMs: 20, ...options, resources });
  for (const resource of resources) {
    const values = sampleValues(fieldsOf(resource));
    for (const namespace of new Set(resource.paths.map(namespaceOf))) {
      for (const name of SAMPLE_NAMES) site.seed(resource.kind, name, { ...values, namespace });
    }
  }
  return site;
}

const namespaceOf = (path: string) => (path.includes('{namespace}') ? DEFAULT_NAMESPACE : SYSTEM_NAMESPACE);

/** Those with an inventory come first, so that they win an address which two resource files claim. */
export function inventoryResources(): Resource[] {
  const inventories = new Map(readFolder('console-captures/inventories').map((it) => [it.resource, it]));
  const isRecorded = (file) => Number(inventories.has(file.api.kind));
  return readFolder('public-catalog/resources')
    .sort((a, b) => isRecorded(b) - isRecorded(a))
    .map((file) => resourceOf(file, inventories.get(file.api.kind) ?? assumedInventory(file)));
}

function readFolder(folder: string) {
  const files = readdirSync(join(SHARED, folder)).sort();
  return files.map((file) => parse(readFileSync(join(SHARED, folder, file), 'utf8')));
}

/** An inventory was seen live and a resource file is generated, so the inventory wins where they differ. */
function resourceOf(file, inventory): Resource {
  const [, role, text] = /^(tab|button) "(.+)"$/.exec(inventory.add_action) ?? [];
  const [cancel, save] = inventory.footer_buttons ?? [file.cancel_action.label, file.save_action.label];
  const paths = [
    file.console.route_prefix + file.console.route_pattern,
    `/web/workspaces/${inventory.workspace}${inventory.route}`,
  ];
  return {
    kind: file.id,
    title: (text ?? file.add_action.label).replace(/^Add /, ''),
    listTitle: inventory.console_label ?? file.label,
    collection: `${file.api.kind}s`,
    paths: inventory.form_pattern === 'no-console-page' ? [] : [...new Set(paths)],
    workspace: file.console.workspace_label,
    menu: file.console.menu_path.at(-2),
    addButton: text && { text, role: role === 'tab' ? role : undefined },
    footer: { cancel, save },
    columns: [],
    sections: inventory.sections ? sectionsOf(inventory.sections) : [METADATA],
  };
}

/** A resource file names its sections but no labels or widgets, so only the metadata can be drawn. */
function assumedInventory(file) {
  const metadata = [
    { name: 'Name', widget: 'textbox' },
    { name: 'Labels', widget: 'label-adder' },
    { name: 'Description', widget: 'textbox' },
  ];
  const others = file.form.sections.filter(({ id }) => id !== 'metadata');
  return {
    workspace: file.console.workspace,
    route: file.console.route_pattern,
    add_action: `${file.add_action.type} "${file.add_action.label}"`,
    sections: [{ label: 'Metadata', fields: metadata }, ...others.map(({ label }) => ({ label }))],
  };
}
