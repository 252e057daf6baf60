import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { originsIn } from '../../src/graphs/skills/spec-origins.js';
import { catalogNode, SKILLS, z } from '../../src/index.js';
import { chain } from '../graph/graphs.js';
import { ROOT, tempFolder } from '../support/cli.js';
import { appliedWrites, startConsole } from '../support/console.js';
import { startScriptedModel } from '../support/scripted-model.js';
import { startSmallSite } from '../support/small-site.js';

const catalog = join(ROOT, 'catalog');
const step = (fields) => ({ server: 'browser', tool: 'browser_step', input: { step: fields } });
const browsing = (more = {}) => ({
  prompt: 'Do it.',
  agent: 'cursor',
  skills: [SKILLS.BROWSER],
  outputSchema: z.object({ results: z.array(z.string()) }),
  ...more,
});
const echo = ({ results }) => ({ answer: { results: results.map((result) => JSON.stringify(result)) } });

describe('the browser skill', () => {
  it("works on the page that a catalog node left, and on that node's console", async () => {
    const site = await startConsole();
    const model = await startScriptedModel([
      step({ action: 'assert', selector: "row:has-text('first')" }),
      {
        server: 'browser',
        tool: 'run_workflow',
        input: { workflow: 'health-check/delete', params: { name: 'first' } },
      },
      echo,
    ]);
    model.useInThisProcess();
    const create = catalogNode({ workflow: 'health-check/create', params: { name: 'first' }, baseUrl: site.url });
    const result = await chain({ create, agent: browsing() }).run(null, {
      cwd: tempFolder(),
      config: { run: { catalog } },
    });

    expect(result.error).toBeUndefined();
    expect(result.state.agent.results[0]).toContain('pass: assert');
    expect(appliedWrites(site)).toEqual(['POST health-check first', 'DELETE health-check first']);
    expect(result.state.browserSteps.map((recorded) => recorded.step.action)).toEqual(['assert', 'run-workflow']);
  });

  it('keeps the agent to the origins of the spec, and later nodes free of that limit', async () => {
    const [named, other] = await Promise.all([startSmallSite(), startSmallSite()]);
    const open = (url) => ({ id: 'open', action: 'navigate', url });
    const model = await startScriptedModel([step(open(named.url)), step(open(other.url)), echo]);
    model.useInThisProcess();
    const workflow = {
      schema: 'urn:xcsh:console:workflow:v1',
      id: 'o',
      label: 'Open',
      resource: 'page',
      operation: 'read',
    };
    const later = catalogNode({ workflow: { ...workflow, steps: [open(`${other.url}/?later`)] } });
    const result = await chain({ agent: browsing(), later }).run(null, {
      cwd: tempFolder(),
      testSpec: `Go to ${named.url}.`,
    });

    expect(result.error).toBeUndefined();
    expect(result.state.agent.results).toEqual([
      expect.stringContaining('pass'),
      expect.stringContaining('origin_not_allowed'),
    ]);
    expect(other.requests.map(({ url }) => url).filter((url) => url !== '/favicon.ico')).toEqual(['/?later']);
  });

  it('is not retried once it has written', async () => {
    const site = await startConsole();
    const input = { workflow: 'health-check/create', params: { name: 'once' } };
    const model = await startScriptedModel([
      { server: 'browser', tool: 'run_workflow', input },
      { answer: { results: [] } },
    ]);
    model.useInThisProcess();
    const agent = {
      ...browsing({ retries: 2, prompt: undefined }),
      async execute({ invokeAgent }) {
        await invokeAgent('Do it.');
        throw new Error('it broke afterwards');
      },
    };
    const result = await chain({ agent }).run(null, {
      cwd: tempFolder(),
      config: { run: { catalog, baseUrl: site.url } },
    });

    expect(result.error?.message).toContain('it broke afterwards');
    expect(site.writes).toHaveLength(1);
  });
});

it.each([
  ['Go to example.com and verify the title', ['https://example.com', 'http://example.com']],
  [
    'Open (http://localhost:3000/a?b=1), then https://Shop.example.org.',
    ['http://localhost:3000', 'https://shop.example.org'],
  ],
  ['127.0.0.1:8080/app must load', ['https://127.0.0.1:8080', 'http://127.0.0.1:8080']],
  ['Type shop.example.com as the domain, mail me at a@example.com and attach notes.md', []],
])('finds the origins in "%s"', (spec, origins) => {
  expect(originsIn(spec)).toEqual(origins);
});
