import { createHash } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { codeOf } from '../../../core/errors.js';
import { writeFileAtomic } from '../../../files/output-path.js';
import { sortableId, workFolder } from '../../../files/work-folder.js';

const VERSION = 1;
const KEPT_INSIGHTS = 30;
const KEPT_VISITS_PER_NODE = 10;

const Stamp = z.object({ version: z.literal(VERSION), at: z.string(), node: z.string() });
const Insight = Stamp.extend({ kind: z.literal('insight'), text: z.string() });
const Visit = Stamp.extend({
  kind: z.literal('visit'),
  success: z.boolean(),
  durationMs: z.number(),
  summary: z.string(),
});
const Entry = z.discriminatedUnion('kind', [Insight, Visit]);

type Entry = z.output<typeof Entry>;
export type Visit = z.output<typeof Visit>;

/** Both lists have the newest first. */
export interface Memory {
  insights: string[];
  history: Visit[];
}

export function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** What is remembered of one spec. Each entry is a file of its own, so runs at the same time need no lock. */
export class MemoryStore {
  readonly folder: string;

  constructor(
    readonly cwd: string,
    readonly specId: string,
  ) {
    this.folder = join(cwd, '.catwalk', 'memory', specId);
  }

  /** `unreadable` names the files that were passed over: damaged ones, and those of another version. */
  async load(): Promise<Memory & { unreadable: string[] }> {
    const { entries, unreadable } = await this.#read();
    const all = entries.map(({ entry }) => entry);
    return {
      insights: all.flatMap((entry) => (entry.kind === 'insight' ? [entry.text] : [])),
      history: all.filter((entry) => entry.kind === 'visit'),
      unreadable,
    };
  }

  /** An insight that is already known only becomes the newest. */
  async addInsights(node: string, texts: string[]): Promise<void> {
    const kept = texts.slice(0, KEPT_INSIGHTS);
    for (const text of kept) this.#write(`insight-${digest(text)}`, { ...stamp(node), kind: 'insight', text });
    if (kept.length > 0) await this.#prune();
  }

  async addVisit(node: string, visit: Pick<Visit, 'success' | 'durationMs' | 'summary'>): Promise<void> {
    this.#write(`visit-${sortableId()}`, { ...stamp(node), kind: 'visit', ...visit });
    await this.#prune();
  }

  #write(name: string, entry: Entry): void {
    const file = join(workFolder(this.cwd, 'memory', this.specId), `${name}.json`);
    writeFileAtomic(file, `${JSON.stringify(entry, null, 2)}\n`);
  }

  async #prune(): Promise<void> {
    const counts = new Map<string, number>();
    for (const { file, entry } of (await this.#read()).entries) {
      const [group, kept] =
        entry.kind === 'visit' ? [`visit ${entry.node}`, KEPT_VISITS_PER_NODE] : ['', KEPT_INSIGHTS];
      const count = (counts.get(group) ?? 0) + 1;
      counts.set(group, count);
      if (count > kept) await rm(file, { force: true });
    }
  }

  async #read(): Promise<{ entries: { file: string; entry: Entry }[]; unreadable: string[] }> {
    const entries: { file: string; entry: Entry }[] = [];
    const unreadable: string[] = [];
    const names = await readdir(this.folder).catch((error) =>
      codeOf(error) === 'ENOENT' ? [] : Promise.reject(error),
    );
    for (const name of names.filter((name) => name.endsWith('.json')).sort()) {
      const file = join(this.folder, name);
      try {
        entries.push({ file, entry: Entry.parse(JSON.parse(new TextDecoder().decode(await readFile(file)))) });
      } catch (error) {
        // A file that has just gone was pruned by another run.
        if (codeOf(error) !== 'ENOENT') unreadable.push(file);
      }
    }
    return { entries: entries.sort((a, b) => Date.parse(b.entry.at) - Date.parse(a.entry.at)), unreadable };
  }
}

let lastStampMs = 0;

/** No two stamps of a process are equal, so that its entries keep their order. */
function stamp(node: string): z.output<typeof Stamp> {
  lastStampMs = Math.max(Date.now(), lastStampMs + 1);
  return { version: VERSION, at: new Date(lastStampMs).toISOString(), node };
}
