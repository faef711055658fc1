import { map } from 'lodash-es';
import { type Effect, type EntityRow, queryRows, sql } from 'qiping/plugin';
import { updateDerivedCylinderFields } from '../../archive/server/index.ts';

const [NO_RETAINING_VALVE, RETAINING_VALVE] = [0, 1];

/**
 * Sets each valve's replacement date to the day that the next one was fitted, and copies the current valve's type to
 * the cylinder.
 */
export const lineUpValves: Effect = async (rows, context) => {
  const fitted = await queryRows<Pick<EntityRow<'valve'>, 'cylinderId' | 'isRetaining'>>(
    context.db,
    sql`
    with lined as (
      update valve set replace_date = next_date from (
        select id, lead(fit_date) over (partition by cylinder_id order by fit_date, id) as next_date
        from valve where cylinder_id in (${sql.join(map(rows, 'cylinderId'))})) later
      where later.id = valve.id returning valve.*)
    select cylinder_id as "cylinderId", is_retaining as "isRetaining" from lined where replace_date is null`,
  );
  await updateDerivedCylinderFields(
    context,
    fitted.map(({ cylinderId, isRetaining }) => ({
      id: cylinderId,
      isInstalledPressureRetainingValue: isRetaining ? RETAINING_VALVE : NO_RETAINING_VALVE,
    })),
  );
};
