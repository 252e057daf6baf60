import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ERROR_CODES } from '../../src/core/error-codes.js';
import { InputError, isSurroundingsCode } from '../../src/core/errors.js';
import { packageFile } from '../../src/core/package-files.js';
import { ToolError } from '../../src/core/public.js';

const HEADINGS = {
  'Bad input': 'input',
  'A step failed': 'step',
  'A run failed or was stopped': 'run',
  'Something that the run needs is missing': 'surroundings',
};

describe('error codes', () => {
  it('are all in docs/errors.md, each under its kind and with its meaning', () => {
    const sections = readFileSync(packageFile('docs/errors.md'), 'utf8').split(/^## /m).slice(1);
    const rows = sections.flatMap((section) => {
      const kind = HEADINGS[section.slice(0, section.indexOf('\n'))];
      return [...section.matchAll(/^\| `(\w+)` \| (.*) \|$/gm)].map(([, code, meaning]) => [code, [kind, meaning]]);
    });
    expect(rows).toEqual(Object.entries(ERROR_CODES));
  });

  it('cover the codes that results carry without an error object', () => {
    const source = packageFile('src');
    const codes = readdirSync(source, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .flatMap((name) => [...readFileSync(join(source, name), 'utf8').matchAll(/\bcode: '([a-z_]+)'/g)])
      .map(([, code]) => code);
    expect(codes).toContain('bailed');
    expect(codes.filter((code) => !(code in ERROR_CODES))).toEqual([]);
  });

  it('tell a fault of the surroundings from any other', () => {
    expect(isSurroundingsCode('login_required')).toBe(true);
    expect(['not_found', 'constructor', 'ENOENT', undefined].filter(isSurroundingsCode)).toEqual([]);
  });

  it("leave a program free to use its own code, in the class that catwalk's errors have", () => {
    expect(new ToolError('quota_reached', 'No seats.')).toMatchObject({ name: 'ToolError', code: 'quota_reached' });
    expect(new InputError('usage', 'No.')).toBeInstanceOf(ToolError);
  });
});
