import { createHash } from 'node:crypto';
import { ToolError } from '../../core/errors.js';
import { type FileVersion, isSameVersion, type Snapshot } from './snapshot.js';
import type { FileChange, FileContent } from './types.js';

/** What happened to one path. */
export interface Edit {
  workspace: string;
  path: string;
  before?: FileVersion;
  after?: FileVersion;
  /** The path that the file had before it was moved here. */
  movedFrom?: string;
}

export function editsBetween(workspace: string, before: Snapshot, after: Snapshot): Edit[] {
  const edits = [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => !isSameVersion(before.get(path), after.get(path)))
    .sort()
    .map((path) => ({ workspace, path, before: before.get(path), after: after.get(path) }));
  return withMoves(edits);
}

/** A file that appears with the very content of one that went has been moved. Empty files are too alike to tell. */
function withMoves(edits: Edit[]): Edit[] {
  const digestOf = (version?: FileVersion) =>
    version?.content?.length ? createHash('sha256').update(version.content).digest('hex') : undefined;
  const gone = new Map<string | undefined, string[]>();
  for (const { path, before } of edits.filter((edit) => !edit.after)) {
    const digest = digestOf(before);
    if (digest) gone.set(digest, [...(gone.get(digest) ?? []), path]);
  }
  if (gone.size === 0) return edits;
  return edits.map((edit) => (edit.before ? edit : { ...edit, movedFrom: gone.get(digestOf(edit.after))?.shift() }));
}

/** The net effect of several stages' edits, in order: from each path's first `before` to its last `after`. */
export function netChanges(stages: Edit[][]): FileChange[] {
  const net = new Map<string, Edit>();
  const keyOf = (workspace: string, path: string) => `${workspace}/${path}`;
  for (const edits of stages) {
    const origins = edits.map(
      ({ workspace, movedFrom }) => movedFrom && (net.get(keyOf(workspace, movedFrom))?.movedFrom ?? movedFrom),
    );
    for (const [index, edit] of edits.entries()) {
      const key = keyOf(edit.workspace, edit.path);
      const earlier = net.get(key) ?? edit;
      const movedFrom = edit.before ? earlier.movedFrom : origins[index];
      net.set(key, { ...edit, before: earlier.before, movedFrom });
    }
  }

  const renames = new Map<Edit, Edit>();
  const sources = new Set<Edit>();
  for (const edit of net.values()) {
    if (edit.movedFrom === undefined || edit.before || !edit.after) continue;
    const source = net.get(keyOf(edit.workspace, edit.movedFrom));
    if (!source?.before || source.after || sources.has(source)) continue;
    renames.set(edit, source);
    sources.add(source);
  }
  return [...net.values()]
    .filter((edit) => !sources.has(edit) && !isSameVersion(edit.before, edit.after))
    .map((edit) => changeOf(edit, renames.get(edit)))
    .sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
}

function changeOf({ path, before, after }: Edit, source: Edit | undefined): FileChange {
  const now = after && contentOf(path, after);
  if (source?.before) {
    return { path, type: 'renamed', oldPath: source.path, before: contentOf(source.path, source.before), after: now };
  }
  if (before === undefined) return { path, type: 'added', after: now };
  const change = { path, before: contentOf(path, before) };
  return now ? { ...change, type: 'modified', after: now } : { ...change, type: 'deleted' };
}

function contentOf(path: string, { content }: FileVersion): FileContent {
  return {
    async text() {
      if (content) return content.toString('utf8');
      throw new ToolError('content_not_kept', `The content of ${path} was not kept: it is too large or unreadable.`);
    },
  };
}
