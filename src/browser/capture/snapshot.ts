import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Deadline, LATE } from '../../core/deadline.js';
import { messageOf, ToolError } from '../../core/errors.js';
import { Secrets } from '../../core/secrets.js';
import { writePrivateFile } from '../../files/output-path.js';
import { type CapturedFrame, elementsOf, STATE_ATTRIBUTE, STATES } from '../../injected/bundles/snapshot/tree.js';
import { shownAddress } from '../failure.js';
import { extraIn, scriptCalling } from '../page/bundles.js';
import type { Driver } from '../page/driver.js';
import { ignoreDetach, registerFrame } from '../page/frame-search.js';
import type { Frame } from '../page/frame-tree.js';
import { formatSnapshot, POLICY, type Snapshot } from './snapshot-file.js';
import { maskDocument } from './snapshot-masking.js';

const IMPORT = /@import\s*(?:url\(\s*)?["']?([^"')\s]+)["']?\s*\)?\s*(layer(?:\([^)]*\))?)?([^;]*);/g;
/** Not an escaped colon in a class's name, nor one after a pseudo-element, which no attribute selector may follow. */
const PSEUDO_CLASS = new RegExp(
  String.raw`:(${[...STATES, 'defined'].join('|')})(?![\w-])(?<!(?:\\|::[\w-]+(?:\([^)]*\))?):[\w-]+)`,
  'g',
);

/** Writes the current tab's page to a file. It only reads the page, and a page that is slow to answer is left alone. */
export async function takeSnapshot(driver: Driver, path: string, deadline: Deadline): Promise<void> {
  const isThere = (): boolean => !!driver.tab.frames.main.world && !driver.tab.frames.main.navigation;
  if (!(await driver.until(isThere, deadline))) throw driver.tab.stillLoading();
  const { url, frames } = driver.tab;
  const captured = await deadline.race(captureFrame(driver, frames.main));
  if (captured === LATE) throw new ToolError('browser_error', 'the page did not give its content in time');

  const secrets = new Secrets();
  for (const value of [...driver.masks.secrets.values, ...captured.secrets]) secrets.add(value);
  const { document, viewport } = captured;
  maskDocument(document, secrets);
  const content = formatSnapshot({ version: 1, url: secrets.mask(shownAddress(url)), viewport, document });
  try {
    mkdirSync(dirname(path), { recursive: true });
    writePrivateFile(path, content);
  } catch (error) {
    throw new ToolError('output_unwritable', `the snapshot cannot be written: ${messageOf(error)}`);
  }
}

/** Not through `driver.ask`, which would take a page that is busy with this for frozen, and so fail the run. */
async function captureFrame(driver: Driver, frame: Frame): Promise<CapturedFrame> {
  const { world } = frame;
  if (!world) throw new ToolError('browser_error', 'the page went away');
  const children = driver.tab.frames.childrenOf(frame).filter((child) => child.world && !child.navigation);
  await Promise.all(children.map((child) => registerFrame(frame, child).catch(ignoreDetach)));
  const { result, exceptionDetails } = await world.session.send('Runtime.evaluate', {
    expression: scriptCalling('snapshot', 'captureFrame', driver.masks.order() ?? { patterns: [], targets: [] }),
    uniqueContextId: world.uniqueId,
  });
  if (exceptionDetails)
    throw new ToolError('browser_error', result.description?.split('\n')[0] ?? exceptionDetails.text);
  const captured: CapturedFrame = JSON.parse(result.value);
  const { document } = captured;
  const sheets = await Promise.all(document.sheets.map((css) => withImports(css, frame, [])));
  document.sheets = sheets.map(withStatesAsAttributes);

  const owners = elementsOf([document.root]).filter(({ frameId }) => frameId);
  await Promise.all(
    owners.map(async (owner) => {
      const child = children.find(({ id }) => id === owner.frameId);
      // A frame that goes away meanwhile is left empty.
      const inner = child && (await captureFrame(driver, child).catch(() => undefined));
      Object.assign(owner, { frameId: undefined, frame: inner?.document });
      captured.secrets.push(...(inner?.secrets ?? []));
    }),
  );
  return captured;
}

/** Fills in the sheets from other origins, out of what Chrome has already loaded. */
async function withImports(css: string, frame: Frame, importers: string[]): Promise<string> {
  const read = async ([, address = '', layer, media = '']: string[]): Promise<string> => {
    const url = new URL(address, importers.at(-1)).href;
    if (!frame.world || importers.includes(url)) return '';
    const { content, base64Encoded } = await frame.world.session.send('Page.getResourceContent', {
      frameId: frame.id,
      url,
    });
    const text = base64Encoded ? Buffer.from(content, 'base64').toString() : content;
    let rules = await withImports(text, frame, [...importers, url]);
    if (layer) rules = `@layer ${layer.slice('layer('.length, -1)}{${rules}}`;
    return media.trim() ? `@media ${media}{${rules}}` : rules;
  };
  const imported = await Promise.all([...css.matchAll(IMPORT)].map((match) => read(match).catch(() => '')));
  return css.replace(IMPORT, () => imported.shift() ?? '');
}

/** So that a menu which showed under the pointer still shows, and a custom element needs no script to be defined. */
function withStatesAsAttributes(css: string): string {
  return css.replace(PSEUDO_CLASS, (_match, state) =>
    state === 'defined' ? `:not([${STATE_ATTRIBUTE}~=undefined])` : `[${STATE_ATTRIBUTE}~=${state}]`,
  );
}

/** Builds a snapshot's page in the current tab, where none of it can run or reach the network. */
export async function openSnapshot(
  driver: Driver,
  { document, viewport }: Snapshot,
  deadline: Deadline,
): Promise<void> {
  const { session, frames } = driver.tab;
  const before = frames.main.world;
  const empty = `${document.isQuirks ? '' : '<!doctype html>'}${POLICY}`;
  const commands = [
    session.send('Emulation.setDeviceMetricsOverride', { ...viewport, deviceScaleFactor: 0, mobile: false }),
    session.send('Page.navigate', { url: `data:text/html,${encodeURIComponent(empty)}` }),
  ];
  await driver.tab.answer(Promise.all(commands), deadline);
  if (!(await driver.until(() => frames.main.world !== before, deadline))) throw driver.tab.stillLoading();
  await driver.askPage(deadline, 'parsed', deadline.remainingMs);
  await extraIn(driver, frames.main, 'restore', deadline).restore(JSON.stringify(document));
}
