import { type Content, html, type Markup } from './markup.js';
import type { Verdict } from './report.js';
import { SYMBOLS, VERDICTS } from './wording.js';

export function badge(verdict: Verdict): Markup {
  return html`<span class="badge ${verdict}">${VERDICTS[verdict]}</span>`;
}

/** Beside a verdict, so that a weak pass shows before its section is opened. */
export function caveat(words: string | undefined): Content {
  return words !== undefined && html`<span class="caveat">${words}</span>`;
}

/** A verdict as a shape, so that colour is never the only sign. */
export function mark(verdict: Verdict, word: string = VERDICTS[verdict]): Markup {
  return html`<span class="mark ${verdict}" role="img" aria-label="${word}" title="${word}">${SYMBOLS[verdict]}</span>`;
}

/** Names and values; those with no value are left out. */
export function facts(values: Record<string, Content>, className = 'facts'): Content {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  const rows = given.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`);
  return rows.length > 0 && html`<dl class="${className}">${rows}</dl>`;
}

export function folded(heading: string, text: string): Markup {
  return html`<details class="folded"><summary>${heading}</summary><pre>${text}</pre></details>`;
}

export function table(headers: string[], rows: Content[][]): Markup {
  return html`<table>
    <thead><tr>${headers.map((header) => html`<th scope="col">${header}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table>`;
}
