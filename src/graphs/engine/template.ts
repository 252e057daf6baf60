import { createRequire } from 'node:module';
import type Handlebars from 'handlebars';
import { messageOf, ToolError } from '../../core/errors.js';
import { valueAt, type WorkflowState } from './state.js';

type Render = (context: unknown, options: Handlebars.RuntimeOptions) => string;

const PRINT = 'catwalk-print';
const LONE_PATH = /^\{\{\s*([^\s{}()#/!>^@[\]"']+)\s*\}\}$/;
const MAX_CACHED = 500;
const compiled = new Map<string, Render>();
let engine: typeof Handlebars | undefined;

export function isTemplate(text: string): boolean {
  return text.includes('{{');
}

/** Handlebars with no HTML escaping, in which an object prints as JSON and a missing value is an error. */
export function renderTemplate(template: string, state: WorkflowState): string {
  if (!isTemplate(template)) return template;
  const render = compileTemplate(template);
  const values = state.getAll();
  const print = (value: unknown, path: string) => {
    const found = value === undefined ? lookUp(path, state) : value;
    return typeof found === 'object' ? JSON.stringify(found) : String(found);
  };
  return render(
    { ...values.input, ...values, state: values },
    // These defaults are spelled out, because Handlebars otherwise prints a warning when it refuses a property.
    { helpers: { [PRINT]: print }, allowProtoPropertiesByDefault: false, allowProtoMethodsByDefault: false },
  );
}

/** As `renderTemplate`, except that a template of one path alone gives the value itself, such as a list. */
export function resolveTemplate(template: string, state: WorkflowState): unknown {
  const path = LONE_PATH.exec(template)?.[1];
  return path === undefined ? renderTemplate(template, state) : lookUp(path, state);
}

/** Throws for a template that cannot be parsed. */
export function compileTemplate(template: string): Render {
  const known = compiled.get(template);
  if (known) return known;
  if (engine === undefined) {
    // `require`, because validating a graph is synchronous and many graphs have no template.
    engine = (createRequire(import.meta.url)('handlebars') as typeof Handlebars).create();
    engine.unregisterHelper('log');
  }
  const program = parseTemplate(engine, template);
  printThroughHelper(program);
  const render = engine.compile(program, { noEscape: true, knownHelpers: { log: false } });
  if (compiled.size >= MAX_CACHED) compiled.clear();
  compiled.set(template, render);
  return render;
}

function parseTemplate(handlebars: typeof Handlebars, template: string): hbs.AST.Program {
  // Handlebars wants `tasks.[0]`, where `get` and every user write `tasks.0`.
  const source = template.replace(/(?<!\\)\{\{[^{}"']*\}\}/g, (tag) =>
    tag.replace(/(?<=[\p{L}_\]][\p{L}\d_.-]*)\.(\d+)(?=[.\s}~)])/gu, '.[$1]'),
  );
  try {
    return handlebars.parseWithoutProcessing(source);
  } catch (error) {
    const reason = messageOf(error).split('\n').slice(0, 2).join(' ');
    throw new ToolError(
      'invalid_template',
      `the template is not valid Handlebars: ${reason} (write \\{{ for two braces)`,
    );
  }
}

/** Turns each `{{path}}` into `{{print path "path"}}`. Conditions stay lenient, so `{{#if optional}}` works. */
function printThroughHelper(program: hbs.AST.Program | undefined): void {
  for (const statement of program?.body ?? []) {
    if (statement.type === 'BlockStatement') {
      const block = statement as hbs.AST.BlockStatement;
      printThroughHelper(block.program);
      printThroughHelper(block.inverse);
    } else if (statement.type === 'MustacheStatement') {
      const tag = statement as hbs.AST.MustacheStatement;
      const { loc, path, params, hash } = tag;
      const text = 'original' in path ? String(path.original) : '';
      const value = params.length === 0 ? path : { type: 'SubExpression', path, params, hash, loc };
      const name = { type: 'StringLiteral', value: text, original: text, loc };
      const helper = { type: 'PathExpression', data: false, depth: 0, parts: [PRINT], original: PRINT, loc };
      Object.assign(tag, { path: helper, params: [value, name], hash: undefined });
    }
  }
}

function lookUp(path: string, state: WorkflowState): unknown {
  const inState = state.get(path.replace(/^state\./, ''));
  const value = inState === undefined ? valueAt(state.get('input'), path.split('.')) : inState;
  if (value !== undefined) return value;
  throw new ToolError(
    'missing_value',
    `{{${path}}} has no value in the state or the input${nearestPlace(path, state)}`,
  );
}

function nearestPlace(path: string, state: WorkflowState): string {
  const segments = path.replace(/^state\./, '').split('.');
  while (segments.pop() !== undefined && segments.length > 0) {
    const holder: unknown = state.get(segments.join('.'));
    if (typeof holder !== 'object' || holder === null) continue;
    return `; ${segments.join('.')} has ${Object.keys(holder).slice(0, 20).join(', ') || 'nothing in it'}`;
  }
  return '';
}
