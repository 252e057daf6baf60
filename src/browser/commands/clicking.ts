import type { Deadline } from '../../core/deadline.js';
import type { Target } from '../../workflow/bound-step.js';
import { ignoreNavigation, PageFailure } from '../failure.js';
import { locate, retryInFrame } from '../input/locate.js';
import { clickOn, hoverOver } from '../input/pointer.js';
import { nameOf } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import { settle } from '../proof/settling.js';
import type { StepExtras } from '../requests.js';
import { noteEdit } from './typing.js';

export async function click(
  driver: Driver,
  target: Target,
  { dialog: announced, promptText, gesture }: StepExtras,
  deadline: Deadline,
): Promise<void> {
  const answer = promptText === undefined ? announced : 'accept';
  const dialog = answer && { answer, promptText, seen: false };
  driver.run.dialog = dialog;
  const progress = { expected: `one ${nameOf(target)} to click`, deadline };
  await clickOn(driver, () => locate(driver, target, { kind: 'click' }, progress), progress, gesture);
  if (!dialog || dialog.seen) return;
  // The page may ask only once the server has answered.
  await settle(driver, driver.limits.settle.full, deadline.renewed());
  if (dialog.seen) return;
  if (promptText !== undefined)
    throw new PageFailure('dialog_missing', {
      expected: "a prompt() to take the step's value",
      found: 'the page opened none, so the click may have taken effect without it',
    });
  if (answer === 'accept') driver.run.warnings.push('the step announced a dialog, but the page asked nothing');
  else
    throw new PageFailure('dialog_missing', {
      expected: 'a confirm() to dismiss',
      found: 'the page asked nothing, so the click may have taken effect',
    });
}

export async function setChecked(driver: Driver, target: Target, checked: boolean, deadline: Deadline): Promise<void> {
  const progress = { expected: `one ${nameOf(target)} to ${checked ? 'check' : 'uncheck'}`, deadline };
  const { frame, point } = await clickOn(
    driver,
    () => locate(driver, target, { kind: 'toggle', checked }, progress),
    progress,
  );
  if (!point) return;
  noteEdit(driver);
  const expected = `${nameOf(target)} to turn ${checked ? 'on' : 'off'} after its click`;
  const proof = { expected, deadline: deadline.renewed() };
  await retryInFrame(
    driver,
    frame,
    (wait) => driver.ask(frame, proof.deadline, 'waitForElement', target, { kind: 'toggled', checked }, wait),
    proof,
  ).catch(ignoreNavigation);
}

export function hover(driver: Driver, target: Target, deadline: Deadline): Promise<void> {
  const progress = { expected: `one ${nameOf(target)} to hover over`, deadline };
  return hoverOver(driver, () => locate(driver, target, { kind: 'hover' }, progress), progress);
}

export async function scroll(driver: Driver, target: Target, deadline: Deadline): Promise<void> {
  await locate(driver, target, { kind: 'scroll' }, { expected: `${nameOf(target)} to scroll to`, deadline });
}
