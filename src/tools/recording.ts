import type { DoneStep } from '../authoring/recorded-workflow.js';
import { idFor, unusedName } from '../authoring/step-ids.js';
import { inData, rewriteStep, substitute, type TextPlace } from '../authoring/step-texts.js';
import type { ExistenceKeys } from '../catalog/lookup.js';
import type { PlannedStep, RunPlan } from '../catalog/plan-types.js';
import { isSecretName, MASK, type Secrets } from '../core/secrets.js';
import { escapePlaceholders, parseTemplate, placeholdersOf } from '../selectors/template.js';
import type { Selector } from '../selectors/types.js';
import { hasTrait } from '../workflow/actions.js';
import type { WorkflowStep } from '../workflow/definition.js';
import type { Played } from './shared-page.js';

export interface RecordedStep extends DoneStep {
  /** The tool that ran it. */
  tool: 'browser_step' | 'run_workflow';
  /** A step that failed is kept only if it wrote or its action was done, since a replay without it would do less. */
  passed: boolean;
  /** The console was sent a write, and did not refuse it. */
  wrote: boolean;
}

export interface RecordingOptions {
  secrets: Secrets;
  variables: Readonly<Record<string, string>>;
  baseUrl?: string;
  /** What earlier nodes of a graph recorded. */
  earlier?: readonly RecordedStep[];
  onRecord?(step: RecordedStep): void;
}

/** A shorter secret may occur inside another word by chance, so it is replaced only where it stands alone. */
const DISTINCT_LENGTH = 8;

/** What an agent has done on the page, as steps that can be run again. */
export class Recording {
  /** What `extract` steps have stored, for later steps to use. */
  readonly extracted: Record<'open' | 'secret', Record<string, string>> = { open: {}, secret: {} };
  /** The value of each secret parameter. */
  readonly secretValues = new Map<string, string>();
  /** The steps since the last save. */
  unsaved: RecordedStep[];
  readonly #ids: Set<string>;

  constructor(private readonly options: RecordingOptions) {
    this.unsaved = [...(options.earlier ?? [])];
    this.#ids = new Set(this.unsaved.map(({ step }) => step.id));
    for (const [variable, value] of Object.entries(options.variables))
      this.secretValues.set(parameterOf(variable), value);
  }

  /** What an agent itself types into a field such as "Password" or "API Token" is a secret from then on. */
  noteTypedSecrets({ steps }: Pick<RunPlan, 'steps'>): void {
    for (const step of steps) {
      this.#noteTypedSecret(step);
      this.noteTypedSecrets({ steps: step.subSteps });
    }
  }

  addStep(step: WorkflowStep, played: Played): WorkflowStep {
    for (const [name, value] of Object.entries(played.result.outputs))
      if (!value.includes(MASK)) this.extracted[isSecretName(name) ? 'secret' : 'open'][name] = value;
    return this.#add(step, 'browser_step', played);
  }

  addWorkflow(
    workflow: string,
    params: Record<string, unknown>,
    played: Played,
    { set = {}, ...keys }: ExistenceKeys & { set?: object } = {},
  ): void {
    const fields = Object.keys(set).length > 0 && { set: inData(set, escapePlaceholders) };
    const given = Object.keys(params).length > 0 && { with: inData(params, escapePlaceholders) };
    this.#add({ id: '', action: 'run-workflow', workflow, ...given, ...fields, ...keys }, 'run_workflow', played);
  }

