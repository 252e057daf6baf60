import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { ToolError } from '../../../core/errors.js';
import type { NodeContext, NodeDefinition } from '../../engine/node.js';
import { Clone, cloneInto } from './clone.js';
import { analysisPrompt, codePrompt, testsPrompt } from './prompts.js';
import { FILE_NAMES, type Findings, reportDocument, testCasesDocument } from './report.js';
import { AnalysisAnswer, CodeAnswer, OUTPUTS, outputOf, readInput, TestsAnswer } from './shapes.js';
import { jiraOf, readTicket } from './ticket.js';

/** Agents work long on a real repository. Each attempt starts from restored files, so a second one is safe. */
const AGENT_NODE = { timeout: 20 * 60_000, retries: 1 };

export const setupNode: NodeDefinition = {
  outputSchema: OUTPUTS.setup,
  async prepare(run) {
    // There is no input when the graph is only being validated.
    if (!run.state.has('input')) return;
    readInput(run.state);
    jiraOf(run);
  },
  execute: ({ state, folder, cwd, signal }) => cloneInto(folder(), readInput(state), { cwd, signal }),
};

export const analyzeTicketNode: NodeDefinition = {
  ...AGENT_NODE,
  access: 'read',
  outputSchema: OUTPUTS.analyze_ticket,
  async execute(node) {
    const ticket = await readTicket(node, readInput(node.state).ticket);
    if (ticket.commentsLeftOut > 0) node.warn(`The ticket's last ${ticket.commentsLeftOut} comments were not read.`);
    const analysis = await ask(node, await cloneAt(node), analysisPrompt(ticket), AnalysisAnswer);
    return { ...analysis, ticket };
  },
};

export const generateCodeNode: NodeDefinition = {
  ...AGENT_NODE,
  access: 'write',
  outputSchema: OUTPUTS.generate_code,
  async execute(node) {
    const prompt = codePrompt(outputOf(node.state, 'analyze_ticket'));
    const clone = await cloneAt(node);
    const answer = await ask(node, clone, prompt, CodeAnswer);
    return { ...answer, ...(await changesIn(clone)) };
  },
};

export const generateTestCasesNode: NodeDefinition = {
  ...AGENT_NODE,
  access: 'write',
  outputSchema: OUTPUTS.generate_test_cases,
  async execute(node) {
    const code = outputOf(node.state, 'generate_code');
    const prompt = testsPrompt(outputOf(node.state, 'analyze_ticket').ticket, code);
    const clone = await cloneAt(node, code.tree);
    const answer = await ask(node, clone, prompt, TestsAnswer);
    return { ...answer, ...(await changesIn(clone)) };
  },
};

export const finalizeNode: NodeDefinition = {
  outputSchema: OUTPUTS.finalize,
  async execute({ state, folder, signal, secrets, warn }) {
    const findings: Findings = {
      repo: readInput(state).repo,
      setup: outputOf(state, 'setup'),
      analyze_ticket: outputOf(state, 'analyze_ticket'),
      generate_code: outputOf(state, 'generate_code'),
      generate_test_cases: outputOf(state, 'generate_test_cases'),
    };
    const patch = join(folder(), FILE_NAMES.patch);
    await new Clone(findings.setup, signal).writePatch(findings.generate_test_cases.tree, patch);
    // A secret cannot be masked in the patch, because the patch would then no longer apply.
    const patchText = await readFile(patch, 'utf8');
    if (secrets.mask(patchText) !== patchText)
      warn(`${patch} holds one of the run's secrets. Do not share it as it is.`);

    const [testCases, report] = [join(folder(), FILE_NAMES.testCases), join(folder(), FILE_NAMES.report)];
    const shown = secrets.maskDeep(findings);
    await writeFile(testCases, testCasesDocument(shown));
    await writeFile(report, reportDocument(shown));
    state.set('artifacts', { ...state.get<object>('artifacts'), patch, testCases, report });
    return { patch, testCases, report };
  },
};

function ask<Answer>(node: NodeContext, clone: Clone, prompt: string, schema: z.ZodType<Answer>): Promise<Answer> {
  return node.invokeAgent(prompt, { schema, workspace: clone.place.workspace });
}

/** The clone, holding that tree, or else the commit that was cloned. */
async function cloneAt({ state, signal }: NodeContext, tree?: string): Promise<Clone> {
  const clone = new Clone(outputOf(state, 'setup'), signal);
  await clone.restore(tree ?? clone.place.commit);
  return clone;
}

/** What the workspace shows, whatever the agent said that it did. */
async function changesIn(clone: Clone) {
  const tree = await clone.snapshot();
  const files = await clone.changes(tree);
  if (files.length === 0)
    throw new ToolError('no_changes', 'the agent left no change in the clone, so there is no patch');
  return { tree, files };
}
