import { basename } from 'node:path';
import { isRecord } from '../core/data-path.js';
import { type Problem, ProblemsError } from '../core/problems.js';
import { parseEnvFile } from '../files/env-file.js';
import { readTextFile } from '../files/text-file.js';
import { parseYaml } from '../files/yaml-document.js';
import { parseAssignments } from '../settings/assignments.js';
import type { Settings } from './settings.js';

type Values = Record<string, unknown>;
type Variables = Record<string, string | undefined>;

export interface GivenParams {
  /** From `--params-file` and, over that, `--param`. */
  params: Values;
  /** The flag or the file that gave each of `params`. */
  sources: Record<string, string>;
  /** From the config. They rank below variables, and are for whichever workflow has such a parameter. */
  defaults: Values;
  /** The environment, with the `CATWALK_PARAM_`, `F5XC_` and `XCSH_` variables of a `.env` file. */
  env: Variables;
}

const VARIABLE_PREFIX = /^(CATWALK_PARAM|F5XC|XCSH)_/;

/** `declared` are the workflow's own names, which a `.env` file may spell in capitals. */
export function readParams({ param = [], paramsFile, config }: Settings, declared: string[] = []): GivenParams {
  const flags = parseAssignments(param, '--param');
  const given = readParamsFile(paramsFile, declared);
  const configured = readParamsFile(paramsFile === undefined ? config.run?.paramsFile : undefined, declared);
  const labelled = (values: Values, source = '') => Object.keys(values).map((name) => [name, source]);
  return {
    params: { ...given.values, ...flags },
    sources: Object.fromEntries([...labelled(given.values, paramsFile), ...labelled(flags, '--param')]),
    defaults: { ...configured.values, ...config.run?.params },
    env: overlay(overlay(configured.variables, process.env), given.variables),
  };
}

/** `F5XC_NAME` above hides `CATWALK_PARAM_NAME` below, since both set one parameter. */
function overlay(below: Variables, above: Variables): Variables {
  const subject = (variable: string) => variable.replace(VARIABLE_PREFIX, '=');
  const hidden = new Set(Object.keys(above).flatMap((variable) => (above[variable] ? subject(variable) : [])));
  const kept = Object.entries(below).filter(([variable]) => !hidden.has(subject(variable)));
  return { ...above, ...Object.fromEntries(kept) };
}

function readParamsFile(file: string | undefined, declared: string[]): { values: Values; variables: Variables } {
  if (file === undefined) return { values: {}, variables: {} };
  const text = readTextFile(file);
  if (!isEnvFile(file, text)) return { values: readMap(text, file), variables: {} };
  const entries = [...parseEnvFile(text, file)];
  if (entries.length === 0) throw refusal({ file, line: 1, message: 'The file is empty.' });
  const isVariable = ([name]: [string, string]) => VARIABLE_PREFIX.test(name) && !declared.includes(name);
  const params = entries.filter((entry) => !isVariable(entry));
  return {
    values: Object.fromEntries(params.map(([name, value]) => [asDeclared(name, declared), value])),
    variables: Object.fromEntries(entries.filter(isVariable)),
  };
}

function isEnvFile(file: string, text: string): boolean {
  if (/\.(ya?ml|json)$/i.test(file)) return false;
  return /\.env($|\.)/i.test(basename(file)) || /^\s*(#.*\n\s*)*(export\s+)?[\w.-]+\s*=/.test(text);
}

function asDeclared(name: string, declared: string[]): string {
  if (declared.includes(name) || name !== name.toUpperCase()) return name;
  return declared.find((candidate) => candidate.toUpperCase().replaceAll('-', '_') === name) ?? name.toLowerCase();
}

function readMap(text: string, file: string): Values {
  const { data, locate } = parseYaml(text, { file, asTyped: true });
  if (isRecord(data)) return data;
  throw refusal({ ...locate([]), message: 'Expected a map of parameter names to values, such as "name: shop".' });
}

function refusal(problem: Problem): ProblemsError {
  return new ProblemsError('invalid_params_file', [problem]);
}
