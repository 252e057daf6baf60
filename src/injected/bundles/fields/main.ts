// The entry of the bundle that reads a form or a detail view by label.

import { compareOrder, isWithin } from '../../dom/tree.js';
import type { Query } from '../../protocol.js';
import { engine } from '../engine.js';
import type { FieldsApi, ShownField } from '../protocol.js';
import { findCaptions, heads, valueAfter } from './captions.js';
import { type Control, findControls } from './controls.js';
import { Sections } from './sections.js';

type Found = Control & { sections: string[] };

/** The last reading. A handle is its token, a field's place in it and, for a radio button, the place in its group. */
let reading: { token: string; fields: Found[] } | undefined;

/** A dialog that the profile dismisses, such as a survey, is not what the workflow opened. */
function topOfPage(): Element {
  const closers = engine.findShown(engine.settings.profile.dismiss);
  const dialog = new engine.Layers().all.find(
    ({ element, isDialog }) => isDialog && !closers.some((closer) => isWithin(closer, element)),
  );
  return dialog?.element ?? document.body ?? document.documentElement;
}

function fieldsIn(root: Element): Found[] {
  const captions = findCaptions(root);
  const controls = findControls(root, captions);
  const used = controls.flatMap((control) => control.captions);
  const pairs = captions.flatMap((caption): Control[] => {
    const { element, label } = caption;
    const isTaken =
      used.some((other) => isWithin(other, element) || isWithin(element, other)) ||
      controls.some((control) => heads(caption, control.element) || isWithin(element, control.element));
    if (isTaken || element.matches('legend') || !caption.after.some(isContent)) return [];
    return [
      { element, captions: [element], label, kind: 'shown', value: valueAfter(caption), items: [], isSecret: false },
    ];
  });
  const fields = [...controls.filter(({ label }) => label !== ''), ...pairs];
  const sections = new Sections(root, new Set(fields.flatMap((field) => field.captions)));
  return fields
    .sort((a, b) => compareOrder(a.element, b.element))
    .map((field) => ({ ...field, sections: sections.above(field.element).filter((title) => title !== field.label) }));
}

function isContent(node: Node): boolean {
  return node instanceof Element ? node.checkVisibility() : node instanceof Text && node.data.trim() !== '';
}

function rootOf(query: Query | undefined): Element | undefined {
  if (!query) return topOfPage();
  return engine.findCandidates(query, { mode: 'observe' }, new engine.Layers()).best[0]?.element;
}

/** A field that the page has drawn anew since the reading is looked for again. */
engine.fieldFinder.find = (handle) => {
  const [token, place, option] = handle.split(' ');
  const known = token === reading?.token ? reading?.fields[Number(place)] : undefined;
  if (!known) return [];
  const elementOf = (field: Found): Element[] =>
    option === undefined
      ? [field.element]
      : (field.radios ?? []).slice(+option, +option + 1).map((each) => each.element);
  if (elementOf(known).every(({ isConnected }) => isConnected)) return elementOf(known);
  const nameOf = ({ kind, label, sections }: Found): string => JSON.stringify([kind, label, sections]);
  return fieldsIn(topOfPage())
    .filter((field) => nameOf(field) === nameOf(known))
    .flatMap(elementOf);
};

const api: FieldsApi = {
  readFields(token, query) {
    engine.refresh(true);
    const root = rootOf(query);
    if (!root) return { fields: [], frameIds: [] };
    reading = { token, fields: fieldsIn(root) };
    const fields = reading.fields.map(
      ({ label, sections, kind, value, items, isSecret, isMultiple, radios }, place): ShownField => {
        const handle = `${token} ${place}`;
        const options = radios?.map((radio, at) => ({ label: radio.label, handle: `${handle} ${at}` }));
        return { handle, label, sections, kind, value, items, isSecret, isMultiple, options };
      },
    );
    const frames = [...engine.owners].filter(([, owner]) => isWithin(owner, root) && engine.isRendered(owner));
    return { fields, frameIds: frames.map(([frameId]) => frameId) };
  },
};

Object.assign(engine.extras, api);
