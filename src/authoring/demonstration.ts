import { quoted } from '../core/problems.js';
import { isSecretLabel } from '../core/secrets.js';
import type { Pointed } from '../injected/bundles/bar/protocol.js';
import { escapePlaceholders } from '../selectors/template.js';
import type { WorkflowDefinition, WorkflowParam, WorkflowStep } from '../workflow/definition.js';
import { keepingAngleBrackets } from './angle-brackets.js';
import type { IntentStep } from './intent.js';
import type { NewReference } from './new-file.js';
import {
  type GivenValues,
  isSameControl,
  isSearch,
  type KnownValue,
  nameFromLabel,
  paramsOf,
  type RecordedParams,
} from './recorded-params.js';
import { withoutRefusedAttempts } from './refused-attempts.js';
import { unusedName } from './step-ids.js';
import { inData, isTooShort, rewriteStep, substitute } from './step-texts.js';
import { type Subject, wordingOf } from './step-wording.js';
import { type Observed, postconditionsOf, sceneBefore, waitForOf, writesOf } from './suggested-proof.js';

/** Makes a workflow of what a person has demonstrated. */

export interface RecordingSetup {
  reference: NewReference;
  baseUrl: string;
  startUrl: string;
  given: GivenValues;
}

export type Act = IntentStep | Pointed;

export interface Demonstration extends Observed {
  /** In the order of time. */
  acts: readonly Act[];
  /** A step before the first of `acts` was undone, and may have led to another page. */
  hasLostStart?: boolean;
}

export interface Draft {
  /** It has no steps if the person did nothing. */
  workflow: WorkflowDefinition;
  /** What the steps were made of, without the login and the first page. */
  acts: Act[];
  warnings: string[];
}

const ABOUT_LOGIN = /(^|[^a-z])(log|sign)[-_]?(in|on)([^a-z]|$)/i;
const COMMAND_ROLES = /^(button|tab|menuitem)$/;

export const isIntent = (act: Act): act is IntentStep => 'action' in act;
const originOf = (url: string): string => (URL.canParse(url) ? new URL(url).origin : '');

/** Leaves out a login, unless the reference names one, or the person opened its page and did nothing else. */
function withoutLogin(
  { acts, scenes }: Demonstration,
  { reference, startUrl, baseUrl }: RecordingSetup,
): readonly Act[] {
  if (ABOUT_LOGIN.test(`${reference.ref} ${new URL(startUrl).pathname}`)) return acts;
  // A provider of single sign-on asks for the user and for a code on pages that have no password field.
  const providers = new Set(scenes.filter(({ input }) => input?.isLogin).map(({ url }) => originOf(url)));
  providers.delete(originOf(baseUrl));
  const rest = acts.filter((act) => {
    const scene = isIntent(act) && act.action !== 'navigate' ? sceneBefore(act, scenes) : undefined;
    return !scene || !(scene.input?.isLogin || providers.has(originOf(scene.url)));
  });
  const isOnlyLogin = rest.every((act) => isIntent(act) && act.action === 'navigate');
  return isOnlyLogin && scenes.some(({ input, pageUrl }) => input?.isLogin && pageUrl === new URL(startUrl).href)
    ? acts
    : rest;
}

