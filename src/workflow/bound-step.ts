import type { Selector } from '../selectors/types.js';
import type { ActionFields, ActionName } from './actions.js';

export type { Target } from '../selectors/types.js';
export type { ActionName };

export interface ExpectedText {
  value: string;
  hasParameter: boolean;
}

/** A step's `when`. */
export interface PageCondition {
  selector: Selector;
  visible: boolean;
}

/** A step that is ready to run. */
export type BoundStep<Name extends ActionName = ActionName> = {
  [Action in Name]: { action: Action; waitFor?: Selector } & ActionFields[Action];
}[Name];
