import { msg, queryRows, RequestError, type Sql, sql } from 'qiping/plugin';
import { isDivision } from '../../china/index.ts';
import type { Area } from './geojson.ts';

/**
 * Reads a division with those one level below it. Their names are public, so no scope applies. Where districts lie
 * directly under their province, the province is returned for the city code that the districts' codes imply.
 */
export async function readMapArea(db: Sql, code: string): Promise<Area> {
  const known = isDivision(code) ? code : null;
  const [area] = await queryRows<Area>(
    db,
    sql`
    select division_code as code, division_name as name, (
      select coalesce(json_agg(json_build_object('code', division_code, 'name', division_name) order by division_code), '[]')
      from division where parent_id = area.id) as divisions
    from division area
    where division_code = ${known} or id in (select parent_id from division where left(division_code, 4) || '00' = ${known})
    order by level desc limit 1`,
  );
  if (area) return area;
  throw new RequestError('notFound', msg('本平台没有代码为“{code}”的行政区划', { code }));
}
