import type { DataPath } from '../core/data-path.js';
import { parseSelectorTemplate } from '../selectors/parse.js';
import { parseScopeTemplate } from '../selectors/scope.js';
import { fillTemplate, type Placeholder, parseTemplate, placeholdersOf, type Template } from '../selectors/template.js';
import type { LiteralText, Selector, Target } from '../selectors/types.js';
import type { WorkflowStep } from './definition.js';
import type { Findings } from './findings.js';
import { type Binder, itemsOf, textLookup, typedValue, writtenText } from './values.js';

/** A placeholder, and the key that it was found under. */
export interface PlaceholderUse extends Placeholder {
  key: string;
}

/** Parses the fields of one step that fits the schema, and notes their faults and their placeholders. */
export class StepReader {
  readonly uses: PlaceholderUse[] = [];

  constructor(
    readonly step: WorkflowStep,
    private readonly path: DataPath,
    private readonly findings: Findings,
  ) {}

  has(key: string): boolean {
    return this.step[key] !== undefined;
  }

  written(key: string): string {
    return writtenText(this.step[key]);
  }

  error(key: string, message: string, suggestion?: string): void {
    this.findings.error([...this.path, key], message, suggestion);
  }

  attempt<T>(key: string, parse: (written: string) => T): T | undefined {
    return this.findings.attempt([...this.path, key], () => parse(this.written(key)));
  }

  template(key: string, written: unknown = this.step[key]): Template {
    const items = [written].flat();
    if (items.length !== 1) {
      this.error(
        key,
        `"${key}" is a list of ${items.length} items where one fits.`,
        'To enter several, use fill-list.',
      );
    }
    const template = parseTemplate(writtenText(items[0]));
    this.#note(key, placeholdersOf(template));
    return template;
  }

  text(key: string): Binder<LiteralText> {
    const template = this.template(key);
    return (values) => fillTemplate(template, textLookup(values));
  }

  templates(key: string, written: unknown = this.step[key]): Template[] {
    return [written].flat().map((item) => this.template(key, item));
  }

  /** An item that is only the placeholder of a list stands for that list's items. */
  list(key: string): Binder<string[]> {
    const templates = this.templates(key);
    return (values) => templates.flatMap((template) => itemsOf(typedValue(template, values)));
  }

  selector(key: string, written: unknown = this.step[key]): Binder<Selector> {
    const template = this.attempt(key, () => parseSelectorTemplate(writtenText(written)));
    this.#note(key, template?.placeholders ?? []);
    // A workflow with an error is never bound, so the empty selector is never seen.
    return (values) => template?.bind(textLookup(values)) ?? { source: '', parts: [] };
  }

  target(): Binder<Target> {
    const selector = this.selector('selector');
    if (!this.has('context')) return (values) => ({ selector: selector(values) });
    const scope = parseScopeTemplate(this.written('context'));
    this.#note('context', scope.placeholders);
    return (values) => ({ selector: selector(values), scope: scope.bind(textLookup(values)) });
  }

  #note(key: string, placeholders: Placeholder[]): void {
    for (const placeholder of placeholders) this.uses.push({ ...placeholder, key });
  }
}
