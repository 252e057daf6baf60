import { statSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import type { Deadline } from '../../core/deadline.js';
import { ToolError } from '../../core/errors.js';
import type { Target } from '../../workflow/bound-step.js';
import type { Session } from '../cdp/connection.js';
import { DocumentGone, PageFailure } from '../failure.js';
import { locate } from '../input/locate.js';
import { clickOn, concludeInput, resultOfInput } from '../input/pointer.js';
import { type Located, nameOf, type Progress } from '../input/progress.js';
import type { Driver } from '../page/driver.js';
import { noteEdit } from './typing.js';

interface FileInput {
  session: Session;
  node: Pick<Protocol.DOM.SetFileInputFilesRequest, 'objectId' | 'backendNodeId'>;
  multiple: boolean;
}

async function fileInputAt(
  driver: Driver,
  { frame, multiple = false }: Located,
  deadline: Deadline,
): Promise<FileInput> {
  const { world } = frame;
  if (!world) throw new DocumentGone();
  const field = world.session.send('Runtime.evaluate', {
    expression: 'catwalk.uploadField()',
    uniqueContextId: world.uniqueId,
  });
  const { objectId } = (await driver.tab.answer(field, deadline)).result;
  return { session: world.session, node: { objectId }, multiple };
}

async function fileInputOfChooser(
  driver: Driver,
  session: Session,
  { expected, deadline }: Progress,
): Promise<FileInput> {
  const { run } = driver;
  await driver.until(() => run.fileChooser !== undefined, deadline.renewed());
  const { backendNodeId, mode } = run.fileChooser ?? {};
  if (backendNodeId === undefined)
    throw new PageFailure('not_editable', {
      expected,
      found: 'it is no file input, and a click on it opened no file chooser',
    });
  return { session, node: { backendNodeId }, multiple: mode === 'selectMultiple' };
}

/** The target's file input. Any other target is clicked, and the chooser that it opens tells which input it is for. */
async function findFileInput(driver: Driver, target: Target, progress: Progress): Promise<[Located, FileInput]> {
  let intercepting: Session | undefined;
  const find = async (): Promise<Located> => {
    const located = await locate(driver, target, { kind: 'upload' }, progress);
    intercepting = located.point && located.frame.world?.session;
    await intercepting?.send('Page.setInterceptFileChooserDialog', { enabled: true });
    return located;
  };
  driver.run.fileChooser = undefined;
  try {
    const located = await clickOn(driver, find, progress);
    const input = intercepting
      ? fileInputOfChooser(driver, intercepting, progress)
      : fileInputAt(driver, located, progress.deadline);
    return [located, await input];
  } finally {
    intercepting?.tell('Page.setInterceptFileChooserDialog', { enabled: false });
  }
}

export async function upload(driver: Driver, target: Target, files: string[], deadline: Deadline): Promise<void> {
  const missing = files.find((file) => !statSync(file, { throwIfNoEntry: false })?.isFile());
  if (missing) throw new ToolError('file_not_found', `there is no file to upload at ${missing}`);
  const expected = `one ${nameOf(target)} to take a file`;
  const [{ frame }, { session, node, multiple }] = await findFileInput(driver, target, { expected, deadline });
  if (files.length > 1 && !multiple)
    throw new PageFailure('value_refused', { expected, found: `it takes one file, not ${files.length}` });
  noteEdit(driver);
  driver.beginInput('press');
  await driver.tab.answer(session.send('DOM.setFileInputFiles', { files, ...node }), deadline);
  await concludeInput(
    driver,
    await resultOfInput(driver, () => driver.ask(frame, deadline.renewed(), 'afterInput'), false),
    deadline,
  );
}
