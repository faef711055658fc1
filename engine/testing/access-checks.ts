import assert from 'node:assert/strict';
import { withParams } from '../schema/url.ts';
import { firstDocumentUrl } from './document-checks.ts';
import { cellsOf, fetchExport } from './export-checks.ts';
import type { Check, PageUnderTest } from './page-under-test.ts';

export const NO_SIMULATED_CALLERS = 'other callers cannot be made up on a deployed server';

async function expectStatus(
  tested: PageUnderTest,
  urls: string[],
  token: string | undefined,
  status: number,
): Promise<void> {
  for (const url of urls) {
    const response = await tested.fetch(url, token);
    await response.body?.cancel();
    assert.equal(response.status, status, `${url} answered ${response.status}, not ${status}`);
  }
}

async function checkOutOfScope(tested: PageUnderTest, token: string): Promise<void> {
  const { view, rows } = tested;
  const { totalCount, list, summary } = await tested.list({}, token);
  assert.equal(totalCount + list.length, 0, `the list gave away ${totalCount} rows`);
  if (view.export) {
    const cells = cellsOf(await (await fetchExport(tested, token)).arrayBuffer());
    assert.equal(cells.length, view.report ? 2 : 1, 'the export gave away rows');
  }
  for (const [name, { kind, drill }] of Object.entries(view.report?.measures ?? {})) {
    if (drill === undefined) continue;
    const behind = await tested.list({ DrillColumn: name }, token);
    assert.equal(
      behind.totalCount + behind.list.length + (kind === 'formula' ? 0 : Number(summary?.[name])),
      0,
      `${name} gave away rows`,
    );
  }
  const details = view.rowActions.flatMap((action) => (action.kind === 'detail' ? [action.detail] : []));
  const urls = details.flatMap(({ url, tabs }) => [url, ...tabs.flatMap((tab) => tab.rows?.url ?? [])]);
  await expectStatus(
    tested,
    [
      ...urls.map((url) => withParams(url, { Id: rows[0]?.id })),
      ...view.rowActions.flatMap((action) => firstDocumentUrl(tested, action) ?? []),
    ],
    token,
    404,
  );
}

/** These checks also run on a page that has no rows. */
export function permissionChecks(tested: PageUnderTest): Check[] {
  const { page, view, target } = tested;
  if (page.publicRoute) return [];
  const { simulatedCallers } = target;
  const urls = [`/api/pages/${page.id}`, view.url];
  // On a deployed server, each request without a token counts against the public rate limit.
  if (!target.isDeployed) urls.push(withParams(view.url, { isExport: true }));
  return [
    { name: 'a caller without a token gets 401', run: () => expectStatus(tested, urls, undefined, 401) },
    {
      name: 'a caller without the page gets 403',
      run: () =>
        simulatedCallers
          ? expectStatus(tested, urls, simulatedCallers.withoutPages, 403)
          : NO_SIMULATED_CALLERS,
    },
  ];
}

export function accessChecks(tested: PageUnderTest): Check[] {
  const {
    page,
    target: { simulatedCallers },
  } = tested;
  if (page.publicRoute) return [];
  const name = 'a caller outside the scope gets no rows';
  const outsiders = Object.entries(simulatedCallers?.outOfScope(page.id) ?? {}).map(([kind, token]) => ({
    name: `${name} (${kind})`,
    run: () => checkOutOfScope(tested, token),
  }));
  return [
    ...permissionChecks(tested),
    ...(simulatedCallers ? outsiders : [{ name, run: () => NO_SIMULATED_CALLERS }]),
  ];
}
