import { statSync } from 'node:fs';
import { z } from 'zod';
import { SNAPSHOT_SUFFIX, type Snapshot, splitSnapshot } from '../../browser/capture/snapshot-file.js';
import { InputError } from '../../core/errors.js';
import { readTextFile } from '../../files/text-file.js';
import type { SnapshotDocument, SnapshotElement } from '../../injected/bundles/snapshot/tree.js';

const MAX_BYTES = 256 * 1024 * 1024;

const NODES = z.array(z.union([z.string(), z.lazy(() => ELEMENT)]));
const ELEMENT: z.ZodType<SnapshotElement> = z.object({
  tag: z.string(),
  namespace: z.string().optional(),
  attributes: z.record(z.string(), z.string()),
  children: NODES,
  shadow: z.object({ children: NODES, adopted: z.array(z.int()) }).optional(),
  sheet: z.int().optional(),
  value: z.string().optional(),
  checked: z.boolean().optional(),
  indeterminate: z.boolean().optional(),
  scroll: z.object({ left: z.number(), top: z.number() }).optional(),
  layer: z.object({ kind: z.enum(['modal', 'popover']), style: z.string() }).optional(),
  frame: z.lazy(() => DOCUMENT).optional(),
});
const DOCUMENT: z.ZodType<SnapshotDocument> = z.object({
  root: ELEMENT,
  sheets: z.array(z.string()),
  adopted: z.array(z.int()),
  isQuirks: z.boolean(),
});
const SNAPSHOT: z.ZodType<Snapshot> = z.object({
  version: z.literal(1),
  url: z.string(),
  viewport: z.object({ width: z.int().nonnegative(), height: z.int().nonnegative() }),
  document: DOCUMENT,
});

/** Whether the argument of `inspect` means a file, which may be missing. `/pools` and `/index.html` are pages. */
export function namesFile(address: string, baseUrl: string | undefined): boolean {
  if (address.includes('://')) return false;
  if (address.endsWith(SNAPSHOT_SUFFIX) || /^(\.|[^/]+\.html$)/.test(address)) return true;
  if (address.startsWith('/') && address.endsWith('.html') && baseUrl === undefined) return true;
  try {
    return statSync(address).isFile();
  } catch {
    return false;
  }
}

export function readSnapshot(file: string): Snapshot {
  const refuse = (why: string) => new InputError('not_a_snapshot', `${file} ${why}`);
  if (/\.png$/i.test(file)) throw refuse(`is a picture. A snapshot's name ends in ${SNAPSHOT_SUFFIX}.`);
  const parts = splitSnapshot(readTextFile(file, { maxBytes: MAX_BYTES }));
  if (!parts)
    throw refuse(`is no snapshot, or only a part of one. A failed step or --trace writes one, as *${SNAPSHOT_SUFFIX}.`);
  try {
    return SNAPSHOT.parse(JSON.parse(parts.data));
  } catch {
    throw refuse('is a damaged snapshot, or one from a newer catwalk.');
  }
}
