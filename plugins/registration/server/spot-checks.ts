import { sql } from 'kysely';
import { allOf, inService } from '../../../engine/schema/conditions.ts';
import { prefixOf } from '../../../engine/schema/division.ts';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import type { Path } from '../../../engine/schema/model.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf, takeTurn } from '../../../engine/server/database/database.ts';
import type { Effect } from '../../../engine/server/plugin.ts';
import { selectAll, selectSql } from '../../../engine/server/query/query.ts';
import { Refusal } from '../../../engine/server/refusal.ts';
import { addRows } from '../../../engine/server/write/revise.ts';
import { STATUS } from '../../archive/codes.ts';

/** Picks cylinders at random from those in the caller's scope that have no open spot check. */
export const drawSample: Effect = async (draws, writing) => {
  const entity = named(writing.catalog.entities, 'cylinder');
  const path = (name: string): Path => [named(entity.fields, name)];
  await takeTurn(writing.db, 'spot_check');
  for (const { id: drawId, divisionCode, stationId, since, sampleSize } of draws) {
    const where = allOf(
      inService(entity),
      { kind: 'in', path: path('cylinderStatus'), values: [STATUS.normal] },
      {
        kind: 'compare',
        path: path('divisionCode'),
        op: 'startsWith',
        value: prefixOf(String(divisionCode)),
      },
      stationId ? { kind: 'in', path: path('stationId'), values: [Number(stationId)] } : undefined,
      since ? { kind: 'compare', path: path('auditTime'), op: 'gte', value: String(since) } : undefined,
    );
    const drawn = await rowsOf<Values>(
      writing.db,
      sql`
      select id as "cylinderId", barcode as "cylinderBarcode"
      from (${selectSql({ entity, where, select: selectAll(path('barcode')) }, writing)}) candidate
      where not exists (select from spot_check where cylinder_id = candidate.id and state in (0, 2))
      order by random() limit ${sampleSize}`,
    );
    if (drawn.length === 0) throw new Refusal('conflict', phrase('这个范围内没有可以抽查的气瓶'));
    await addRows(
      writing,
      'spotCheck',
      drawn.map((row) => ({ ...row, drawId })),
    );
  }
};
