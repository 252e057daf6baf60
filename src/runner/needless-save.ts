// An update that sets fields by label, and finds that all of them hold already, has nothing to save.

import { PageFailure } from '../browser/failure.js';
import type { PlannedStep, PlannedWorkflow } from '../catalog/plan-types.js';
import { mayEdit, ownSteps, saveOf } from '../catalog/save-step.js';
import type { BrowserLink } from './browser-link.js';

export const NOTHING_SAVED = 'nothing was saved, since every field held its value already';

/** The browser notes what these change. What a click, a key or an upload does to a form cannot be seen. */
const WATCHED = ['set', 'fill', 'select', 'check', 'uncheck'];

export class NeedlessSave {
  /** The save and the steps after it, once they are known to be needless. */
  steps: PlannedStep[] = [];
  readonly own: PlannedStep[];
  #hasSet = false;
  #mayHaveEdited = false;

  private constructor(
    planned: PlannedWorkflow,
    private readonly save: PlannedStep,
    private readonly browser: BrowserLink,
  ) {
    this.own = ownSteps(planned.steps);
  }

  /** Undefined for a workflow that always saves. */
  static of(planned: PlannedWorkflow, browser: BrowserLink): NeedlessSave | undefined {
    if (planned.workflow.operation !== 'update') return undefined;
    const save = ownSteps(planned.steps).some(({ definition }) => definition.action === 'set') && saveOf(planned);
    return save ? new NeedlessSave(planned, save, browser) : undefined;
  }

  /** To be told of each step that is about to run. In doubt, the update saves. */
  async before(step: PlannedStep, timeoutMs: number): Promise<void> {
    const { action } = step.definition;
    if (this.#mayHaveEdited) return;
    if (step === this.save) {
      const stepIds = this.own.map(({ id }) => id);
      if (this.#hasSet && (await this.browser.send({ action: 'count_changes', stepIds })).count === 0)
        this.steps = this.own.slice(this.own.indexOf(step));
    } else if (action === 'set') this.#hasSet = true;
    else if (step.child)
      this.#mayHaveEdited = step.child.workflow.operation !== 'login' && step.child.workflow.operation !== 'read';
    else if (mayEdit(step) && !WATCHED.includes(action))
      this.#mayHaveEdited = this.#hasSet || action !== 'click' || (await this.#isFormOpen(timeoutMs));
  }

  /** A click before the form shows only leads to it. The form is known by its save button. */
  async #isFormOpen(timeoutMs: number): Promise<boolean> {
    const { preview } = this.save;
    if (preview?.action !== 'click') return true;
    try {
      return (await this.browser.send({ action: 'is_shown', target: preview.target, timeoutMs })).isShown;
    } catch (error) {
      if (error instanceof PageFailure && error.code === 'page_busy') return true;
      throw error;
    }
  }
}
