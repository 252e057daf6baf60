import { z } from 'zod';

export const Preflight = z.object({
  title: z.string().min(1).describe('A short title for the test'),
  assertions: z.array(
    z.object({
      description: z.string().min(1).describe('What must hold, in one sentence'),
      expected: z.string().describe('The text or value that shows it'),
    }),
  ),
});

export const Execution = z.object({
  success: z.boolean().describe('True only if every step was done and every assertion held'),
  steps: z.array(z.string()).describe('What was done, in order, and what went wrong'),
  actions: z.array(z.object({ type: z.string(), description: z.string() })),
  browserClosed: z.boolean().describe('False: the run closes the browser itself'),
  insights: z.array(z.string()).optional().describe('What would help the next run of this test'),
});

export const Generated = z.object({ scriptPath: z.string(), workflowPath: z.string() });

export type Assertion = z.output<typeof Preflight>['assertions'][number];
