// Makes a workflow of a Recorder file, in the way that `catwalk record` makes one of what a person does.

import { quoted } from '../../core/problems.js';
import { isSecretName, Secrets } from '../../core/secrets.js';
import type { WorkflowDefinition, WorkflowStep } from '../../workflow/definition.js';
import { type Act, draftOf, type RecordingSetup } from '../demonstration.js';
import { notSaved } from '../new-file.js';
import { formatWorkflow } from '../recorded-workflow.js';
import type { RecorderFile } from './recorder-file.js';
import { type Folded, foldSteps } from './recorder-steps.js';

export interface LeftOut {
  /** Its place among the file's steps, from 1. */
  number: number;
  type: string;
  why: string;
}

export interface Imported {
  workflow: WorkflowDefinition;
  /** The file, with a comment where each step was left out. */
  text: string;
  baseUrl: string;
  leftOut: LeftOut[];
  warnings: string[];
}

export type ImportSetup = Pick<RecordingSetup, 'reference' | 'given'> & { baseUrl?: string };

type Carried = Exclude<Folded, { why: string }>;

export function describeLeftOut({ number, type, why }: LeftOut): string {
  return `Step ${number} (${type}) was not carried over: ${why}.`;
}

export function importRecording(file: RecorderFile, setup: ImportSetup): Imported {
  const warnings: string[] = [];
  const secrets = new Secrets();
  const folded = withoutSecrets(foldSteps(file.steps), setup.given, secrets);
  const carried = withOnePage(folded.filter((step): step is Carried => !('why' in step)));
  const [first] = carried;
  const startUrl = first && 'intent' in first ? first.intent.url : undefined;
  const leftOut = folded.flatMap(({ number, type, ...rest }) =>
    'why' in rest ? [{ number, type: type.replace(/[^\w-]+/g, ' ').slice(0, 40), why: rest.why }] : [],
  );
  const refusal = (cause: string) => notSaved([...leftOut.map(describeLeftOut), cause].join('\n'));
  if (carried.every(isNavigate)) throw refusal('The recording has no step that does or checks anything on a page.');
  if (startUrl === undefined) throw refusal('The recording does not begin by opening a page. Add a navigate step.');

  const acts = carried.map((step) => actOf(step, warnings));
  const start = cleanUrl(startUrl, []);
  const baseUrl = setup.baseUrl && `${start}/`.startsWith(`${setup.baseUrl}/`) ? setup.baseUrl : new URL(start).origin;
  const draft = draftOf({ acts, scenes: [], writes: [] }, { ...setup, baseUrl, startUrl: start });
  const steps = draft.workflow.steps.map((step, index) => withState(step, carried[index]));
  const label = secrets.mask(file.title?.trim() || draft.workflow.label);
  const workflow = { ...draft.workflow, label, steps };
  const comments = new Map<number, string[]>();
  for (const step of leftOut) {
    const place = carried.filter(({ number }) => number < step.number).length;
    comments.set(place, [...(comments.get(place) ?? []), describeLeftOut(step)]);
  }
  const text = formatWorkflow(workflow, comments);
  return { workflow, text, baseUrl, leftOut, warnings: [...draft.warnings, ...warnings] };
}

function isNavigate(step: Carried | undefined): boolean {
  return step !== undefined && 'intent' in step && step.intent.action === 'navigate';
}

/** Of several pages that are opened before anything is done, only the last matters. */
function withOnePage(steps: Carried[]): Carried[] {
  return steps.slice(Math.max(0, steps.findIndex((step) => !isNavigate(step)) - 1));
}

/** A password is a secret in every field that it was typed into, and no other kind of step may hold it. */
function withoutSecrets(steps: Folded[], given: ImportSetup['given'], secrets: Secrets): Folded[] {
  const typed = steps.flatMap((step) => ('intent' in step && step.intent.isSecret ? (step.intent.value ?? []) : []));
  const named = Object.entries(given).flatMap(([name, value]) => (isSecretName(name) ? value : []));
  const values = [...typed, ...named].filter((value) => value !== '');
  for (const value of values) secrets.add(value);
  // A short password such as "admin" is also a word of the console, and the user's name.
  const distinct = values.filter((value) => value.length >= DISTINCT_LENGTH);
  return steps.map((step) => {
    if ('why' in step) return step;
    const { value = '', ...rest } = 'intent' in step ? step.intent : { ...step.awaited, value: '' };
    const isFill = 'intent' in step && step.intent.action === 'fill';
    const texts = [...Object.values(rest), isFill ? '' : value].join('\n');
    if (distinct.some((secret) => texts.includes(secret) || texts.includes(encodeURIComponent(secret))))
      return { number: step.number, type: step.type, why: 'it has a secret in it' };
    if (!isFill || !(step.intent.isSecret || values.includes(value) || distinct.some((one) => value.includes(one))))
      return step;
    return { ...step, intent: { ...step.intent, value: undefined, isSecret: true } };
  });
}

const DISTINCT_LENGTH = 8;

function actOf(step: Carried, warnings: string[]): Act {
  const timeMs = step.number;
  if ('awaited' in step) return { ...step.awaited, use: 'assert' as const, timeMs, text: '', isField: false };
  const url = step.intent.url && cleanUrl(step.intent.url, warnings);
  return { ...step.intent, url, id: String(step.number), gestureIds: [], startMs: timeMs, timeMs };
}

/** Without a user name, a password, or a token in its query or fragment. */
function cleanUrl(address: string, warnings: string[]): string {
  const { origin, pathname, search, hash } = new URL(address);
  const rest = (search + hash).replace(/(?<=[?&#])([\w.-]+)=[^&#]*&?/g, (pair, name: string) => {
    if (!isSecretName(name)) return pair;
    warnings.push(`${quoted(name)} was taken out of an address, since it is a secret.`);
    return '';
  });
  return origin + pathname + (rest === search + hash ? rest : rest.replace(/[?&#]+$/, ''));
}

function withState(step: WorkflowStep, source: Carried | undefined): WorkflowStep {
  if (!source || !('awaited' in source) || !source.isHidden) return step;
  return { ...step, description: step.description?.replace('shows', 'does not show'), state: 'hidden' };
}