function pathOf(url: string, baseUrl: string): string {
  const rest = url.slice(baseUrl.length);
  return url.startsWith(baseUrl) && /^([/?#]|$)/.test(rest) ? rest.replace(/^\/?/, '/') : url;
}

/** With the page's and the person's own texts, in which braces are only braces. */
function literalStep(act: Act, baseUrl: string, names: Set<string>): WorkflowStep {
  const { selector, context } = act;
  const step = (action: string, fields: object): WorkflowStep => {
    const entries = Object.entries({ selector, context, ...fields }).filter(([, value]) => value !== undefined);
    return { id: '', action, ...(inData(Object.fromEntries(entries), escapePlaceholders) as object) };
  };
  if (isIntent(act)) {
    const { action, url, value, values, key, count, button, dialog } = act;
    const content = action === 'upload' ? { value: values } : { value, values };
    return step(action, { url: url && pathOf(url, baseUrl), ...content, key, count, button, dialog });
  }
  const { use, label, text, isField } = act;
  if (use === 'extract') {
    const wanted = nameFromLabel(label === text ? '' : label, 'value');
    const as = unusedName(names.has(wanted) ? `shown_${wanted}` : wanted, names, '_');
    names.add(as);
    return step(use, { as });
  }
  const isSaid = text === '' || isSecretLabel(label) || (!isField && act.selector.endsWith(`${text}')`));
  return step(use, isSaid ? {} : { [isField ? 'expected_value' : 'expected_text']: text });
}

/** The values that stand for parameters in one step. What was typed counts from then on, and only if it has letters. */
function valuesAt(index: number, { values }: RecordedParams): KnownValue[] {
  return values.filter(({ from, isGiven, value }) => isGiven || (from <= index && /\p{L}/u.test(value)));
}

/**
 * Whether a typed value is in a longer text only by chance, as "a" is in "Make a copy": it is too short to tell, or the
 * page had that text before the value was typed. A search is typed to find what the page has.
 */
function isByChance(
  { value, isGiven }: KnownValue,
  text: string,
  source: IntentStep | undefined,
  { scenes }: Observed,
): boolean {
  if (isGiven || text === value || source?.value !== value) return false;
  if (isTooShort(value)) return true;
  return !isSearch(source) && scenes.some(({ timeMs, input }) => timeMs <= source.timeMs && input?.text.includes(text));
}

/** The parameter whose value is all that an asserted element shows, such as a port in its row. */
function assertedValue(act: Act, index: number, { values }: RecordedParams): KnownValue[] {
  const same =
    isIntent(act) || act.use !== 'assert' ? [] : values.filter(({ from, value }) => from < index && value === act.text);
  return same.length === 1 ? same : [];
}

/** A console often has the same words on the button that begins a change and on the one that sends it. */
function purposeOf(step: IntentStep, steps: IntentStep[]): Subject['purpose'] {
  const at = steps.indexOf(step);
  if (/^(option|menuitem)/.test(steps[at + 1]?.role ?? '')) return 'menu';
  const opener = steps.findLastIndex(
    ({ action, label }, index) => index < at && action === 'click' && label === step.label,
  );
  const isTwin = step.label && step.role === 'button' && opener >= 0 && steps[opener]?.selector !== step.selector;
  if (!isTwin || step.row !== undefined) return undefined;
  return /^(delete|remove)/i.test(step.label ?? '') || opener === at - 1 ? 'confirm' : 'save';
}

function stepsOf(acts: Act[], observed: Observed, recorded: RecordedParams, baseUrl: string): WorkflowStep[] {
  const intents = acts.filter(isIntent);
  const [ids, names] = [new Set<string>(), new Set(Object.keys(recorded.params))];
  return acts.map((act, position) => {
    const earlier = acts.slice(0, position).filter(isIntent);
    const intent = isIntent(act) ? act : undefined;
    const { label = '' } = act;
    const values = [...valuesAt(earlier.length, recorded), ...assertedValue(act, earlier.length, recorded)];
    // Typing "Delete" to confirm does not make the Delete button a parameter.
    const isCommand = ({ value, isGiven }: KnownValue) =>
      !isGiven && value === label && value !== intent?.row && COMMAND_ROLES.test(intent?.role ?? '');
    const own = values.filter((known) => !isCommand(known));
    const meantIn = (text: string) => own.filter((known) => !isByChance(known, text, intents[known.from], observed));
    const put = (text: string) => substitute(escapePlaceholders(text), 'other', meantIn(text));

    const followsSecret = earlier.some(({ isSecret }) => isSecret);
    // What an address that the person typed next has shown is not this step's doing.
    const leftAt = intents.slice(earlier.length + 1).find(({ action }) => action === 'navigate')?.startMs ?? Infinity;
    const scenes = observed.scenes.filter(({ timeMs }) => timeMs <= leftAt);
    const waitFor = intent && waitForOf(intent, { ...observed, scenes }, values, followsSecret);
    const literal = { ...literalStep(act, baseUrl, names), ...(waitFor && { wait_for: escapePlaceholders(waitFor) }) };
    const step = rewriteStep(literal, (text, place) =>
      substitute(text, place, place === 'other' ? meantIn(text) : own),
    );
    const entered = intent && recorded.entered.get(intent.id);
    if (entered) step['values' in step ? 'values' : 'value'] = `{${entered}}`;
    // A field that is asserted should hold what this run typed into it.
    const typing = intents.findLast((other) => isSameControl(other, act) && earlier.includes(other));
    const typed = !isIntent(act) && typing?.value === act.text && recorded.entered.get(typing.id);
    if (typed && 'expected_value' in step) step.expected_value = `{${typed}}`;

    const isField = /^(fill|fill-list|select)$/.test(step.action);
    const subject = { label: isField ? label : put(label), role: intent?.role, row: intent?.row && put(intent.row) };
    const wording = wordingOf(step, { ...subject, purpose: intent && purposeOf(intent, intents) });
    const id = unusedName(wording.id, ids, '-');
    ids.add(id);
    const { id: _id, action, ...fields } = step;
    return { id, description: wording.description, action, ...fields };
  });
}

/** Begins with the page on which the person began to work. */
function withOpening(kept: readonly Act[], shown: Demonstration, { startUrl }: RecordingSetup): Act[] {
  const start = kept.findIndex((act) => !isIntent(act) || act.action !== 'navigate');
  const first = kept[start];
  if (!first) return [];
  const isWhole = !shown.hasLostStart && shown.acts[start] === first;
  const asked = (kept[start - 1] as IntentStep | undefined)?.url ?? startUrl;
  const scene = isIntent(first) ? sceneBefore(first, shown.scenes) : undefined;
  const reached = (scene ?? shown.scenes.findLast(({ timeMs }) => timeMs <= first.timeMs))?.pageUrl;
  const url = isWhole ? asked : (reached ?? asked);
  return [{ id: '', gestureIds: [], startMs: 0, timeMs: 0, action: 'navigate', url }, ...kept.slice(start)];
}

/** Of two fields called Host, one becomes Primary Host and the other Backup Host, after their sections. */
function withTwinsToldApart(acts: Act[]): Act[] {
  return acts.map((act) => {
    const section = act.context?.match(/^(.+) section$/)?.[1];
    const isField = isIntent(act) && /^(fill|fill-list|select|upload)$/.test(act.action);
    const hasTwin = acts.some(({ label, context }) => label === act.label && context !== act.context);
    return isField && section && act.label && section !== act.label && hasTwin
      ? { ...act, label: `${section} ${act.label}` }
      : act;
  });
}

function cautionsAbout(act: Act, { id }: WorkflowStep, observed: Observed): string[] {
  const isRefused = isIntent(act) && writesOf(act, observed).some((write) => write.isRefused);
  return [
    act.byPosition && `Step ${id} finds its element only by its position, which may change.`,
    isIntent(act) &&
      act.isPartial &&
      `The editor of step ${id} showed only a part of its text. Complete it in the file.`,
    isRefused && `The console refused what step ${id} sent, so a run may stop there.`,
    isIntent(act) && act.action === 'upload' && `Step ${id} knows only its file's name. Give the path with -p.`,
  ].filter((caution) => typeof caution === 'string');
}

/** For the name of what is deleted, even if it was typed: a run that names nothing must delete nothing. */
function required({ default: example, ...param }: WorkflowParam): WorkflowParam {
  return example === undefined ? param : { ...param, example };
}

export function draftOf(shown: Demonstration, setup: RecordingSetup): Draft {
  const { resource, operation } = setup.reference;
  const kept = withoutLogin(shown, setup);
  const hasLoggedIn = kept.length < shown.acts.length;
  const acts = withTwinsToldApart(withoutRefusedAttempts(withOpening(kept, shown, setup), shown));
  const intents = acts.filter(isIntent);
  const recorded = paramsOf(intents, setup.given);
  const steps = stepsOf(acts, shown, recorded, setup.baseUrl);
  const postconditions = postconditionsOf(intents.slice(1), shown, recorded.values, operation);

  const text = JSON.stringify(steps);
  const unused = Object.keys(recorded.params).filter((name) => !text.includes(`{${name}}`));
  const params = Object.entries(recorded.params)
    .filter(([name]) => !unused.includes(name))
    .map(([name, param]) => [
      name,
      postconditions.includes(`resource_removed_from_list: {${name}}`) ? required(param) : param,
    ]);
  const words = `${operation} ${resource}`.replace(/[-_]+/g, ' ');
  const workflow: WorkflowDefinition = {
    schema: 'urn:xcsh:console:workflow:v1',
    id: `${resource}-${operation}`,
    label: words.charAt(0).toUpperCase() + words.slice(1),
    resource,
    operation,
    ...(hasLoggedIn && { preconditions: ['user_logged_in'] }),
    params: Object.fromEntries(params),
    steps,
    ...(postconditions.length > 0 && { postconditions }),
  };
  const warnings = [
    ...(hasLoggedIn ? ['The login was left out. "catwalk login" keeps one for runs and recordings.'] : []),
    ...recorded.warnings,
    ...unused
      .filter((name) => Object.hasOwn(setup.given, name))
      .map((name) => `No step has the value of ${quoted(name)}, so it is not a parameter.`),
    ...acts.flatMap((act, index) => cautionsAbout(act, steps[index] as WorkflowStep, shown)),
  ];
  return { workflow: keepingAngleBrackets(workflow, warnings), acts: acts.slice(1), warnings };
}
