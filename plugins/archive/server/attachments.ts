/** Rows that users attach to a cylinder by its barcode: entries in the blacklist, and valves. */
import { sql } from 'kysely';
import { keyBy, map } from 'lodash-es';
import { dayOf } from '../../../engine/schema/calendar.ts';
import { named } from '../../../engine/schema/fields.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import type { Effect, SaveRule } from '../../../engine/server/plugin.ts';
import { readRows } from '../../../engine/server/query/read.ts';
import { amendCylinders } from './changes.ts';

const [NO_RETAINING_VALVE, RETAINING_VALVE] = [0, 1];

/** Finds the cylinder among the caller's own. */
export const ofCylinder: SaveRule = async (drafts, writing) => {
  const entity = named(writing.catalog.entities, 'cylinder');
  const barcode = named(entity.fields, 'barcode');
  const fresh = drafts.filter(({ before }) => !before);
  const values = fresh.map((draft) => String(draft.values.cylinderBarcode));
  const found = keyBy(
    await readRows(writing, { entity, where: { kind: 'in', path: [barcode], values }, select: { barcode } }),
    'barcode',
  );
  for (const draft of fresh) {
    const typed = String(draft.values.cylinderBarcode);
    if (Object.hasOwn(found, typed)) draft.values.cylinderId = found[typed]?.id;
    else
      draft.problems.push({
        field: 'cylinderBarcode',
        message: phrase('{barcode} 没有档案，或不在您的权限范围内', { barcode: typed }),
      });
  }
};

export const markBlacklisted: Effect = (rows, writing) =>
  amendCylinders(
    writing,
    rows.map(({ cylinderId, state }) => ({ id: Number(cylinderId), blackList: state === 'active' })),
  );

export const valveRule: SaveRule = async (drafts, writing) => {
  await ofCylinder(drafts, writing);
  for (const { values, problems } of drafts) {
    if (String(values.fitDate) > dayOf(writing.now))
      problems.push({ field: 'fitDate', message: phrase('不能晚于今天') });
  }
};

/** Each valve is replaced on the day that the next is fitted, and the cylinder has what the last one has. */
export const lineUpValves: Effect = async (rows, writing) => {
  const fitted = await rowsOf<{ id: number; isRetaining: boolean }>(
    writing.db,
    sql`
    with lined as (
      update valve set replace_date = next_date from (
        select id, lead(fit_date) over (partition by cylinder_id order by fit_date, id) as next_date
        from valve where cylinder_id in (${sql.join(map(rows, 'cylinderId'))})) later
      where later.id = valve.id returning valve.*)
    select cylinder_id as id, is_retaining as "isRetaining" from lined where replace_date is null`,
  );
  await amendCylinders(
    writing,
    fitted.map(({ id, isRetaining }) => ({
      id,
      isInstalledPressureRetainingValue: isRetaining ? RETAINING_VALVE : NO_RETAINING_VALVE,
    })),
  );
};
