import assert from 'node:assert/strict';
import { withParams } from '../schema/url.ts';
import { cellsOf, fetchExport } from './export-checks.ts';
import type { Check, Subject } from './subject.ts';

export const NO_STAND_INS = 'other callers cannot be made up on a deployed server';

async function expectStatus(
  subject: Subject,
  urls: string[],
  token: string | undefined,
  status: number,
): Promise<void> {
  for (const url of urls) {
    const response = await subject.fetch(url, token);
    await response.body?.cancel();
    assert.equal(response.status, status, `${url} answered ${response.status}, not ${status}`);
  }
}

async function checkOutsider(subject: Subject, token: string): Promise<void> {
  const { view, rows } = subject;
  const { totalCount, list, summary } = await subject.list({}, token);
  assert.equal(totalCount + list.length, 0, `the list gave away ${totalCount} rows`);
  if (view.export) {
    const cells = cellsOf(await (await fetchExport(subject, token)).arrayBuffer());
    assert.equal(cells.length, view.report ? 2 : 1, 'the export gave away rows');
  }
  for (const [name, { drill }] of Object.entries(view.report?.measures ?? {})) {
    if (drill === undefined) continue;
    const behind = await subject.list({ DrillColumn: name }, token);
    assert.equal(
      behind.totalCount + behind.list.length + Number(summary?.[name]),
      0,
      `${name} gave away rows`,
    );
  }
  const details = view.rowActions.flatMap((action) => (action.kind === 'detail' ? [action.detail] : []));
  const urls = details.flatMap(({ url, tabs }) => [url, ...tabs.flatMap((tab) => tab.rows?.url ?? [])]);
  await expectStatus(
    subject,
    urls.map((url) => withParams(url, { Id: rows[0]?.id })),
    token,
    404,
  );
}

/** These checks also run on a page that has no rows. */
export function permissionChecks(subject: Subject): Check[] {
  const { page, view, target } = subject;
  if (page.publicRoute) return [];
  const { standIns } = target;
  const urls = [`/api/pages/${page.id}`, view.url];
  // On a deployed server, each request without a token counts against the public rate limit.
  if (!target.isDeployed) urls.push(withParams(view.url, { isExport: true }));
  return [
    { name: 'a caller without a token gets 401', run: () => expectStatus(subject, urls, undefined, 401) },
    {
      name: 'a caller without the page gets 403',
      run: () => (standIns ? expectStatus(subject, urls, standIns.stranger, 403) : NO_STAND_INS),
    },
  ];
}

export function accessChecks(subject: Subject): Check[] {
  const {
    page,
    target: { standIns },
  } = subject;
  if (page.publicRoute) return [];
  const name = 'a caller outside the scope gets no rows';
  const outsiders = Object.entries(standIns?.outsidersOf(page.id) ?? {}).map(([kind, token]) => ({
    name: `${name} (${kind})`,
    run: () => checkOutsider(subject, token),
  }));
  return [...permissionChecks(subject), ...(standIns ? outsiders : [{ name, run: () => NO_STAND_INS }])];
}
