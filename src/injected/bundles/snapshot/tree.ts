/** A page as plain data. Node uses this file too, so it has no DOM types. */

export type SnapshotNode = string | SnapshotElement;

export interface SnapshotElement {
  tag: string;
  /** Absent for HTML. */
  namespace?: string;
  attributes: Record<string, string>;
  children: SnapshotNode[];
  shadow?: { children: SnapshotNode[]; adopted: number[] };
  /** Of a `<style>`: its place in the document's `sheets`. */
  sheet?: number;
  /** What a field holds now. Its `value` attribute only says what it began with. */
  value?: string;
  /** Of a checkbox or a radio button, and of an option that is selected. */
  checked?: boolean;
  indeterminate?: boolean;
  scroll?: { left: number; top: number };
  /** It is in the top layer. `style` puts it in the same place where no script can open it. */
  layer?: { kind: 'modal' | 'popover'; style: string };
  /** Of a frame's element, until Node has put that frame's document in `frame`. */
  frameId?: string;
  frame?: SnapshotDocument;
}

export interface SnapshotDocument {
  root: SnapshotElement;
  /** Each style sheet once, however many shadow roots use it. */
  sheets: string[];
  adopted: number[];
  isQuirks: boolean;
}

/** One frame's document. */
export interface CapturedFrame {
  document: SnapshotDocument;
  viewport: { width: number; height: number };
  /** What its password fields, token fields and secret targets held, for masking wherever else it appears. */
  secrets: string[];
}

/** Lists the pseudo-classes that an element matched, and that a copy of it would not. */
export const STATE_ATTRIBUTE = 'data-catwalk-state';
export const STATES = ['hover', 'focus', 'focus-within', 'focus-visible', 'target', 'modal', 'popover-open'];

/** These run code or ask the network. An empty `<template>` stands in for each, so that positions stay the same. */
export const LEFT_OUT = new Set(['script', 'noscript', 'meta', 'link', 'base', 'source']);

export function elementsOf(nodes: SnapshotNode[]): SnapshotElement[] {
  const elements: SnapshotElement[] = [];
  const visit = (node: SnapshotNode): void => {
    if (typeof node === 'string') return;
    elements.push(node);
    node.shadow?.children.forEach(visit);
    node.children.forEach(visit);
  };
  nodes.forEach(visit);
  return elements;
}
