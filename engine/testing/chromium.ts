import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { SetupError } from '../server/errors.ts';

/** The headless shell is the same engine without the browser around it, and a quarter faster. */
const COMMANDS = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];
const INSTALLED_AT = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = COMMANDS.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [process.env.CHROME_PATH ?? '', ...onPath, ...INSTALLED_AT, chromium.executablePath()].find(
    existsSync,
  );
}

export function launchChromium(args: string[] = []): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath)
    throw new SetupError(
      'No Chromium or Chrome was found. Install one, set CHROME_PATH, or pass --no-browser.',
    );
  return chromium.launch({ executablePath, args });
}

/** The storage of a browser that is signed in with this token, or of a fresh one. */
export function storageWith(
  origin: string,
  token: string | undefined,
): BrowserContextOptions['storageState'] {
  return { cookies: [], origins: [{ origin, localStorage: token ? [{ name: 'token', value: token }] : [] }] };
}
