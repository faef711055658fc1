/** Writes a Playwright project for testers to extend: a spec for each page, and the two files that they share. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SetupError } from '../../server/errors.ts';
import { type ListedPage, PageUnderTest, type Target } from '../page-under-test.ts';
import config from './templates/playwright.config.ts?raw';
import fixtures from './templates/qiping.ts?raw';
import { specText } from './spec-text.ts';

/** Adds a first line with a hash of the text, so that a later run can tell whether the file has been edited. */
function withChecksum(text: string): string {
  const digest = createHash('sha256').update(text).digest('hex').slice(0, 8);
  return `// From \`qiping smoke --emit\`, which leaves this file alone once you have edited it. (${digest})\n${text}`;
}

function isEdited(path: string): boolean {
  if (!existsSync(path)) return false;
  // Git on Windows changes the line ends, which is no edit.
  const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  return text !== withChecksum(text.slice(text.indexOf('\n') + 1));
}

async function specOf(target: Target, page: ListedPage): Promise<string> {
  const tested = new PageUnderTest(target, page);
  await tested.loadView().catch(({ message }: Error) => {
    throw new SetupError(`Nothing was written, since ${page.id} does not open: ${message}`);
  });
  return specText(tested);
}

/** Returns the paths that it has written, and those that it has kept because they were edited. */
export async function emitSpecs(
  target: Target,
  pages: ListedPage[],
  folder: string,
  overwrites = false,
): Promise<{ written: string[]; kept: string[] }> {
  const files = new Map([
    ['playwright.config.ts', config],
    ['qiping.ts', fixtures],
  ]);
  for (const page of pages) files.set(`${page.id}.spec.ts`, await specOf(target, page));

  const paths = { written: [] as string[], kept: [] as string[] };
  for (const [name, text] of files) {
    const path = join(folder, name);
    if (!overwrites && isEdited(path)) {
      paths.kept.push(path);
      continue;
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, withChecksum(text));
    paths.written.push(path);
  }
  return paths;
}
