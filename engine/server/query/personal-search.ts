/** A search by a masked field tells whose value it is, or that it is nobody's. So it is logged, like a reveal. */
import { compact } from 'lodash-es';
import { mask, withoutHiddenFields } from '../../schema/access.ts';
import type { Entity, Field, List } from '../../schema/model.ts';
import { writeAuditLog } from '../audit-log.ts';
import type { ParamsContext } from '../request-context.ts';
import type { Context } from '../runtime.ts';

/** What the log may show of a value that was searched for. Its readers may not be allowed to reveal it. */
export function loggedValue(text: string, { personal }: Pick<Field, 'personal'>): string {
  return personal ? mask(text, personal) : text;
}

/** Call it before the search. It writes nothing unless one of the fields is personal. */
export async function logPersonalSearch(
  context: Context,
  entity: Entity,
  pageTitle: string,
  searches: { field: Field; text: string }[],
): Promise<void> {
  const changes = searches
    .filter(({ field }) => field.personal)
    .map(({ field, text }) => ({ name: field.title, value: loggedValue(text, field) }));
  if (changes.length === 0) return;
  await writeAuditLog(context, [
    {
      action: 'searchPersonal',
      category: 'reveal',
      pageTitle,
      auditAction: '按个人信息查找',
      entity: entity.name,
      changes,
    },
  ]);
}

/** Logs the request's use of the list's personal filters. */
export function logPersonalFilters(context: ParamsContext, list: List, pageTitle: string): Promise<void> {
  const searches = withoutHiddenFields(list, context.caller)
    .filters.filter(({ field }) => field.personal)
    .flatMap(({ field, name }) => compact([context.params.one(name)]).map((text) => ({ field, text })));
  return logPersonalSearch(context, list.entity, pageTitle, searches);
}
