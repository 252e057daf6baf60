// What the whole log says of a run: whether it changed something, and how well that is proved.

import { changesOf, failsStep, isIndirect, ownWritesOf, stepOf } from './attribution.js';
import { mentions, valuesOf } from './content.js';
import { type Edit, lastInputOf, lastPressOf, type ProofLog, type Verdict, type Write } from './log.js';
import { hasFailed, ownValuesOf } from './repeats.js';
import { verdictOf } from './verdicts.js';

/** A request that may have changed something. `status` is null where there was none. */
export interface WriteRecord {
  stepId: string;
  /** `WS` for a WebSocket message. */
  method: string;
  path: string;
  status: number | null;
  verdict: Verdict;
}

/** A file that the page handed out, and where it is kept. */
export interface Download {
  stepId: string;
  name: string;
  path: string;
  bytes: number;
}

export type Proof = 'confirmed' | 'accepted' | 'none';

export interface RunEvidence {
  /** `none` means that running it again is safe. */
  sideEffects: 'none' | 'possible';
  /** Whether a write was, or may have been, applied. */
  changed: boolean;
  /** `confirmed`: the writes were accepted or read back, and a later check held. `accepted`: nothing checked them. */
  proof: Proof;
  writes: WriteRecord[];
  /** Absent where nobody watched for them: with a user's own tool, and in results that an older catwalk stored. */
  downloads?: Download[];
}

/** The steps of one workflow. */
export interface Span {
  /** Its own steps. */
  own: string[];
  /** Also those of its children. */
  all: string[];
  /** Those of the children whose evidence about a list is evidence for it too. */
  sameResource: string[];
}

/** A gateway that gave up says nothing of what the server behind it went on to do. */
const GATEWAY_FAILURES = [502, 504];

/** The operations that are known to change an object. */
export function isChange(operation: string): boolean {
  return ['create', 'clone', 'update', 'delete'].includes(operation);
}

function mayHaveApplied(write: Write): boolean {
  const { status, redirect } = write;
  return verdictOf(write) !== 'refused' || GATEWAY_FAILURES.includes(status ?? 0) || (redirect?.status ?? 0) >= 400;
}

function proofOf(log: ProofLog): Proof {
  const changes = changesOf(log);
  if (changes.some((write) => !write.isOver || failsStep(write, log, true))) return 'none';
  const taken = changes.filter((write) => !hasFailed(write));
  if (taken.length === 0) return 'none';
  const checksAfter = ({ answerOrder = Infinity }: Write) => log.checks.filter(({ order }) => order > answerOrder);
  const isReadBack = (write: Write): boolean =>
    checksAfter(write).some(({ readsBack }) => readsBack?.includes(write.cause.stepId));
  if (taken.some((write) => verdictOf(write) !== 'accepted' && !isReadBack(write))) return 'none';
  const lastCheck = log.checks.at(-1)?.order ?? 0;
  return taken.every(({ answerOrder = Infinity }) => answerOrder < lastCheck) ? 'confirmed' : 'accepted';
}

/** `wasWatched`: the page was seen to finish all that the last input began, with no timer of it left. */
export function evidenceOf(log: ProofLog, wasWatched: boolean): RunEvidence {
  const isAcceptedLogin = (write: Write): boolean => write.cause.isLogin === true && verdictOf(write) === 'accepted';
  const mayYetWrite = !wasWatched && lastInputOf(log) !== undefined;
  const isSafe = log.writes.every(isAcceptedLogin) && !log.hasOtherEffects && !mayYetWrite;
  return {
    sideEffects: isSafe ? 'none' : 'possible',
    changed: changesOf(log).some(mayHaveApplied),
    proof: proofOf(log),
    writes: log.writes.map((write) => {
      const { method, path, status } = write;
      return { stepId: stepOf(write, log), method, path, status, verdict: verdictOf(write) };
    }),
  };
}

export function changesIn(log: ProofLog, stepIds: string[]): Write[] {
  const steps = new Set(stepIds);
  return changesOf(log).filter(({ cause }) => steps.has(cause.stepId));
}

