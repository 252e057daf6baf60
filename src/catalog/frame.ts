import type { SourceLocation } from '../core/location.js';
import { type Placeholder, UnfitValueError } from '../selectors/template.js';
import type { WorkflowParam } from '../workflow/definition.js';
import { coerce, isSecretParam, needsValue, variablesOf } from '../workflow/params.js';
import { isSet, type ParamValue } from '../workflow/values.js';
import type { Linked } from './link.js';
import type { ExistenceOptions } from './lookup.js';
import type { Extracted } from './plan-types.js';
import type { Planning } from './planning.js';

/** A value that is known only once the run is under way. */
export type LateValue = (extracted: Extracted) => ParamValue;

/** A name's value. With neither `value` nor `late` it has none, and `isReported` says if that was reported already. */
export interface Binding {
  value?: ParamValue;
  late?: LateValue;
  /** `explicit`, `with`, `config`, `default`, `extract`, `deferred` or a variable's name. */
  source: string;
  isReported?: boolean;
}

export type Bindings = ReadonlyMap<string, Binding>;

/** The `run-workflow` step that a child's frame belongs to. */
export interface Caller {
  stepId: string;
  location: SourceLocation;
  given: Bindings;
  existence: ExistenceOptions;
  /** The step is in no file, so the user cannot give it a `with`. */
  isAdded?: boolean;
}

/** The names of one workflow in one run. A child has a frame of its own for each step that runs it. */
export class Frame {
  readonly bindings = new Map<string, Binding>();

  constructor(
    readonly linked: Linked,
    private readonly planning: Planning,
    private readonly caller?: Caller,
  ) {
    const names = new Set([...linked.params.keys(), ...linked.tentativeNames, 'name']);
    for (const name of names) {
      const binding = this.#resolve(name);
      if (binding) this.bindings.set(name, binding);
    }
    for (const [name, param] of this.declared) if (needsValue(param)) this.demand(name, this.#declaration(name));
  }

  get declared(): ReadonlyMap<string, WorkflowParam> {
    return this.linked.source.compiled.params;
  }

  /** From here on, `{name}` is what an `extract` step stored. */
  noteExtract(name: string): void {
    this.planning.extracts.add(name);
    this.bindings.set(name, extractBinding(name));
  }

  /** A copy of these names' bindings, so that a later `extract` to the same name does not affect an earlier step. */
  capture(names: string[]): Bindings {
    const captured = new Map<string, Binding>();
    for (const name of names) {
      const binding = this.bindings.get(name);
      if (binding) captured.set(name, binding);
    }
    return captured;
  }

  isPlaceholder({ name, tentative }: Placeholder, bindings: Bindings = this.bindings): boolean {
    const source = bindings.get(name)?.source;
    return !tentative || this.declared.has(name) || (source !== undefined && source !== 'none' && source !== 'extract');
  }

  /** Whether a name has a value, or will have. If not, that is reported, once. */
  demand(name: string, location: SourceLocation): boolean {
    const binding = this.bindings.get(name) ?? { source: 'none' };
    const param = this.linked.params.get(name) ?? {};
    // An empty default says that the empty text is a valid value.
    const mayBeEmpty = param.default !== undefined && param.default !== null && !isSet(param.default);
    if (binding.late || isSet(binding.value) || (mayBeEmpty && binding.value !== undefined)) return true;
    if (binding.isReported) return false;
    if (this.planning.options.deferSecrets && isSecretParam(name, param)) {
      binding.late = () => {
        throw new UnfitValueError(name, 'is a secret that was not given');
      };
      binding.source = 'deferred';
      return true;
    }
    binding.isReported = true;
    const about = param.description ? ` (${param.description.replace(/\s+/g, ' ').replace(/\.? ?$/, '')})` : '';
    const [state, code] = binding.value === undefined ? ['Missing', 'missing_param'] : ['Empty', 'empty_param'];
    this.report(name, `${state} parameter "${name}"${about}${this.#ofChild}.`, location, code);
    return false;
  }

  /** Reports a problem with a parameter, together with the ways to set it. */
  report(name: string, message: string, location: SourceLocation, code?: string): void {
    const { caller, planning } = this;
    const ways = [];
    if (caller && !caller.isAdded) ways.push(`"with" in the step "${caller.stepId}"`);
    if (!caller?.given.has(name) || caller.isAdded) {
      if (!caller || planning.reachesChildren(name)) ways.push(`--param ${name}=…`);
      ways.push(`the variable ${variablesOf(name).slice(0, 2).join(' or ')}`);
    }
    planning.report({ ...location, code, parameter: name, message, suggestion: `Set it with ${ways.join(', or ')}.` });
  }

  get #ofChild(): string {
    return this.caller ? ` of the child workflow ${this.linked.source.compiled.definition.id}` : '';
  }

  #declaration(name: string): SourceLocation {
    return this.linked.source.compiled.locate(['params', name], 'key');
  }

  #resolve(name: string): Binding | undefined {
    const param = this.linked.params.get(name);
    const found = this.#find(name, param);
    if (!found) return param && { source: 'none' };
    const { late, value, source } = found;
    const accept = (given: unknown) => {
      if (isSecretParam(name, param)) this.planning.addSecret(given);
      const accepted = coerce(name, param ?? {}, given);
      if (isSecretParam(name, param)) this.planning.addSecret(accepted);
      return accepted;
    };
    if (late) return { source, late: (extracted) => accept(late(extracted)) };
    if (found.isReported) return { source, isReported: true };
    try {
      return { source, value: accept(value) };
    } catch (error) {
      if (!(error instanceof UnfitValueError)) throw error;
      if (!param && !this.linked.tentativeNames.has(name)) return undefined;
      const from = source === 'explicit' || source === 'with' ? '' : `, from ${source},`;
      this.report(name, `The parameter "${name}"${this.#ofChild}${from} ${error.sentenceEnd}`, this.#declaration(name));
      return { source, isReported: true };
    }
  }

  #find(name: string, param?: WorkflowParam): (Omit<Binding, 'value'> & { value?: unknown }) | undefined {
    const { caller, planning } = this;
    const passed = caller?.given.get(name);
    if (passed) return passed;
    if (!this.declared.has(name) && planning.extracts.has(name)) return extractBinding(name);
    const explicit = !caller || planning.reachesChildren(name) ? planning.explicit.get(name) : undefined;
    if (explicit !== undefined && explicit !== null) return { source: 'explicit', value: explicit };
    const variable = variablesOf(name).find((candidate) => planning.env[candidate]);
    if (variable) return { source: variable, value: planning.env[variable] };
    const configured = planning.defaults.get(name);
    const value = configured ?? param?.default ?? undefined;
    return value === undefined ? undefined : { source: value === configured ? 'config' : 'default', value };
  }
}

function extractBinding(name: string): Binding {
  const late: LateValue = (extracted) => {
    const value = extracted[name];
    if (typeof value !== 'string') throw new UnfitValueError(name, 'has not been extracted yet');
    return value;
  };
  return { source: 'extract', late };
}
