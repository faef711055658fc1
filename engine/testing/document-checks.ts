/** The documents that a page's row actions open. */
import assert from 'node:assert/strict';
import { withParams } from '../schema/url.ts';
import { type DocumentView, WORD_FILE } from '../schema/view/document-view.ts';
import type { ActionView } from '../schema/view/views.ts';
import type { Check, PageUnderTest } from './page-under-test.ts';

const ZIP_SIGNATURE = 'PK';

/** The document's URL for the first row that offers it. Undefined if no row does, or if the action opens none. */
export function firstDocumentUrl({ rows }: PageUnderTest, action: ActionView): string | undefined {
  if (action.kind !== 'link' || !action.documentUrl) return undefined;
  const row = rows.find(
    ({ rowActions }) =>
      !action.conditional || (Array.isArray(rowActions) && rowActions.includes(action.name)),
  );
  return row && withParams(action.documentUrl, { Id: row.id });
}

async function checkDocument(tested: PageUnderTest, url: string): Promise<void> {
  const { blocks } = await tested.get<DocumentView>(url);
  assert.ok(blocks.length > 0, `${url} is empty`);
  const response = await tested.fetch(withParams(url, { Format: 'docx' }), tested.token);
  const start = (await response.text()).slice(0, ZIP_SIGNATURE.length);
  assert.deepEqual(
    [response.status, response.headers.get('content-type'), start],
    [200, WORD_FILE, ZIP_SIGNATURE],
    `${url} gave no Word file`,
  );
}

export function documentChecks(tested: PageUnderTest): Check[] {
  return tested.view.rowActions
    .filter((action) => action.kind === 'link' && action.documentUrl)
    .map((action) => ({
      name: `the document of ${action.name} opens, and saves as a Word file`,
      run() {
        const url = firstDocumentUrl(tested, action);
        return url ? checkDocument(tested, url) : 'no row offers it';
      },
    }));
}
