import type { Outputs } from './shapes.js';

export const FILE_NAMES = { patch: 'changes.patch', testCases: 'test-cases.md', report: 'report.md' };

export type Findings = Omit<Outputs, 'finalize'> & { repo: string };

export function testCasesDocument({ analyze_ticket: { ticket }, generate_test_cases: tests }: Findings): string {
  const cases = tests.testCases.flatMap(({ name, steps, expected }) => [
    `## ${text(name)}`,
    numbered(steps),
    `Expected: ${text(expected)}`,
  ]);
  return document([`# Test cases for ${text(ticket.key)}`, ...cases]);
}

export function reportDocument(findings: Findings): string {
  const { repo, setup, analyze_ticket: analysis, generate_code: code, generate_test_cases: tests } = findings;
  return document([
    `# ${text(analysis.ticket.key)}: ${text(analysis.ticket.summary)}`,
    `The patch applies to commit ${setup.commit} of ${text(repo)}, with \`git apply ${FILE_NAMES.patch}\`. ` +
      'A model wrote it, the analysis and the test cases. catwalk has run none of the tests.',
    '## Analysis',
    text(analysis.summary),
    numbered(analysis.plan),
    '## Risks',
    bulleted(analysis.risks) || 'None were named.',
    '## Changes',
    text(code.summary),
    bulleted(tests.files.map(({ path, change }) => `${path} (${change})`)),
    '## Test cases',
    bulleted(tests.testCases.map(({ name }) => name)),
    `Their steps are in [${FILE_NAMES.testCases}](${FILE_NAMES.testCases}).`,
  ]);
}

const document = (blocks: string[]) => `${blocks.filter(Boolean).join('\n\n')}\n`;
const numbered = (items: string[]) => items.map((item, index) => `${index + 1}. ${text(item)}`).join('\n');
const bulleted = (items: string[]) => items.map((item) => `- ${text(item)}`).join('\n');

/** One line of Markdown that shows the text as it is. An underscore inside a word is no markup, and stays bare. */
function text(value: string): string {
  return value
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*[\]<>~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#+-]|#$/gu, '\\$&')
    .replace(/^(\d+)([.)] )/, '$1\\$2');
}
