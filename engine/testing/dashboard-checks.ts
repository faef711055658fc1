/** A dashboard has no rows of its own, and its panels' pages have their own tests. */
import assert from 'node:assert/strict';
import { compact, map } from 'lodash-es';
import type { DashboardView } from '../schema/view/dashboard-view.ts';
import { panelUrl } from '../schema/view/panel-url.ts';
import type { ListReply } from '../schema/view/views.ts';
import type { Check, PageUnderTest } from './page-under-test.ts';

async function checkPanels(tested: PageUnderTest): Promise<string | void> {
  const { panels } = await tested.get<DashboardView>(tested.view.url);
  if (panels.length === 0) return 'the caller has none of its pages';
  for (const source of compact(map(panels, 'source'))) {
    const { summary = {} } = await tested.get<ListReply>(panelUrl(source));
    for (const { name } of source.cards) assert.ok(name in summary, `${source.page.id} gives no ${name}`);
  }
}

export function dashboardChecks(tested: PageUnderTest): Check[] {
  return [{ name: 'every panel gets its figures', run: () => checkPanels(tested) }];
}
