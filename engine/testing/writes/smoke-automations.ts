/** Runs the scheduled automations, and follows a notice of each that notifies. The tests of writes set off the others. */
import assert from 'node:assert/strict';
import { compact, map, uniqBy } from 'lodash-es';
import type { Automation, Notify } from '../../schema/automation-model.ts';
import type { Caller } from '../../schema/caller.ts';
import { allOf, notRetired } from '../../schema/conditions.ts';
import { getOrThrow } from '../../schema/fields.ts';
import { ALWAYS, type Page } from '../../schema/model.ts';
import { ONLY_ROW } from '../../schema/protocol.ts';
import { withParams } from '../../schema/url.ts';
import { type InboxReply, NOTIFICATIONS } from '../../schema/view/inbox-view.ts';
import { urlOf } from '../../schema/view/value-view.ts';
import type { ListReply } from '../../schema/view/views.ts';
import { runScheduledAutomation } from '../../server/jobs/scheduled-automations.ts';
import { addNotices } from '../../server/notifications/notice-table.ts';
import { catalogFor, type Context, createContext } from '../../server/runtime.ts';
import { automationContext } from '../../server/write/automations.ts';
import type { Check } from '../page-under-test.ts';
import { type Result, runCheck } from '../smoke.ts';
import { SandboxServer } from './sandbox-server.ts';

/** Notices are added for this many rows, so that some user is likely to be named by one. */
const SAMPLE_ROWS = 20;

async function checkLink(server: SandboxServer, user: Caller, link: string): Promise<void> {
  const [path = '', query] = link.split('?');
  const { list } = getOrThrow(catalogFor(server.runtime, user.region).pages, path.slice(1));
  const id = Number(new URLSearchParams(query).get(ONLY_ROW));
  const reply = await server.expectOk<ListReply>(user, withParams(urlOf(list.address), { [ONLY_ROW]: id }));
  assert.deepEqual(map(reply.list, 'id'), [id], `${link} does not show its row to ${user.login}`);
}

async function checkNotices(
  server: SandboxServer,
  context: Context,
  automation: Automation,
  notify: Notify,
): Promise<string | void> {
  const { entity, when } = automation;
  const findRows = (where: Automation['when']): ReturnType<SandboxServer['rows']> =>
    server.rows(context.caller, { entity, where: allOf(notRetired(entity), where), select: {} }, SAMPLE_ROWS);
  const inboxOf = (user: Caller): Promise<InboxReply> =>
    server.expectOk(user, `${NOTIFICATIONS}?CountPerPage=1`);
  const users = server.users.filter(({ accountId }) => accountId);
  const before: InboxReply[] = [];
  for (const user of users) before.push(await inboxOf(user));
  const rows = uniqBy([...(await findRows(when)), ...(await findRows(ALWAYS))], 'id');
  await addNotices(context, automation, notify, map(rows, 'id'));
  let isAnybodyTold = false;
  for (const [index, user] of users.entries()) {
    const { totalCount, list } = await inboxOf(user);
    if (totalCount === before[index]?.totalCount) continue;
    await checkLink(server, user, list[0]?.url ?? '');
    isAnybodyTold = true;
  }
  if (!isAnybodyTold) return 'none of the users is told of any of the rows';
}

function checksOf(server: SandboxServer, context: Context, automation: Automation): Check[] {
  const { key, schedule, notify } = automation;
  return compact([
    schedule && {
      name: `automation ${key} runs`,
      async run() {
        const outcome = await runScheduledAutomation(context, automation);
        return outcome.values?.refused ? context.t(outcome) : undefined;
      },
    },
    notify && {
      name: `automation ${key} notifies, with a link to the row`,
      run: () => checkNotices(server, context, automation, notify),
    },
  ]);
}

/** Returns the results by page: those of an entity go to the first page that lists it. All is rolled back. */
export async function smokeAutomations(
  { runtime, caller }: Context,
  webRoot: string,
  users: Caller[],
  pages: Page[],
): Promise<Map<string, Result[]>> {
  const lists = pages.filter(({ report, list }) => !report && list.entity.automations.length > 0);
  const results = new Map<string, Result[]>();
  if (lists.length === 0) return results;
  const server = await SandboxServer.open(runtime, webRoot, users);
  try {
    const context = automationContext(createContext(server.runtime, caller, 'en'));
    for (const { id, list } of uniqBy(lists, 'list.entity')) {
      const own: Result[] = [];
      for (const check of list.entity.automations.flatMap((each) => checksOf(server, context, each)))
        own.push(await server.withRollback(() => runCheck(check)));
      results.set(id, own);
    }
    return results;
  } finally {
    await server.close();
  }
}