/** How far the last click or key has got with a write to the console. */
export function lastWriteStateOf(log: ProofLog): 'none' | 'sent' | 'accepted' {
  const since = lastPressOf(log)?.order ?? 0;
  // Most steps follow a click that sent nothing, and this spares them the rest.
  if ((log.writes.at(-1)?.cause.order ?? -1) < since) return 'none';
  const writes = changesOf(log).filter((write) => write.cause.order >= since && !isIndirect(write, log));
  return writes.some((write) => verdictOf(write) === 'accepted') ? 'accepted' : writes.length > 0 ? 'sent' : 'none';
}

export function hasSentSinceLastInput(log: ProofLog): boolean {
  const since = lastInputOf(log)?.order ?? 0;
  if ((log.writes.at(-1)?.cause.order ?? -1) < since) return false;
  return ownWritesOf(log).some((write) => write.cause.order >= since && !isIndirect(write, log));
}

/** Whether the workflow's operation and inputs call for a write, and none has gone out. */
export function owesWrite(log: ProofLog, operation: string, { own, all }: Span): boolean {
  const isOwn = ({ stepId }: { stepId: string }): boolean => own.includes(stepId);
  const sent = changesIn(log, all).filter((write) => verdictOf(write) !== 'refused');
  // What one field saved by itself says nothing of a field that was filled after it.
  const lastFill = log.edits.findLast((edit) => isOwn(edit) && edit.after !== undefined && !edit.isChoice)?.order ?? 0;
  if (operation === 'update') return log.edits.some(isOwn) && !sent.some(({ cause }) => cause.order > lastFill);
  const gaveInput = log.causes.some((cause) => cause.kind !== 'navigation' && isOwn(cause));
  return isChange(operation) && gaveInput && sent.every((write) => isIndirect(write, log));
}

/** Some apps keep their data in the browser, and then a change shows only on the page. */
export function sawChange(log: ProofLog): boolean {
  const since = lastInputOf(log)?.order ?? 0;
  return log.checks.some(({ order, isNew }) => isNew && order > since);
}

function isSameValue(sent: string, typed: string): boolean {
  const [a = '', b = ''] = [sent.trim(), typed.trim()].map((text) => text.replace(/\r\n/g, '\n'));
  return a === b || (/^-?\d+\.\d+$/.test(b) && a !== '' && Number(a) === Number(b));
}

/** For each field, the first value that it had and the last that it was given. */
function fillsIn({ edits }: ProofLog, stepIds: string[]): Required<Edit>[] {
  const fills = edits.filter((edit): edit is Required<Edit> => 'after' in edit && stepIds.includes(edit.stepId));
  const continues = (later: Required<Edit>, earlier: Required<Edit>): boolean =>
    later.order > earlier.order && later.field === earlier.field && later.before === earlier.after;
  return fills.filter((fill) => !fills.some((later) => continues(later, fill)));
}

/** `stale`: a write held the field's old value, and none the new. `unseen`: the new value is in no write at all. */
export function unsentValuesOf(log: ProofLog, stepIds: string[]): { stale: Edit[]; unseen: Edit[] } {
  const writes = changesOf(log).map((write) => ({ write, values: valuesOf(write), own: ownValuesOf(write) }));
  const found = { stale: [] as Edit[], unseen: [] as Edit[] };
  for (const fill of writes.length > 0 ? fillsIn(log, stepIds) : []) {
    const later = writes.filter(({ write }) => write.cause.order > fill.order);
    if (later.length === 0 || later.some(({ write }) => write.body === undefined)) continue;
    const holds = (values: string[], typed: string): boolean => values.some((sent) => isSameValue(sent, typed));
    if (later.some(({ values }) => holds(values, fill.after))) continue;
    if (fill.before.trim() !== '' && later.some(({ own }) => holds(own, fill.before))) found.stale.push(fill);
    else if (!fill.isChoice && fill.after !== '' && !later.some(({ write }) => mentions(write, fill.after)))
      found.unseen.push(fill);
  }
  return found;
}
