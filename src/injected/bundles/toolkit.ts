import { highlights } from '../act/highlights.js';
import { signInOf } from '../act/sign-in.js';
import { nextFrame, noteInput, unnoticed, wasTouched } from '../activity/activity.js';
import { showsLogin } from '../activity/page-signals.js';
import { refresh } from '../activity/retry.js';
import { Layers, POPUPS } from '../dom/layers.js';
import { fieldOf, labelsByField, namesOf } from '../dom/names.js';
import { shownText } from '../dom/page-text.js';
import { CONTROLS, FIELDS, HEADINGS, isDropdown, isEditable, isSearchBox, OPTIONS, roleOf } from '../dom/roles.js';
import { queryAll, rescanShadowRoots, roots } from '../dom/shadow-roots.js';
import { isPresent, isRendered } from '../dom/visibility.js';
import { findCandidates } from '../find/candidates.js';
import { nameOfRow, nearMisses } from '../find/describe.js';
import { owners } from '../find/frames.js';
import { explainAbsence } from '../find/pick.js';
import { fieldFinder, findShown, matchSelector } from '../find/query.js';
import { leadOf, regionsOf } from '../find/regions.js';
import { narrow } from '../find/scopes.js';
import { pagerOf } from '../lists/controls.js';
import { identityOf, shownLists } from '../lists/lists.js';
import { cellsOf, cellUnder, dataRowsOf, findHeader, headersOf, headerText, ROWS, TABLES } from '../lists/tables.js';
import { settings } from '../settings.js';
import { segmentedValue, segmentGroupOf } from '../widgets/dates.js';
import { editorOf } from '../widgets/editors.js';
import { fieldIn, fieldValue } from '../widgets/fields.js';
import { nativeSelectIn } from '../widgets/native-select.js';
import { beginDropdown, dropdown, isTicked, shownOptions } from '../widgets/options.js';
import { boxOfWidget, drawnChoices, shownValue } from '../widgets/shown-value.js';
import { isChecked, toggleIn } from '../widgets/toggles.js';

/** What the bundles that are loaded later may use of this script. They share its state through here. */
export const toolkit = {
  /** The functions that those bundles offer to Node. */
  extras: {} as Record<string, (...args: unknown[]) => unknown>,
  CONTROLS,
  FIELDS,
  HEADINGS,
  OPTIONS,
  POPUPS,
  ROWS,
  TABLES,
  Layers,
  highlights,
  beginDropdown,
  boxOfWidget,
  cellsOf,
  cellUnder,
  chosenOption: (): Element | undefined => dropdown?.chosen,
  dataRowsOf,
  drawnChoices,
  editorOf,
  explainAbsence,
  fieldFinder,
  fieldIn,
  fieldOf,
  fieldValue,
  findCandidates,
  findHeader,
  findShown,
  headersOf,
  headerText,
  identityOf,
  isChecked,
  isDropdown,
  isEditable,
  isPresent,
  isRendered,
  isSearchBox,
  isTicked,
  labelsByField,
  leadOf,
  matchSelector,
  nameOfRow,
  namesOf,
  narrow,
  nativeSelectIn,
  nearMisses,
  nextFrame,
  noteInput,
  owners,
  pagerOf,
  queryAll,
  refresh,
  regionsOf,
  rescanShadowRoots,
  roleOf,
  segmentedValue,
  segmentGroupOf,
  settings,
  shadowRoots: roots,
  shownLists,
  shownOptions,
  shownText,
  shownValue,
  showsLogin,
  signInOf,
  toggleIn,
  unnoticed,
  wasTouched,
};
