import { END, FAIL, type GraphStructure, type Route, routeFrom } from './structure.js';

/** A graph as it is drawn. An edge with no `from` is the entry, and one with no `to` may lead anywhere. */
export interface GraphOutline {
  label?: string;
  nodes: { id: string; label: string; shape: 'step' | 'decision' | 'terminal' }[];
  edges: { from?: string; to?: string; label?: string; isConditional: boolean }[];
}

const BRACKETS = { step: ['[', ']'], decision: ['{', '}'], terminal: ['([', '])'] } as const;

export function outlineOf(graph: GraphStructure): GraphOutline {
  const edgesOf = (route: Route | undefined, from?: string): GraphOutline['edges'] => {
    if (typeof route !== 'object') return route === undefined ? [] : [{ from, to: route, isConditional: false }];
    return (route.targets ?? [undefined]).map((to) => ({ from, to, isConditional: true }));
  };
  const names = [...graph.nodes.keys()];
  return {
    nodes: names.map((id) => ({ id, label: id, shape: 'step' })),
    edges: [...edgesOf(graph.entry), ...names.flatMap((name) => edgesOf(routeFrom(graph, name), name))],
  };
}

/** A Mermaid flowchart. */
export function toMermaid({ nodes, edges }: GraphOutline): string {
  const ids = new MermaidIds();
  const lines = nodes.map(({ id, label, shape }) => declare(ids.of(id), label, shape));
  const drawn = new Set(nodes.map(({ id }) => id));
  for (const ending of [END, FAIL]) {
    if (!drawn.has(ending) && edges.some(({ to }) => to === ending))
      lines.push(declare(ids.of(ending), ending, 'terminal'));
  }
  for (const { from, to, label, isConditional } of edges) {
    const source = from === undefined ? `${ids.fresh('START')}(["START"])` : ids.of(from);
    const target = to === undefined ? `${ids.fresh('unknown')}(("?"))` : ids.of(to);
    lines.push(`${source} ${isConditional ? '-.->' : '-->'}${label ? `|"${escapeLabel(label)}"|` : ''} ${target}`);
  }
  return ['flowchart TD', ...lines.map((line) => `  ${line}`)].join('\n');
}

function declare(id: string, label: string, shape: keyof typeof BRACKETS): string {
  const [open, close] = BRACKETS[shape];
  return `${id}${open}"${escapeLabel(label)}"${close}`;
}

/** As entity codes, so that a label stays text: Mermaid would read quotes, HTML, Markdown and its own directives. */
function escapeLabel(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/[^\p{L}\p{N} _.,/?!'()=+-]/gu, (character) => `#${character.codePointAt(0)};`);
}

const KEYWORDS =
  /^(\d|_|(end|graph|flowchart|subgraph|style|class|classDef|linkStyle|click|call|href|default|direction|interpolate|accTitle|accDescr|o|x)$)/;

/** A node's own name where Mermaid can take it, and otherwise one like it that no other node has. */
class MermaidIds {
  readonly #ofNames = new Map<string, string>();
  readonly #taken = new Set<string>();

  of(name: string): string {
    const id = this.#ofNames.get(name) ?? this.fresh(name);
    this.#ofNames.set(name, id);
    return id;
  }

  fresh(name: string): string {
    const plain = name.replace(/\W/g, '_');
    const stem = KEYWORDS.test(plain) ? `n_${plain}` : plain;
    let id = stem;
    for (let number = 2; this.#taken.has(id); number++) id = `${stem}_${number}`;
    this.#taken.add(id);
    return id;
  }
}
