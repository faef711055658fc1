/** What fillings and checks have in common, whether a device, the desk, a form or a file brings them. */
import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { compact, groupBy, partition } from 'lodash-es';
import { named } from '../../../engine/schema/fields.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf } from '../../../engine/server/database/database.ts';
import { columnOf } from '../../../engine/server/database/tables.ts';
import type { Context } from '../../../engine/server/platform.ts';
import { type Draft, isSound, type Remark, type Writing } from '../../../engine/server/write/draft.ts';
import { UPLOAD } from '../protocol.ts';
import type { Verdict } from '../verdicts.ts';

export interface RecordKind {
  entity: string;
  /** The field that, with the station, is a record's identity. */
  guid: string;
  /** The fields that say when it happened, earliest first. */
  times: string[];
  /** The fields in which two records of one cylinder, station and moment must agree to be the same. */
  readings: string[];
}

export const FILLING: RecordKind = {
  entity: 'filling',
  guid: 'fillingGuid',
  times: ['beginTime', 'endTime'],
  readings: ['endWeight', 'fillingPressure'],
};
export const CHECK: RecordKind = {
  entity: 'fillingCheck',
  guid: 'guid',
  times: ['time'],
  readings: ['passed'],
};

export function agreeInReadings({ readings }: RecordKind, one: Values, other: Values): boolean {
  return readings.every((name) => (one[name] || 0) === (other[name] || 0));
}

export function faultInTimes(values: Values, times: string[], now: Date): Remark | undefined {
  const latest = now.getTime() + UPLOAD.minutesAhead * 60_000;
  let earliest = -Infinity;
  for (const field of times.filter((name) => values[name])) {
    const time = Date.parse(String(values[field]));
    if (time < earliest) return { field, message: phrase('早于开始时间') };
    if (time > latest)
      return {
        field,
        message: phrase('比现在晚了 {minutes} 分钟以上，请校对时间', { minutes: UPLOAD.minutesAhead }),
      };
    earliest = time;
  }
  return undefined;
}

/** Those of these guids that the station has used, voided records included, each with its verdicts. */
export async function storedGuids(
  { db, catalog }: Context,
  kind: RecordKind,
  stationId: number,
  guids: string[],
): Promise<Map<string, Verdict[]>> {
  const { table, fields } = named(catalog.entities, kind.entity);
  const column = sql.id(columnOf(named(fields, kind.guid)));
  const rows = await rowsOf<{ guid: string; verdicts?: Verdict[] }>(
    db,
    sql`
    select ${column} as guid ${fields.has('verdicts') ? sql`, verdicts` : sql``} from ${sql.id(table)}
    where station_id = ${stationId} and ${column} = any (${guids}::text[])`,
  );
  return new Map(rows.map(({ guid, verdicts = [] }) => [guid, verdicts]));
}

/** Checks the times and guids of new records from a form or a file, and gives the sound ones. A guid may be left out. */
export async function admitTyped(writing: Writing, kind: RecordKind, drafts: Draft[]): Promise<Draft[]> {
  const fresh = drafts.filter(({ before }) => !before);
  const [given, nameless] = partition(fresh, ({ values }) => values[kind.guid]);
  for (const [stationId, own] of Object.entries(groupBy(given, 'values.stationId'))) {
    const guids = own.map(({ values }) => String(values[kind.guid]));
    const used = await storedGuids(writing, kind, Number(stationId), guids);
    own.forEach(({ problems }, index) => {
      const guid = guids[index] ?? '';
      if (used.has(guid))
        problems.push({ field: kind.guid, message: phrase('已被另一条记录使用，或这条记录已经作废') });
      used.set(guid, []);
    });
  }
  for (const { values } of nameless) values[kind.guid] = randomUUID();
  for (const { values, problems } of fresh)
    problems.push(...compact([faultInTimes(values, kind.times, writing.now)]));
  return fresh.filter(isSound);
}
