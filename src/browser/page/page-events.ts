import type { Protocol } from 'devtools-protocol';
import type { Session } from '../cdp/connection.js';
import { PageFailure } from '../failure.js';
import type { Tabs } from './tabs.js';

/** Alerts and leave-page prompts are accepted. A question is answered only as the step announced. */
export function watchDialogs(session: Session, driver: Tabs, isLeftToPerson: () => boolean): void {
  session.on('Page.javascriptDialogOpening', ({ type, message, defaultPrompt }) => {
    if (isLeftToPerson()) return;
    const { run } = driver;
    const isQuestion = type === 'confirm' || type === 'prompt';
    if (type === 'alert') run.lastAlert = message;
    // A step with a value announces a prompt(), and agrees to no confirm().
    const dialog = type === 'prompt' || run.dialog?.promptText === undefined ? run.dialog : undefined;
    if (isQuestion && dialog) dialog.seen = true;
    else if (isQuestion) {
      driver.report(
        new PageFailure('unexpected_dialog', {
          found: `the page asked "${message}" in a ${type}(), which the step did not announce, so it was dismissed`,
          hint: 'add dialog: accept to the click',
          stepId: driver.traffic.cause?.stepId,
        }),
      );
    }
    session.tell('Page.handleJavaScriptDialog', {
      accept: !isQuestion || dialog?.answer === 'accept',
      promptText: dialog?.promptText ?? defaultPrompt,
    });
    driver.changes.announce();
  });
}

/** Chrome tells of a chooser only while `upload` intercepts it. */
export function watchFileChoosers(session: Session, driver: Tabs): void {
  session.on('Page.fileChooserOpened', (chooser) => {
    driver.run.fileChooser = chooser;
    driver.changes.announce();
  });
}

/** An object is named by its first line: what Chrome abridges may cut a secret in two, which no mask would know. */
function wordsOf({ type, value, description = '' }: Protocol.Runtime.RemoteObject): string {
  return type === 'string' ? String(value) : (description.split('\n    at ')[0] ?? '');
}

export function watchConsole(session: Session, driver: Tabs): void {
  session.on('Runtime.consoleAPICalled', ({ type, args }) => {
    if (type === 'error') driver.run.noteConsoleError(args.map(wordsOf).join(' '));
  });
  session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) => {
    driver.run.noteConsoleError(exception ? wordsOf(exception) : text);
  });
}
