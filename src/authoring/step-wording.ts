import type { WorkflowStep } from '../workflow/definition.js';
import { slugOf } from './step-ids.js';

/** The id and the caption of a step that a person did. */

const MOST_ID_WORDS = 5;
const LONGEST_LABEL = 60;

export interface Subject {
  /** What the control is called. It may be empty. */
  label: string;
  role?: string;
  row?: string;
  /** What a click turned out to do. */
  purpose?: 'menu' | 'save' | 'confirm';
}

function pageOf(url: string): string {
  const pieces = url
    .replace(/^https?:\/\/[^/]*|\?[^#]*/g, '')
    .replace(/\.\w{2,5}(?=#|$)/, '')
    .split(/[/#!]/);
  return pieces.findLast((piece) => /^[\p{L}_-]+$/u.test(piece))?.replace(/[_-]+/g, ' ') ?? '';
}

function phrasesOf(
  step: WorkflowStep,
  { label, role = 'element', purpose }: Subject,
): [id: string, description: string] {
  const short = label.length > LONGEST_LABEL ? '' : label.replace(/\s*[*:]+$/, '');
  const [name, it] = [short || role, short || `the ${role}`];
  switch (step.action) {
    case 'navigate': {
      const page = pageOf(String(step.url));
      return [`open ${page || 'console'}`, page ? `Open the ${page} page` : 'Open the console'];
    }
    case 'fill':
      return step.value === '' ? [`clear ${name}`, `Clear ${it}`] : [`fill ${name}`, `Fill in ${it}`];
    case 'fill-list':
      return [`add ${name}`, `Add the items of ${it}`];
    case 'select':
      return [`select ${name}`, `Set ${it} to ${[step.values ?? step.value].flat().join(', ') || 'nothing'}`];
    case 'check':
      return [`check ${name}`, role === 'radio' ? `Choose ${it}` : `Turn on ${it}`];
    case 'uncheck':
      return [`uncheck ${name}`, `Turn off ${it}`];
    case 'key-press':
      return [`press ${step.key}`, `Press ${step.key}${short ? ` in ${short}` : ''}`];
    case 'hover':
      return [`hover ${name}`, `Point at ${it}`];
    case 'upload':
      return [`upload ${name}`, `Upload a file to ${it}`];
    case 'assert':
      return [`see ${name}`, `Check that the page shows ${it}`];
    case 'extract':
      return [`read ${step.as}`, `Read the ${String(step.as).replaceAll('_', ' ')}`];
    default: {
      if (purpose === 'menu' && !short) return ['open menu', 'Open the menu'];
      if (purpose && purpose !== 'menu') return [purpose, `Click ${it} to ${purpose}`];
      if (/^(option|menuitem)/.test(role)) return [`choose ${name}`, `Choose ${it}`];
      const verb = step.count === 2 ? 'Double-click' : step.button === 'right' ? 'Right-click' : 'Click';
      const where = step.context === 'dialog' ? ' in the dialog' : '';
      return [`${verb} ${name}`, `${verb} ${it}${where}`];
    }
  }
}

export function wordingOf(step: WorkflowStep, subject: Subject): { id: string; description: string } {
  const [id, description] = phrasesOf(step, subject);
  const { row, label } = subject;
  const where = row && !label.includes(row) ? ` in the row of ${row}` : '';
  const answer = step.dialog === 'accept' && subject.purpose !== 'confirm' ? ' and confirm' : '';
  return { id: slugOf(id, MOST_ID_WORDS), description: description + where + answer };
}
