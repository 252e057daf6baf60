import { engine } from '../engine.js';
import type { MaskApi } from '../protocol.js';
import { SecretPlaces } from './secret-places.js';

/** The entry of the bundle that keeps secrets out of pictures. */

const GREY = '#808080';
/**
 * Applied as a finished animation: that is no mutation, moves nothing, and follows the element through any scroll.
 * The filter makes one grey of all that it paints, also of selected text and of colours that the page insists on.
 */
const MASKED: Keyframe = {
  backgroundColor: GREY,
  boxShadow: `inset 0 0 0 100vmax ${GREY}`,
  color: 'transparent',
  fill: 'transparent',
  caretColor: 'transparent',
  textShadow: 'none',
  filter: 'contrast(0) brightness(1.25)',
};
const OBSERVED = { subtree: true, childList: true, characterData: true };

const masks = new Map<Element, Animation>();
let places: SecretPlaces | undefined;
/** For each tree, where its text shows a secret. It is worked out again when the tree changes. */
let inText = new Map<Node, Element[]>();
let frame = 0;

const observer = new MutationObserver((records) => {
  forget(records);
  update();
});

function forget(records: MutationRecord[]): void {
  for (const { target } of records) inText.delete(target.getRootNode());
}

function mask(element: Element): Animation {
  const animation = element.animate([MASKED, MASKED], { fill: 'forwards' });
  animation.persist();
  return animation;
}

function findInText(within: SecretPlaces): Element[] {
  const known = inText;
  inText = new Map();
  for (const tree of [document, ...engine.shadowRoots]) {
    if (!known.has(tree)) observer.observe(tree, OBSERVED);
    const top = tree instanceof Document ? (tree.body ?? tree.documentElement) : tree;
    inText.set(tree, known.get(tree) ?? (top ? within.inText(top) : []));
  }
  return [...inText.values()].flat();
}

/** Runs after each change and before each paint. */
function update(): void {
  cancelAnimationFrame(frame);
  if (!places) return;
  frame = requestAnimationFrame(update);
  forget(observer.takeRecords());
  engine.refresh(true);
  const secret = new Set([...places.inFields(), ...places.inTargets(), ...findInText(places)]);
  for (const element of secret) if (masks.get(element)?.playState !== 'finished') masks.set(element, mask(element));
  unmaskAllBut(secret);
}

function unmaskAllBut(kept: Set<Element>): void {
  for (const [element, animation] of masks) {
    if (kept.has(element)) continue;
    animation.cancel();
    masks.delete(element);
  }
}

const api: MaskApi = {
  keepMasked(order) {
    places = new SecretPlaces(order);
    inText.clear();
    update();
  },
  async confirmMasks(order) {
    engine.rescanShadowRoots();
    api.keepMasked(order);
    // A picture takes a child frame as it was last painted.
    if (window === top || masks.size === 0) return;
    await engine.nextFrame();
    await engine.nextFrame();
  },
  unmask() {
    places = undefined;
    observer.disconnect();
    unmaskAllBut(new Set());
  },
};

Object.assign(engine.extras, api);
