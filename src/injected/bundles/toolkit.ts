import { highlights } from '../act/highlights.js';
import { nextFrame, unnoticed } from '../activity/activity.js';
import { refresh } from '../activity/retry.js';
import { Layers } from '../dom/layers.js';
import { labelsByField, namesOf } from '../dom/names.js';
import { shownText } from '../dom/page-text.js';
import { CONTROLS, FIELDS, HEADINGS, isEditable, roleOf } from '../dom/roles.js';
import { queryAll, rescanShadowRoots, roots } from '../dom/shadow-roots.js';
import { findCandidates } from '../find/candidates.js';
import { nameOfRow, nearMisses } from '../find/describe.js';
import { owners } from '../find/frames.js';
import { explainAbsence } from '../find/pick.js';
import { matchSelector } from '../find/query.js';
import { leadOf } from '../find/regions.js';
import { cellsOf, headersOf, headerText, ROWS, TABLES } from '../lists/tables.js';
import { fieldValue } from '../widgets/fields.js';
import { isChecked } from '../widgets/toggles.js';

/** What a plain run does without is in bundles that are loaded on first use. They share this script's state through here. */
export const toolkit = {
  /** The functions that those bundles offer to Node. */
  extras: {} as Record<string, (...args: unknown[]) => unknown>,
  CONTROLS,
  FIELDS,
  HEADINGS,
  ROWS,
  TABLES,
  Layers,
  highlights,
  cellsOf,
  explainAbsence,
  fieldValue,
  findCandidates,
  headersOf,
  headerText,
  isChecked,
  isEditable,
  labelsByField,
  leadOf,
  matchSelector,
  nameOfRow,
  namesOf,
  nearMisses,
  nextFrame,
  owners,
  queryAll,
  refresh,
  rescanShadowRoots,
  roleOf,
  shadowRoots: roots,
  shownText,
  unnoticed,
};
