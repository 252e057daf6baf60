import { InputError } from '../core/errors.js';
import type { SourceLocation } from '../core/location.js';
import { MASK } from '../core/secrets.js';
import {
  fillName,
  fillTemplate,
  type Placeholder,
  parseTemplate,
  placeholdersOf,
  UnfitValueError,
} from '../selectors/template.js';
import type { BoundStep } from '../workflow/bound-step.js';
import type { CompiledCondition } from '../workflow/compile.js';
import type { CompiledStep } from '../workflow/compile-step.js';
import { type FieldValue, secretsAmong } from '../workflow/field-values.js';
import { areEqual, isSecretParam } from '../workflow/params.js';
import type { StepCondition } from '../workflow/step-condition.js';
import { isSet, itemsOf, textLookup, type Values } from '../workflow/values.js';
import { type Binding, type Bindings, type Caller, Frame } from './frame.js';
import type { Call, Linked } from './link.js';
import {
  addRecreateSteps,
  deleteReferenceOf,
  type ExistenceOptions,
  existenceKeysOf,
  existenceOf,
  namesOf,
  planLookup,
  withoutOutrankedPreconditions,
} from './lookup.js';
import type { Extracted, PlannedCondition, PlannedLookup, PlannedStep, PlannedWorkflow } from './plan-types.js';
import type { Planning } from './planning.js';
import { addSetStep } from './save-step.js';

function fieldsSetBy(step: BoundStep): FieldValue[] {
  return (step.action === 'set' ? step.fields : step.action === 'run-workflow' && step.set) || [];
}

/** Turns one workflow into planned steps, and notes in `planning` each value that is missing or does not fit. */
export class Expansion {
  readonly #frame: Frame;
  readonly #prefix: string;
  readonly #existence: ExistenceOptions;
  #rowMatch: PlannedStep['rowMatch'];

  constructor(
    private readonly linked: Linked,
    private readonly planning: Planning,
    caller?: Caller,
  ) {
    this.#frame = new Frame(linked, planning, caller);
    this.#prefix = caller ? `${caller.stepId}/` : '';
    this.#existence = caller?.existence ?? existenceOf(planning.options);
  }

