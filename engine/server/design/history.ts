import { sql } from 'kysely';
import { formatInstant } from '../../schema/calendar.ts';
import type { JsonObject } from '../../schema/json.ts';
import { msg } from '../../schema/messages.ts';
import { queryRows } from '../database/database.ts';
import { RequestError } from '../errors.ts';
import { selectRecords } from '../records.ts';
import { inDisplayOrder, applyPatch } from '../../schema/design/page-patch.ts';
import type { Version, VersionChange } from '../../schema/design/protocol.ts';
import type { DesignTarget } from './design-target.ts';

export const VERSIONS = 'qiping.page_version';

const MAX_VERSIONS = 100;

export async function readHistory({ context: { db, t }, location }: DesignTarget): Promise<Version[]> {
  const versions = await queryRows<Version>(
    db,
    sql`
    select number, time, user_name as "userName", deed, note from qiping.page_version
    where division_code = ${location.divisionCode} and page = ${location.page} order by number desc limit ${MAX_VERSIONS}`,
  );
  return versions.map((each) => ({ ...each, deed: t(each.deed), time: formatInstant(new Date(each.time)) }));
}

/** Applies that version's patch to today's base page. Version 0 is the page with no edit. */
export async function readPageVersion(target: DesignTarget, number: number): Promise<JsonObject | undefined> {
  const { context, location, base } = target;
  const [version] = await selectRecords<{ patch: JsonObject | null }>(context.db, VERSIONS, {
    ...location,
    number,
  });
  if (number > 0 && !version)
    throw new RequestError('notFound', msg('这个页面没有第 {number} 版', { number }));
  if (version?.patch) return applyPatch(base, version.patch);
  return base && inDisplayOrder(base);
}

export async function readVersionChange(target: DesignTarget, number: number): Promise<VersionChange> {
  const after = await readPageVersion(target, number);
  return { before: await readPageVersion(target, number - 1), after };
}
