/** The page as it is shown: open shadow roots stand in for their hosts' children, and slots for what they show. */

export function parentOf(node: Node): Element | null {
  const parent = (node as Element).assignedSlot ?? node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : null;
}

export function childNodesOf(element: Element): Iterable<Node> {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : element.childNodes;
}

export function childrenOf(element: Element): Element[] {
  if (!element.shadowRoot && !(element instanceof HTMLSlotElement)) return [...element.children];
  return [...childNodesOf(element)].filter((node) => node instanceof Element);
}

/** The element itself, then its ancestors. */
export function ancestryOf(element: Element): Element[] {
  const line: Element[] = [];
  for (let node: Element | null = element; node; node = parentOf(node)) line.push(node);
  return line;
}

export function closest(element: Element, css: string): Element | undefined {
  for (let node: Element | null = element; node; node = parentOf(node)) if (node.matches(css)) return node;
  return undefined;
}

/** True for the container itself too. */
export function isWithin(element: Element, container: Element): boolean {
  for (let node: Element | null = element; node; node = parentOf(node)) if (node === container) return true;
  return false;
}

/** Negative where `a` is shown before `b`, or holds it. */
export function compareOrder(a: Element, b: Element): number {
  const [lineA, lineB] = [ancestryOf(a).reverse(), ancestryOf(b).reverse()];
  const fork = lineA.findIndex((node, depth) => node !== lineB[depth]);
  const [branchA, branchB] = [lineA[fork], lineB[fork]];
  if (!branchA || !branchB) return lineA.length - lineB.length;
  return branchA.compareDocumentPosition(branchB) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** Those that hold none of the others. */
export function innermost<T>(items: T[], elementOf: (item: T) => Element): T[] {
  if (items.length < 2) return items;
  const holders = new Set(items.flatMap((item) => ancestryOf(elementOf(item)).slice(1)));
  return items.filter((item) => !holders.has(elementOf(item)));
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/** The elements that an attribute such as `aria-labelledby` names. */
export function referencedBy(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  return (element.getAttribute(attribute) ?? '').split(/\s+/).flatMap((id) => (id && root.getElementById(id)) || []);
}
