import { join } from 'node:path';
import { SurroundingsError } from '../../core/errors.js';
import { findProgram } from '../../core/programs.js';

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'chrome'];

function usualPlaces(): string[] {
  const { PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programFiles32 } = process.env;
  return [
    ...COMMANDS,
    '/opt/google/chrome/chrome',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...[PROGRAMFILES, programFiles32, LOCALAPPDATA].flatMap((root) =>
      root ? [join(root, 'Google', 'Chrome', 'Application', 'chrome.exe')] : [],
    ),
  ];
}

/** The Chrome to start. One that was asked for and is missing is an error, never replaced by another. */
export function findChrome(wanted: string | undefined = process.env.CHROME_PATH): string {
  for (const name of wanted ? [wanted] : usualPlaces()) {
    const found = findProgram(name);
    if (found) return found;
  }
  const cause = wanted ? `there is no Chrome at ${wanted}` : 'Chrome was not found';
  throw new SurroundingsError(
    'chrome_not_found',
    `${cause}. Install Chrome or Chromium (on Debian: apt-get install chromium), or name it with --chrome or CHROME_PATH`,
  );
}
