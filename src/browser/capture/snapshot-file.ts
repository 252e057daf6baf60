// A snapshot is an HTML file that shows the page with no script. A comment at its end holds the same page as data, from
// which `inspect` builds it exactly: HTML cannot say what is scrolled or modal, nor hold every tree that a script makes.

import {
  LEFT_OUT,
  type SnapshotDocument,
  type SnapshotElement,
  type SnapshotNode,
} from '../../injected/bundles/snapshot/tree.js';

export interface Snapshot {
  version: 1;
  url: string;
  viewport: { width: number; height: number };
  document: SnapshotDocument;
}

export const SNAPSHOT_SUFFIX = '.snapshot.html';

/** Frames inherit it. */
export const POLICY = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; form-action 'none'"><meta http-equiv="x-dns-prefetch-control" content="off">`;

const DATA_START = '\n<!--catwalk-snapshot ';
const VOID = new Set(['area', 'br', 'col', 'embed', 'frame', 'hr', 'img', 'input', 'param', 'track', 'wbr']);
const NAME = /^[^\s"'<>/=]+$/;

export function formatSnapshot(snapshot: Snapshot): string {
  const data = JSON.stringify(snapshot).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e');
  return `${formatDocument(snapshot.document)}${DATA_START}${data}-->\n`;
}

/** The page to show, and the data, which is not checked yet. Nothing if the text is no snapshot or is cut short. */
export function splitSnapshot(text: string): { html: string; data: string } | undefined {
  const start = text.lastIndexOf(DATA_START);
  const end = text.lastIndexOf('-->');
  if (start < 0 || end < start) return undefined;
  return { html: text.slice(0, start), data: text.slice(start + DATA_START.length, end) };
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
}

function formatDocument({ root, sheets, adopted, isQuirks }: SnapshotDocument): string {
  const cssOf = (index: number): string => (sheets[index] ?? '').replaceAll('<', '\\3c ');
  const styles = (indexes: number[]): string => indexes.map((index) => `<style>${cssOf(index)}</style>`).join('');
  const contentOf = ({ tag, sheet, value, shadow, children }: SnapshotElement): string => {
    if (sheet !== undefined) return cssOf(sheet);
    // The parser drops a line break that comes first.
    if (tag === 'textarea') return `\n${escaped(value ?? '')}`;
    const inShadow = shadow && shadow.children.map(format).join('') + styles(shadow.adopted);
    return (shadow ? `<template shadowrootmode="open">${inShadow}</template>` : '') + children.map(format).join('');
  };
  const format = (node: SnapshotNode): string => {
    if (typeof node === 'string') return escaped(node);
    const tag = NAME.test(node.tag) && !LEFT_OUT.has(node.tag.toLowerCase()) ? node.tag : 'span';
    const attributes = Object.entries(shownAttributes(node)).map(([name, value]) =>
      value !== undefined && NAME.test(name) ? ` ${name}="${escaped(value)}"` : '',
    );
    return `<${tag}${attributes.join('')}>${VOID.has(tag) ? '' : `${contentOf(node)}</${tag}>`}`;
  };
  // The policy comes before anything of the page's. The parser then merges the page's `<html>` into the one it implied.
  return `${isQuirks ? '' : '<!doctype html>'}${POLICY}${format(root)}${styles(adopted)}`;
}

/** Its attributes, with its state written into them. */
function shownAttributes(element: SnapshotElement): Record<string, string | undefined> {
  const { tag, attributes, value, checked, layer, frame } = element;
  return {
    ...attributes,
    ...(tag === 'input' && value !== undefined && { value }),
    ...(checked !== undefined && { [tag === 'option' ? 'selected' : 'checked']: checked ? '' : undefined }),
    ...(layer && { style: `${attributes.style ?? ''};${layer.style}` }),
    ...(tag === 'iframe' && { srcdoc: frame ? formatDocument(frame) : '' }),
    ...(tag === 'frame' && { src: undefined }),
  };
}
