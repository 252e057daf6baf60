import { highlights } from '../act/highlights.js';
import { nextFrame, unnoticed } from '../activity/activity.js';
import { refresh } from '../activity/retry.js';
import { Layers, POPUPS } from '../dom/layers.js';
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
import { cellsOf, dataRowsOf, findHeader, headersOf, headerText, ROWS, TABLES } from '../lists/tables.js';
import { settings } from '../settings.js';
import { fieldIn, fieldValue } from '../widgets/fields.js';
import { nativeSelectIn } from '../widgets/native-select.js';
import { dropdown } from '../widgets/options.js';
import { shownValue } from '../widgets/shown-value.js';
import { isChecked, toggleIn } from '../widgets/toggles.js';

/** What the bundles that are loaded later may use of this script. They share its state through here. */
export const toolkit = {
  /** The functions that those bundles offer to Node. */
  extras: {} as Record<string, (...args: unknown[]) => unknown>,
  CONTROLS,
  FIELDS,
  HEADINGS,
  POPUPS,
  ROWS,
  TABLES,
  Layers,
  highlights,
  cellsOf,
  chosenOption: (): Element | undefined => dropdown?.chosen,
  dataRowsOf,
  explainAbsence,
  fieldIn,
  fieldValue,
  findCandidates,
  findHeader,
  headersOf,
  headerText,
  isChecked,
  isEditable,
  labelsByField,
  leadOf,
  matchSelector,
  nameOfRow,
  namesOf,
  nativeSelectIn,
  nearMisses,
  nextFrame,
  owners,
  queryAll,
  refresh,
  rescanShadowRoots,
  roleOf,
  settings,
  shadowRoots: roots,
  shownText,
  shownValue,
  toggleIn,
  unnoticed,
};
