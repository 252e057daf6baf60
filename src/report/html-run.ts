import type { HeldWrite } from '../browser/gate/held-write.js';
import { formatLocation } from '../core/location.js';
import { shellWord } from '../core/shell-word.js';
import type { ConditionResult, WriteRecord } from '../runner/types.js';
import { describeCheck, requestLineOf } from './check-wording.js';
import { tablesOf } from './data-tables.js';
import { facts, mark, table } from './html-parts.js';
import { type Content, html, type Markup } from './markup.js';
import type { Pictures } from './pictures.js';
import { describeProof, isWeakPass, subjectOf, whyUnchecked } from './proof-wording.js';
import { verdictOf } from './report.js';
import { failureScreenshot, failureSnapshot, type RecordedStep, type RunRecord } from './run-record.js';
import { formatDuration, formatValue, SIDE_EFFECTS } from './wording.js';

const CONDITION_VERDICTS = { verified: 'pass', failed: 'fail', unchecked: 'skipped' } as const;
const WRITE_VERDICTS = { accepted: 'pass', refused: 'fail', unanswered: 'fail', opaque: 'skipped' } as const;

/** One run, under headings of the given level. */
export function renderRun(run: RunRecord, pictures: Pictures, level: number): Markup {
  const heading = (text: string) => html`<h${level} class="part">${text}</h${level}>`;
  const part = (title: string, headers: string[], rows: Content[][]) =>
    rows.length > 0 && html`<section>${heading(title)}${table(headers, rows)}</section>`;
  const params = run.params.map(({ name, value, source }) => [code(name), formatValue(value), source]);
  const outputs = Object.entries(run.outputs).map(([name, value]) => [code(name), value]);
  const downloads = (run.downloads ?? []).map(({ path, bytes, stepId }) => [code(path), String(bytes), code(stepId)]);
  const spanMs = run.steps.reduce((end, step) => Math.max(end, step.startMs + step.durationMs), 1);
  const findings = describeCheck({ ...run, held: [] });
  const about = {
    Workflow: run.workflowId,
    Object: run.object === undefined ? undefined : subjectOf(run),
    Changed: run.changed === undefined ? undefined : run.changed ? 'yes' : 'no',
    Proof: run.proof,
    'Side effects': run.sideEffects,
    File: run.file,
    Console: run.baseUrl,
  };
  return html`<p class="proof ${isWeakPass(run) ? 'weak' : run.status}">${describeProof(run)}</p>
    ${facts(about)}
    ${run.status === 'fail' && renderFailure(run, pictures, heading)}
    ${run.warnings.length > 0 && html`${heading('Warnings')}${list(run.warnings, 'warnings')}`}
    <div class="columns">
      ${part('Parameters', ['Name', 'Value', 'From'], params)}
      ${part('Conditions', ['Condition', 'Result'], run.conditions.map(conditionRow))}
      ${part('Outputs', ['Name', 'Value'], outputs)}
    </div>
    ${part('Held writes', ['Request', 'Body', 'Step'], (run.held ?? []).map(heldRow))}
    ${findings.length > 0 && list(findings, 'findings')}
    ${tablesOf(run).map(({ title, headings, rows }) => part(title, headings, rows))}
    ${part('Downloads', ['File', 'Bytes', 'Step'], downloads)}
    ${part('Write requests', ['Request', 'Answer', 'Step'], run.writes.map(writeRow))}
    ${heading('Steps')}
    <ol class="steps">${run.steps.map((step, index) => renderStep(step, index, spanMs, pictures))}</ol>`;
}

