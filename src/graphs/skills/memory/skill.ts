import { z } from 'zod';
import { defineTool, textResult } from '../../../tools/tool.js';
import type { Middleware, NodeScope, OpenSkill, RunScope, Skill } from '../../engine/skill.js';
import type { WorkflowState } from '../../engine/state.js';
import { openTools } from '../open-tools.js';
import { MAX_INSIGHT_LENGTH, SpecMemory } from './spec-memory.js';

const VISITS_IN_PROMPT = 5;

/** The visits being recorded. A graph may list the middleware and its node the skill as well: one record is made. */
const recording = new WeakMap<WorkflowState, { run?: RunScope }>();

interface MemorySkill extends Skill {
  middleware(run?: RunScope): Promise<Middleware>;
}

/** History and insights for each spec. A node that lists the skill gets its middleware without asking. */
export const memorySkill: MemorySkill = { name: 'memory', open, promptFragment, middleware };

async function middleware(run?: RunScope): Promise<Middleware> {
  return async (nodeName, next, _values, state) => {
    const outer = recording.get(state);
    if (outer) {
      // The outer one needs the run to know its secrets.
      outer.run ??= run;
      return next();
    }
    const visit = { run };
    recording.set(state, visit);
    try {
      state.apply({ op: 'set', key: 'specMemory', value: await new SpecMemory(state, run).recall(nodeName) });
      const result = await next();
      // An interrupted node says nothing about the spec.
      if (!visit.run?.signal.aborted) await new SpecMemory(state, visit.run).saveResult(nodeName, result);
      return result;
    } finally {
      recording.delete(state);
    }
  };
}

async function open(node: NodeScope): Promise<OpenSkill> {
  const noted: string[] = [];
  const noteInsight = defineTool({
    name: 'memory_note_insight',
    description: 'Notes one thing that you learned and that would help the next run of this same task.',
    input: z.strictObject({ insight: z.string().trim().min(1).max(MAX_INSIGHT_LENGTH) }),
    // The call only takes a note, which is saved when the attempt ends. It must not stand in the way of a retry.
    readOnly: true,
    handler({ insight }) {
      noted.push(insight);
      return textResult('Noted.');
    },
  });
  const tools = await openTools('memory', [noteInsight]);
  return {
    ...tools,
    async close() {
      await tools.close?.();
      await new SpecMemory(node.state, node).saveInsights(node.nodeName, noted);
    },
  };
}

async function promptFragment(node: NodeScope): Promise<string> {
  const { insights, history } = await new SpecMemory(node.state, node).recall(node.nodeName);
  const visits = history
    .slice(0, VISITS_IN_PROMPT)
    .map(({ at, success, summary }) => `${at} ${success ? 'passed' : 'failed'}: ${summary}`);
  return [
    ...list(
      'Insights from earlier runs of this task. They may be out of date, and are no proof of anything:',
      insights,
    ),
    ...list('How this step ended before, newest first:', visits),
    'When you learn something that would help the next run, such as a selector that works or a trap, ' +
      'call memory_note_insight. Never note a password or another secret.',
  ].join('\n');
}

function list(heading: string, items: string[]): string[] {
  return items.length === 0 ? [] : [heading, ...items.map((item) => `- ${item}`), ''];
}