  #add(written: WorkflowStep, tool: RecordedStep['tool'], { result, from, isActionDone }: Played): WorkflowStep {
    // A check did nothing that a replay should do.
    if (result.held) return written;
    const passed = result.status === 'pass';
    const wrote = result.writes.some(({ status }) => status === null || status < 400);
    if (!passed && !wrote && !isActionDone) return written;
    const secrets = new Set<string>();
    const step = this.#tidy(rewriteStep(written, (text, place) => this.#conceal(text, place, secrets)));
    const needsPage = !hasTrait(step.action, 'opensPage') && /^https?:/.test(from);
    const url = needsPage ? escapePlaceholders(this.options.secrets.mask(this.#relative(from))) : undefined;
    const recorded = { step, tool, passed, wrote, params: [...secrets], ...(url && { url }) };
    this.unsaved.push(recorded);
    this.options.onRecord?.(recorded);
    return step;
  }

  #noteTypedSecret({ preview, definition }: PlannedStep): void {
    if (
      preview?.action !== 'fill' ||
      placeholdersOf(parseTemplate(String(definition.value))).some(({ tentative }) => !tentative)
    )
      return;
    const name = secretNameOf(preview.target.selector);
    if (name === undefined || preview.value === '') return;
    this.options.secrets.add(preview.value);
    this.#nameOf(preview.value, name);
  }

  #conceal(text: string, place: TextPlace, used: Set<string>): string {
    const { variables, secrets } = this.options;
    const renamed = text.replace(/(?<!\{)\{(?:params\.)?([\w-]+)\}|<([\w-]+)>/g, (placeholder, braced, angled) => {
      const variable = braced ?? angled;
      if (!Object.hasOwn(variables, variable)) return placeholder;
      used.add(parameterOf(variable));
      return `{${parameterOf(variable)}}`;
    });
    const values = secrets.values
      .filter((value) => secrets.mask(renamed) !== renamed && !Object.values(this.extracted.secret).includes(value))
      .map((value) => ({ value, name: this.#nameOf(value, 'secret'), isAnywhere: value.length >= DISTINCT_LENGTH }));
    return substitute(renamed, place, values, (name) => used.add(name));
  }

  #nameOf(value: string, wanted: string): string {
    const known = [...this.secretValues].find(([, other]) => other === value)?.[0];
    const name = known ?? unusedName(wanted, new Set(this.secretValues.keys()), '_');
    this.secretValues.set(name, value);
    return name;
  }

  /** Gives the step a unique id, puts its keys in the usual order, and makes its URL relative to the base URL. */
  #tidy(step: WorkflowStep): WorkflowStep {
    const { id: given, description, action, note, then, ...fields } = step;
    const mask = (text: unknown) => this.options.secrets.mask(String(text));
    const id = unusedName(given ? mask(given) : idFor(step, mask), this.#ids, '-');
    this.#ids.add(id);
    return {
      id,
      ...(description && { description: mask(description) }),
      action,
      ...fields,
      ...(typeof fields.url === 'string' && { url: this.#relative(fields.url) }),
      ...(note !== undefined && { note: mask(note) }),
      // biome-ignore lint/suspicious/noThenProperty: the format's name for sub-steps
      ...(Array.isArray(then) && { then: then.map((inner) => this.#tidy(inner)) }),
    };
  }

  #relative(url: string): string {
    const { baseUrl } = this.options;
    const rest = baseUrl !== undefined && url.startsWith(baseUrl) ? url.slice(baseUrl.length) : undefined;
    return rest !== undefined && /^($|\/(?!\/))/.test(rest) ? rest || '/' : url;
  }
}

/** The parameter that stands for a variable. Where a variable sets a parameter already, it is that one. */
function parameterOf(variable: string): string {
  return /^(?:CATWALK_PARAM|F5XC|XCSH)_([A-Z]\w*)$/.exec(variable)?.[1]?.toLowerCase() ?? variable;
}

/** By the field's last words, since "Secret Name" holds no secret and "Client Secret" does. */
function secretNameOf({ source }: Selector): string | undefined {
  const words =
    source
      .split('>>')
      .at(-1)
      ?.replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  if (words.some((word) => /^pass(word|wd|phrase)$/.test(word))) return 'password';
  return [words.slice(-1), words.slice(-2)]
    .map((tail) => tail.join('_'))
    .find((name) => isSecretName(name) && /(secret|token|key|config)$/.test(name));
}
