import { writeFile } from 'node:fs/promises';
import { badge, caveat, facts, folded, mark, table } from './html-parts.js';
import { renderRun } from './html-run.js';
import { STYLE } from './html-style.js';
import { html, type Markup, page } from './markup.js';
import { loadPictures, loadSnapshots, type Pictures } from './pictures.js';
import { caveatOf, tallyOfPasses } from './proof-wording.js';
import { isBad, type Report, type ReportedRun, type ReportSection, type Verdict, verdictOf } from './report.js';
import { formatDuration, VERDICTS } from './wording.js';

/** Up to this many sections are all shown open; of more, only those that went wrong. */
const FEW_SECTIONS = 3;

/** Writes one file that needs nothing else: no script, no network, and screenshots and snapshots inside it. */
export async function writeHtmlReport(file: string, report: Report): Promise<void> {
  const runs = report.sections.flatMap((section) => section.runs);
  const pictures = new Map([...(await loadPictures(runs)), ...(await loadSnapshots(runs))]);
  const title = `${VERDICTS[report.verdict]}: ${report.title}`;
  const body = html`${renderHeader(report)}<main>${renderTables(report)}${renderSections(report, pictures)}</main>
    <footer>Written by catwalk. Secret values are masked.</footer>`;
  await writeFile(file, page({ title, style: STYLE, body }));
}

function renderHeader(report: Report): Markup {
  const started = report.startedAt && `${report.startedAt.slice(0, 19).replace('T', ' ')} UTC`;
  const results = report.sections.length > 1 ? tally(report.sections) : undefined;
  const runs = report.sections.flatMap((section) => section.runs);
  const passes = runs.length > 1 ? tallyOfPasses(runs) : undefined;
  return html`<header class="${report.verdict}">
    <div class="title">${badge(report.verdict)}<h1>${report.title}</h1>${runs.length === 1 && caveat(caveatOf(runs))}</div>
    ${facts({ Results: results, 'Runs that passed': passes, Duration: formatDuration(report.durationMs), Started: started, ...report.facts })}
    ${report.message && html`<pre class="message">${report.message}</pre>`}
  </header>`;
}

function tally(sections: ReportSection[]): string {
  const counts = new Map<Verdict, number>();
  for (const { verdict } of sections) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  return [...counts].map(([verdict, count]) => `${count} ${VERDICTS[verdict].toLowerCase()}`).join(', ');
}

function renderTables({ tables = [] }: Report): Markup[] {
  return tables.map(
    ({ title, headers, rows }) => html`<section class="card"><h2>${title}</h2>${table(headers, rows)}</section>`,
  );
}

function renderSections({ title, sections }: Report, pictures: Pictures): Markup {
  const [only] = sections;
  if (sections.length === 1 && only?.title === title) {
    return html`<section class="card">${renderSectionBody(only, pictures, 2)}</section>`;
  }
  const wentWrong = ({ verdict }: ReportSection) => isBad(verdict);
  const links = sections.flatMap((section, index) =>
    wentWrong(section) ? html`<li><a href="#section-${index}">${section.title}</a></li>` : [],
  );
  const isFew = sections.length <= FEW_SECTIONS;
  return html`${!isFew && links.length > 0 && html`<nav class="card"><h2>What went wrong</h2><ul>${links}</ul></nav>`}
    ${sections.map(
      (section, index) => html`<details class="card" id="section-${index}" ${(isFew || wentWrong(section)) && 'open'}>
        <summary>
          ${mark(section.verdict)}<h2>${section.title}</h2>${caveat(caveatOf(section.runs))}
          <span class="time">${formatDuration(section.durationMs)}</span>
        </summary>
        ${renderSectionBody(section, pictures, 3)}
      </details>`,
    )}`;
}

function renderSectionBody(section: ReportSection, pictures: Pictures, level: number): Markup {
  const isPlain = (run: ReportedRun) => section.runs.length === 1 && run.role === undefined;
  return html`${facts(section.facts ?? {})}
    ${section.message && html`<pre class="message ${section.verdict}">${section.message}</pre>`}
    ${Object.entries(section.details ?? {}).map(([heading, text]) => folded(heading, text))}
    ${section.runs.map((run) => (isPlain(run) ? renderRun(run, pictures, level) : renderFoldedRun(run, pictures, level)))}`;
}

function renderFoldedRun(run: ReportedRun, pictures: Pictures, level: number): Markup {
  return html`<details class="run" ${run.status === 'fail' && 'open'}>
    <summary>
      ${mark(verdictOf(run))}<h${level}>${run.label}</h${level}>${run.role && html`<span class="role">${run.role}</span>`}
      ${caveat(caveatOf([run]))}
      <span class="time">${formatDuration(run.totalDurationMs)}</span>
    </summary>
    ${renderRun(run, pictures, level + 1)}
  </details>`;
}
