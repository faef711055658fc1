/** The manual's examples that name their file, as in ```json title="entities/book.json", together make one project. */
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { mergeWith } from 'lodash-es';
import { expect, onTestFinished, test } from 'vitest';
import { qiping } from '../support/command.ts';

const MANUAL = 'docs/framework';

function exampleFiles() {
  const files = {};
  // An entity's first field names its rows, so the page that declares the entities is read first.
  for (const page of new Set(['entities.md', ...readdirSync(MANUAL)])) {
    const blocks = readFileSync(join(MANUAL, page), 'utf8').matchAll(/```json title="(.+)"\n([^]*?)```/g);
    for (const [, path, text] of blocks)
      files[`schemas/${path}`] = mergeWith(files[`schemas/${path}`] ?? {}, JSON.parse(text), (_, value) =>
        Array.isArray(value) ? value : undefined,
      );
  }
  return files;
}

test('the lending desk of the manual passes check --strict', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'qiping-manual-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const files = { 'qiping.json': { modules: ['core'], languages: ['en'] }, ...exampleFiles() };
  for (const [path, json] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), JSON.stringify(json));
  }

  // One example is a page of an existing back end, which `check` does not call.
  const { status, stdout, stderr } = qiping({ cwd }, 'check', '--strict', '--upstream', 'http://old.example');

  expect(Object.keys(files).length).toBeGreaterThan(15);
  expect(stdout + stderr).toMatch(/^\d+ pages, \d+ entities: 0 errors, 0 warnings\n$/);
  expect(status).toBe(0);
});