function renderFailure(run: RunRecord, pictures: Pictures, heading: (text: string) => Markup): Markup {
  const { failure } = run;
  const what = verdictOf(run) === 'aborted' ? 'Interrupted' : 'Failed';
  const evidence = {
    Expected: failure?.expected,
    Found: failure?.found,
    Try: failure?.hint,
    Nearby: failure?.nearby.length ? html`<pre>${failure.nearby.join('\n')}</pre>` : undefined,
    Where: failure && formatLocation(failure.location),
    Page: failure?.pageUrl,
    'Console errors': failure && (failure.consoleErrors.length > 0 ? list(failure.consoleErrors, 'console') : 'None'),
    'Run again?': SIDE_EFFECTS[run.sideEffects],
  };
  const message = run.error?.message ?? '';
  // The rest of the message repeats the parts that are set out below it.
  const summary = failure?.expected || failure?.found ? message.split(/\n\s*(?=expected|found)/i)[0] : message;
  return html`<section class="failure">
    ${heading(run.failedAtStep === undefined ? what : `${what} at step ${run.failedAtStep}`)}
    <pre class="message">${summary}</pre>
    ${facts(evidence, 'evidence')}
    ${picture(failureScreenshot(run), 'The page when the run stopped', pictures)}
    ${snapshot(failureSnapshot(run), 'The page when the run stopped', pictures)}
  </section>`;
}

function renderStep(step: RecordedStep, index: number, spanMs: number, pictures: Pictures): Markup {
  const percent = (ms: number) => `${((100 * ms) / spanMs).toFixed(2)}%`;
  const ran = step.status !== 'skipped';
  const shot = picture(step.screenshotPath, `The page after step ${step.stepId}`, pictures);
  const row = html`<span class="number">${index + 1}</span>${mark(step.status)}
    <span class="what" style="--depth:${step.depth}">
      <span>${step.description ?? step.stepId}</span>
      <small>${step.action}${step.description !== undefined && html` · ${step.stepId}`}</small>
    </span>
    <span class="track">${ran && html`<i style="left:${percent(step.startMs)};width:${percent(step.durationMs)}"></i>`}</span>
    <span class="time">${ran ? formatDuration(step.durationMs) : (step.note ?? 'skipped')}</span>`;
  // A failed step's is shown with the failure.
  const page = step.status !== 'fail' && snapshot(step.snapshotPath, `The page after step ${step.stepId}`, pictures);
  if (!shot && !page && step.error === undefined)
    return html`<li class="${step.status}"><div class="row">${row}</div></li>`;
  return html`<li class="${step.status}"><details>
    <summary class="row">${row}${shot}</summary>
    ${step.error !== undefined && html`<pre class="message">${step.error}</pre>`}${page}
  </details></li>`;
}

function picture(path: string | undefined, description: string, pictures: Pictures): Content {
  if (path === undefined) return false;
  const source = pictures.get(path);
  if (source === undefined) return html`<small class="absent" title="${path}">Screenshot not included</small>`;
  return html`<img alt="${description}" src="${source}">`;
}

/** The empty `sandbox` lets nothing in the frame run, and the report's own policy keeps it off the network. */
function snapshot(path: string | undefined, description: string, pictures: Pictures): Content {
  if (path === undefined) return false;
  const page = pictures.get(path);
  return html`<details class="folded snapshot"><summary>Snapshot${page === undefined && ' (not included)'}</summary>
    <pre>catwalk inspect ${shellWord(path)}</pre>
    ${page !== undefined && html`<div><iframe sandbox loading="lazy" title="${description}" srcdoc="${page}"></iframe></div>`}
  </details>`;
}

function conditionRow(condition: ConditionResult): Content[] {
  const { name, status } = condition;
  const why = status === 'unchecked' && html`<small class="why">${whyUnchecked(condition)}</small>`;
  return [code(name), html`${mark(CONDITION_VERDICTS[status], status)} ${status}${why}`];
}

function writeRow({ method, path, status, stepId, verdict }: WriteRecord): Content[] {
  // An older worker gives no verdict, and a status alone does not show that a write was accepted.
  const answer = verdict
    ? html`${mark(WRITE_VERDICTS[verdict], verdict)} ${verdict}${status !== null && ` (${status})`}`
    : String(status ?? 'none');
  return [code(`${method} ${path}`), answer, stepId];
}

function heldRow(write: HeldWrite): Content[] {
  return [code(requestLineOf(write)), write.body === null ? 'not captured' : code(write.body), write.stepId];
}

function list(items: string[], className: string): Markup {
  return html`<ul class="${className}">${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

function code(text: string): Markup {
  return html`<code>${text}</code>`;
}
