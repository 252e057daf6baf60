import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Annotation, END, MemorySaver, START, StateGraph } from '@langchain/langgraph';
import { WorkflowGraph } from '../src/graphs/api/workflow-graph.js';
import { median, ROUNDS } from './measure.js';

/** Builds a graph, and gives the function that runs it once and returns its count. Only that function is timed. */
type Contender = (size: number, isSaved: boolean) => () => Promise<number>;

const SIZE = Number(process.env.BENCH_GRAPH_SIZE ?? 1000);
/** LangGraph takes seconds for each run. */
const PEER_ROUNDS = Math.min(ROUNDS, 3);
/** 1 MB as JSON. */
const ROWS = Array.from({ length: 10_000 }, (_, id) => ({ id, name: `object-${id}`.padEnd(79, '.') }));

const Counted = Annotation.Root({ count: Annotation<number>, rows: Annotation<typeof ROWS> });
const nameOf = (index: number) => `node${index}`;

let cwd = '';

const ourChain: Contender = (size, save) => {
  const graph = new WorkflowGraph().setEntryPoint(nameOf(0));
  for (let index = 0; index < size; index++) {
    graph.addNode(nameOf(index), {
      execute: ({ state }) => ({ count: (state.get(nameOf(index - 1))?.count ?? 0) + 1 }),
    });
    graph.addEdge(nameOf(index), index + 1 < size ? nameOf(index + 1) : 'END');
  }
  return async () => (await graph.run(null, { cwd }, { save })).state[nameOf(size - 1)].count;
};

const ourLoop: Contender = (size, save) => {
  const graph = new WorkflowGraph({ maxVisits: size })
    .addNode('turn', { execute: ({ state }) => ({ count: (state.get('turn')?.count ?? 0) + 1 }) })
    .addConditionalEdges('turn', (state) => (state.turn.count < size ? 'turn' : 'END'))
    .setEntryPoint('turn');
  return async () => (await graph.run(null, { cwd, rows: ROWS }, { save })).state.turn.count;
};

const newPeerGraph = () =>
  new StateGraph<typeof Counted.spec, typeof Counted.State, typeof Counted.Update, string>(Counted.spec);
const addOne = ({ count }: typeof Counted.State) => ({ count: count + 1 });

function peerRun(graph: ReturnType<typeof newPeerGraph>, size: number, isSaved: boolean, input: object) {
  const compiled = graph.compile({ checkpointer: isSaved ? new MemorySaver() : undefined });
  const options = { recursionLimit: size + 10, configurable: { thread_id: 'bench' } };
  return async () => (await compiled.invoke({ count: 0, ...input }, options)).count;
}

const peerChain: Contender = (size, isSaved) => {
  const graph = newPeerGraph();
  for (let index = 0; index < size; index++) graph.addNode(nameOf(index), addOne);
  for (let index = 0; index <= size; index++)
    graph.addEdge(index === 0 ? START : nameOf(index - 1), index < size ? nameOf(index) : END);
  return peerRun(graph, size, isSaved, {});
};

const peerLoop: Contender = (size, isSaved) => {
  const graph = newPeerGraph().addNode('turn', addOne).addEdge(START, 'turn');
  graph.addConditionalEdges('turn', ({ count }) => (count < size ? 'turn' : END));
  return peerRun(graph, size, isSaved, { rows: ROWS });
};

/** The median, in milliseconds, after a small run to warm up. */
async function time(contender: Contender, size: number, isSaved: boolean, rounds: number): Promise<number> {
  await contender(Math.min(size, 100), isSaved)();
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const runOnce = contender(size, isSaved);
    const startedAt = performance.now();
    const count = await runOnce();
    times.push(performance.now() - startedAt);
    if (count !== size) throw new Error(`The graph counted to ${count}, not to ${size}.`);
  }
  return median(times);
}

function printRatio(title: string, ms: number, baseMs: number, target: number): void {
  const ratio = ms / baseMs;
  const figures = [`${ms.toFixed(1)} ms`, `${baseMs.toFixed(1)} ms`, ratio.toFixed(3)].map((text) => text.padStart(12));
  console.log(`${title.padEnd(44)}${figures.join('')}  at most ${target}: ${ratio <= target ? 'met' : 'MISSED'}`);
}

function printHeading(title: string, ...columns: string[]): void {
  console.log(`\n${title.padEnd(44)}${columns.map((text) => text.padStart(12)).join('')}`);
}

export async function run(): Promise<void> {
  cwd = mkdtempSync(join(tmpdir(), 'cw-bench-'));
  const savings = [false, true].map((isSaved) => ({ isSaved, label: isSaved ? 'saved' : 'saving off' }));
  try {
    printHeading('Ten times the nodes', `${10 * SIZE}`, `${SIZE}`, 'ratio');
    for (const { isSaved, label } of savings) {
      const large = await time(ourChain, 10 * SIZE, isSaved, ROUNDS);
      printRatio(`chain, ${label}`, large, await time(ourChain, SIZE, isSaved, ROUNDS), 12);
    }
    printHeading('Saved: our journal, its MemorySaver', 'catwalk', 'LangGraph', 'ratio');
    const shapes = [
      { title: `chain of ${SIZE} nodes`, ours: ourChain, peer: peerChain },
      { title: `loop of ${SIZE} turns over 1 MB`, ours: ourLoop, peer: peerLoop },
    ];
    for (const { title, ours, peer } of shapes) {
      for (const { isSaved, label } of savings) {
        const ourMs = await time(ours, SIZE, isSaved, ROUNDS);
        printRatio(`${title}, ${label}`, ourMs, await time(peer, SIZE, isSaved, PEER_ROUNDS), isSaved ? 1 : 0.2);
      }
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
