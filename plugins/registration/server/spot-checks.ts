import {
  acquireAdvisoryLock,
  allOf,
  type Effect,
  getOrThrow,
  insertUnchecked,
  msg,
  type Path,
  prefixOf,
  queryRows,
  RequestError,
  selectRowsSql,
  sql,
  type Values,
} from 'qiping/plugin';
import { STATUS } from '../../archive/index.ts';

/** Picks cylinders at random from those in the caller's scope that have no open spot check. */
export const drawSample: Effect = async (draws, context) => {
  const entity = getOrThrow(context.catalog.entities, 'cylinder');
  const path = (name: string): Path => [getOrThrow(entity.fields, name)];
  await acquireAdvisoryLock(context.db, 'spot_check');
  for (const { id: drawId, divisionCode, stationId, since, sampleSize } of draws) {
    const where = allOf(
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
    const sample = await queryRows<Values>(
      context.db,
      sql`
      select id as "cylinderId", barcode as "cylinderBarcode"
      from (${selectRowsSql(context, 'cylinder', { matching: where, fields: ['barcode'] })}) candidate
      where not exists (select from spot_check where cylinder_id = candidate.id and state in (0, 2))
      order by random() limit ${sampleSize}`,
    );
    if (sample.length === 0) throw new RequestError('conflict', msg('这个范围内没有可以抽查的气瓶'));
    await insertUnchecked(
      context,
      'spotCheck',
      sample.map((row) => ({ ...row, drawId })),
    );
  }
};