  expand(): PlannedWorkflow {
    const { definition, locate, preconditions, steps, postconditions } = this.linked.source.compiled;
    this.#listParams();
    const planned = {
      workflow: definition,
      location: { file: locate([]).file },
      preconditions: preconditions.map((condition) => this.#condition(condition)),
      steps: steps.map((step) => this.#step(step, false)),
      postconditions: postconditions.map((condition) => this.#condition(condition)),
    };
    const standIns = Object.fromEntries([...this.planning.extracts].map((name) => [name, `{${name}}`]));
    const lookup = planLookup(planned, this.#existence, standIns, (problem) => this.planning.report(problem));
    if (lookup?.action === 'recreate') this.#planDelete(lookup, standIns);
    return { ...withoutOutrankedPreconditions(planned, standIns), ...(lookup && { lookup }) };
  }

  /** For `recreate`. The delete gets the values of the create, and the object's name as `name`. */
  #planDelete(lookup: PlannedLookup, standIns: Extracted): undefined {
    const { source } = this.linked;
    const { location } = lookup.condition;
    const refuse = (cause: string, code = 'lookup_impossible'): undefined => {
      const message = `${source.compiled.definition.id} cannot run with if_exists: recreate. ${cause}`;
      this.planning.report({ ...location, code, message });
    };
    const reference = deleteReferenceOf(source.compiled.definition);
    if (reference === undefined) return refuse('It has several resources, so no one delete belongs to it.');
    let linked: Linked;
    try {
      linked = this.planning.link(reference, source);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return refuse(`It needs ${reference}. ${error.message}`);
    }
    const given = new Map<string, Binding>();
    for (const [name, binding] of this.#frame.bindings)
      if (binding.late || binding.value !== undefined) given.set(name, { ...binding, source: 'with' });
    const nameIn = (extracted: Extracted) => lookup.condition.subject(extracted)?.value ?? '';
    given.set('name', nameIn({}) ? { source: 'with', value: nameIn({}) } : { source: 'with', late: nameIn });
    const stepId = `${lookup.list.id}:delete`;
    const caller = { stepId, location, given, existence: {}, isAdded: true };
    const child = new Expansion(linked, this.planning, caller).expand();
    const removed = namesOf(child, 'delete', standIns);
    const isAimed = removed.length > 0 ? removed.every((name) => name === nameIn(standIns)) : linked.params.has('name');
    if (isAimed) addRecreateSteps(lookup, stepId, reference, child);
    else refuse(`${reference} cannot be told to delete "${nameIn(standIns)}" alone.`, 'invalid_params');
  }

  /** Lists the run's parameters. A value passed by `with` is left out: it is the parent's parameter, or a constant. */
  #listParams(): void {
    const { params } = this.planning;
    for (const [name, { value, source }] of this.#frame.bindings) {
      const isOwn = this.linked.params.has(name) || this.linked.tentativeNames.has(name);
      if (value === undefined || source === 'with' || !isOwn) continue;
      const secret = isSecretParam(name, this.linked.params.get(name));
      params.push({ name: this.#prefix + name, value: secret ? MASK : value, source, secret });
    }
  }

  #step(step: CompiledStep, isUnderSkipped: boolean): PlannedStep {
    const { definition, condition, when } = step;
    const bindings = this.#frame.capture(step.uses.map(({ name }) => name));
    const tested = condition && this.#frame.bindings.get(condition.param)?.late;
    const description = definition.description ? this.#describe(definition.description) : undefined;
    const location = this.linked.source.compiled.locate(step.path);
    const id = this.#prefix + definition.id;
    const skipped = isUnderSkipped || (condition !== undefined && !this.#holds(condition, location));
    const preview =
      !skipped && this.#demand(step.uses, location)
        ? this.#attempt(location, () => step.bind(this.#values(bindings)))
        : undefined;
    if (preview && when) this.#attempt(location, () => when(this.#values(bindings)));
    // A child's arguments use the values extracted before it began, even if it then extracts to the same names.
    const atStart: { extracted?: Extracted } = {};
    const call = skipped ? undefined : this.linked.calls.get(step);
    const child =
      call &&
      this.#child(call, {
        stepId: id,
        location,
        given: this.#arguments(call, location, atStart),
        existence: existenceOf(existenceKeysOf(definition), this.#existence),
      });
    const fieldsAt = (extracted?: Extracted) => fieldsSetBy(step.bind(this.#values(bindings, extracted)));
    const setsFields = preview !== undefined && fieldsSetBy(preview).length > 0;
    if (child && setsFields) this.#attempt(location, () => addSetStep(child, fieldsAt));
    if (setsFields && !step.uses.some(({ name }) => bindings.get(name)?.late))
      this.planning.addSecret(secretsAmong(fieldsAt()));
    if (!skipped && step.stores !== undefined) this.#frame.noteExtract(step.stores);
    if (!skipped && definition.action === 'navigate') this.#rowMatch = this.#rowMatchOf(step, bindings);
    const isLate = step.uses.some(({ name }) => bindings.get(name)?.late);
    return {
      id,
      definition,
      description,
      location,
      timeoutMs: typeof definition.wait_timeout_ms === 'number' ? definition.wait_timeout_ms : undefined,
      skipped,
      preview,
      bind: (extracted) => {
        if (tested && !isSet(tested(extracted)))
          throw new UnfitValueError(condition.param, "is empty, but the step's condition counted on it");
        if (call) atStart.extracted = { ...extracted };
        return preview && !isLate ? preview : step.bind(this.#values(bindings, extracted));
      },
      when: when && ((extracted) => when(this.#values(bindings, extracted))),
      rowMatch: this.#rowMatch,
      child,
      subSteps: step.subSteps.map((subStep) => this.#step(subStep, skipped)),
    };
  }

  #rowMatchOf({ uses }: CompiledStep, bindings: Bindings): PlannedStep['rowMatch'] {
    const inAddress = uses.filter((use) => use.key === 'url' && this.#frame.isPlaceholder(use, bindings));
    const entries = this.planning.rowMatch.filter(({ parameter }) => inAddress.some(({ name }) => name === parameter));
    return (extracted) =>
      entries.flatMap(({ column, parameter }) => {
        const { value = '', late } = bindings.get(parameter) ?? {};
        const [text] = itemsOf(late ? late(extracted) : value);
        return text ? [{ column, text: { value: text, hasParameter: true } }] : [];
      });
  }

  #holds({ param, negated, operand }: StepCondition, location: SourceLocation): boolean {
    const { bindings } = this.#frame;
    const { value, late, source } = bindings.get(param) ?? {};
    if (!operand) return (late !== undefined || isSet(value)) !== negated;
    const uses = placeholdersOf(operand);
    if (source === 'deferred' || !this.#demand(uses, location)) return false;
    if (late || uses.some(({ name }) => bindings.get(name)?.late)) {
      const message =
        'This condition compares a value that an extract step stores, but conditions are settled before the run.';
      this.planning.report({ ...location, message, suggestion: 'Use an assert step.' });
      return false;
    }
    const wanted = this.#attempt(location, () => fillTemplate(operand, textLookup(this.#values(bindings))).value) ?? '';
    const [item = '', ...more] = itemsOf(value ?? '');
    return (more.length === 0 && areEqual(item, wanted, this.linked.params.get(param))) !== negated;
  }

  #arguments({ given }: Call, location: SourceLocation, atStart: { extracted?: Extracted }): Bindings {
    const passed = new Map<string, Binding>();
    for (const [name, { bind, names }] of given) {
      if (!bind) continue;
      const bindings = this.#frame.capture(names);
      if (names.some((used) => bindings.get(used)?.late)) {
        passed.set(name, {
          source: 'with',
          late: (extracted) => bind(this.#values(bindings, atStart.extracted ?? extracted)),
        });
        continue;
      }
      const isKnown = !names.some((used) => bindings.get(used)?.isReported);
      const value = isKnown ? this.#attempt(location, () => bind(this.#values(bindings))) : undefined;
      passed.set(name, { source: 'with', value, isReported: value === undefined });
    }
    return passed;
  }

  #child({ child }: Call, caller: Caller): PlannedWorkflow {
    const planned = new Expansion(child, this.planning, caller).expand();
    for (const name of child.extracts) {
      if (this.planning.extracts.has(name) && !this.#frame.declared.has(name)) this.#frame.noteExtract(name);
    }
    return planned;
  }

  #condition({ name, claim, argument, subject: template, path }: CompiledCondition): PlannedCondition {
    const { declared } = this.#frame;
    const bindings = this.#frame.capture(placeholdersOf(template ?? []).map((use) => use.name));
    const location = this.linked.source.compiled.locate(path);
    this.#demand(
      placeholdersOf(argument ?? []).filter(
        (use) => !declared.has(use.name) && this.linked.params.get(use.name)?.required,
      ),
      location,
    );
    const subject = (extracted: Extracted) => {
      if (!template) return undefined;
      const values = this.#values(bindings, extracted);
      const uses = placeholdersOf(template).filter((use) => this.#frame.isPlaceholder(use, bindings));
      try {
        return uses.every((use) => isSet(values.get(use))) ? fillName(template, textLookup(values)) : undefined;
      } catch (error) {
        if (error instanceof UnfitValueError) return undefined;
        throw error;
      }
    };
    return { name, claim, location, subject };
  }

  /** Reports every missing value, not only the first. */
  #demand(uses: Placeholder[], location: SourceLocation): boolean {
    return uses.map((use) => !this.#frame.isPlaceholder(use) || this.#frame.demand(use.name, location)).every(Boolean);
  }

  /** Without `extracted`, a late value is its placeholder, which is enough to check and to show the rest. */
  #values(bindings: Bindings, extracted?: Extracted): Values {
    return {
      get: (placeholder) => {
        if (!this.#frame.isPlaceholder(placeholder, bindings)) return undefined;
        const { value = '', late } = bindings.get(placeholder.name) ?? {};
        if (!late) return value;
        return extracted ? late(extracted) : `{${placeholder.name}}`;
      },
      underBaseUrl: (path) => this.planning.underBaseUrl(path),
      findUpload: (path, parameter) =>
        !extracted && parameter && bindings.get(parameter)?.late
          ? path
          : this.planning.findUpload(path, this.linked.source, parameter),
    };
  }

  #attempt<T>(location: SourceLocation, bind: () => T): T | undefined {
    try {
      return bind();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!(error instanceof UnfitValueError))
        this.planning.report({ ...location, code: error.code, message: error.message });
      else if (!this.#frame.bindings.get(error.parameter)?.late)
        this.#frame.report(error.parameter, error.message, location);
      return undefined;
    }
  }

  #describe(description: string): string {
    return fillTemplate(parseTemplate(description), ({ name }) => {
      const value = this.#frame.bindings.get(name)?.value;
      return value === undefined ? undefined : itemsOf(value).join(', ');
    }).value;
  }
}
