/**
 * Each user's personal columns and named views for a page. The personal columns are stored as a view with an empty
 * name.
 */
import { find } from 'lodash-es';
import { arrange, arrangementOf } from '../../schema/arrangement.ts';
import { PUBLIC } from '../../schema/caller.ts';
import { stripUnstorable } from '../../schema/field-types/text.ts';
import type { Values } from '../../schema/json.ts';
import type { Page } from '../../schema/model.ts';
import { msg } from '../../schema/messages.ts';
import { sortedByName } from '../../schema/text-order.ts';
import { pageView } from '../../schema/view/page-view.ts';
import type { PageView, SavedView } from '../../schema/view/views.ts';
import { runInTransaction, writeAuditLog } from '../audit-log.ts';
import { emptyOnSqlError } from '../configuration.ts';
import { acquireAdvisoryLock } from '../database/database.ts';
import { replaceRecords, selectRecords } from '../records.ts';
import { saveReply } from '../idempotency/record.ts';
import type { Context } from '../runtime.ts';
import { RequestError } from '../errors.ts';
import { createValidator } from './input-values.ts';

const TABLE = 'qiping.personal_view';
const MAX_VIEWS = 30;

const validateView = createValidator({
  type: 'object',
  additionalProperties: false,
  properties: {
    name: { type: 'string', maxLength: 30 },
    query: { type: 'string', maxLength: 4000 },
    columns: {
      type: 'object',
      additionalProperties: false,
      properties: {
        order: { type: 'array', maxItems: 500, items: { type: 'string', maxLength: 64 } },
        display: {
          type: 'object',
          maxProperties: 500,
          propertyNames: { maxLength: 64 },
          additionalProperties: { type: 'boolean' },
        },
      },
    },
  },
});

async function readViews({ db, caller }: Context, page: Page): Promise<SavedView[]> {
  const views = await emptyOnSqlError(
    selectRecords<SavedView>(db, TABLE, { login: caller.login, page: page.id }),
  );
  return sortedByName(views).map(({ name, query, columns }) => ({ name, query, columns }));
}

/** The page with the columns of the caller's named view, falling back to their personal columns. */
export async function personalPageView(context: Context, page: Page, name = ''): Promise<PageView> {
  const view = pageView(page, context);
  if (context.caller.kind === PUBLIC) return view;
  const views = await readViews(context, page);
  const chosen = find(views, { name }) ?? find(views, { name: '' });
  return {
    ...view,
    columns: arrange(view.columns, chosen?.columns ?? {}),
    personal: { defaults: arrangementOf(view.columns), saved: views.filter((each) => each.name !== '') },
  };
}

function storeView(context: Context, page: Page, name: string, view?: SavedView): Promise<void> {
  return runInTransaction(context, async (transactionContext) => {
    const key = { login: context.caller.login, page: page.id, name };
    await acquireAdvisoryLock(transactionContext.db, `${TABLE} ${key.login}`);
    const others = (await readViews(transactionContext, page)).filter(
      (each) => ![name, ''].includes(each.name),
    );
    if (view && name && others.length >= MAX_VIEWS)
      throw new RequestError(
        'tooManyRows',
        msg('每个页面最多保存 {limit} 个视图，请先删除不用的', { limit: MAX_VIEWS }),
      );
    await replaceRecords(transactionContext.db, TABLE, key, view ? [view] : []);
    const auditAction = view ? '保存个人视图' : '删除个人视图';
    await writeAuditLog(transactionContext, [
      {
        action: `${page.id}/view`,
        pageTitle: page.title,
        auditAction,
        label: name,
        after: view as Values | undefined,
      },
    ]);
    await saveReply({}, transactionContext);
  });
}

export async function saveView(context: Context, page: Page, body: unknown): Promise<void> {
  const [problem] = validateView(body as Values);
  if (problem)
    throw new RequestError(
      'invalid',
      msg('{title}：{message}', { title: problem.field || 'JSON', message: problem.message }),
    );
  const { name = '', query = '', columns = {} } = body as Partial<SavedView>;
  const view = { name: stripUnstorable(name).trim(), query: stripUnstorable(query), columns };
  await storeView(context, page, view.name, view);
}

export function deleteView(context: Context, page: Page, name: string): Promise<void> {
  return storeView(context, page, stripUnstorable(name));
}
