import type { Writable } from 'node:stream';
import { untilAborted } from '../../core/deadline.js';
import { openLog } from '../../core/log.js';
import { checkOutputFolder } from '../../files/output-path.js';
import { serveTools } from '../../mcp/serve-tools.js';
import { runOptionsOf, sessionOptionsOf } from '../../settings/options.js';
import { catalogTools } from '../../tools/catalog-tools.js';
import { INSTRUCTIONS } from '../../tools/toolset.js';
import { nextInterrupt } from '../interrupts.js';
import { printWarning } from '../output.js';
import { checkDownloadDir } from '../run/evidence.js';
import type { Settings } from '../settings.js';
import { type LimitFlags, limitsOf } from './limit-flags.js';

/** Serves until standard input ends or a signal arrives. Chrome starts with the first call that needs it. */
export async function serveMcp(settings: Settings & LimitFlags, output: Writable): Promise<void> {
  const { catalog, baseUrl, profile, screenshotDir } = settings;
  if (profile !== undefined) checkOutputFolder(profile, '--profile');
  if (screenshotDir !== undefined) checkOutputFolder(screenshotDir, '--screenshot-dir');
  checkDownloadDir(settings);
  const tools = catalogTools({
    catalog,
    baseUrl,
    ...sessionOptionsOf(settings),
    ...limitsOf(settings),
    ...runOptionsOf(settings),
    defaults: settings.config.run?.params,
    log: await openLog(settings.logLevel),
  });
  const connection = serveTools(
    tools,
    { input: process.stdin, output },
    { name: 'catwalk', instructions: INSTRUCTIONS, onError: ({ message }) => printWarning(message) },
  );
  await untilAborted(connection.closed, nextInterrupt()).catch(connection.close);
  await tools.close();
}
