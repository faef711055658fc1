/** The rules that fillings and checks share, whether they come from a device, the desk, a form or a file. */
import { randomUUID } from 'node:crypto';
import { compact, groupBy, partition, reject } from 'lodash-es';
import {
  columnOf,
  type Context,
  displayValue,
  type Draft,
  type FieldProblem,
  findStoredDuplicates,
  getOrThrow,
  isValidDraft,
  msg,
  NEVER,
  queryEntityRows,
  sql,
  type Values,
  type WriteContext,
} from 'qiping/plugin';
import { UPLOAD } from '../protocol.ts';
import type { Verdict } from '../verdicts.ts';

export interface RecordKind {
  entity: string;
  /** The field that identifies a record within its station. */
  guid: string;
  /** The fields that say when it happened, earliest first. */
  times: string[];
  /** Two records of the same cylinder, station and time are duplicates only if these fields are equal too. */
  readings: string[];
  /** The fields that the server fills in where a record leaves them out, or that are added afterwards. */
  completed: string[];
}

export const FILLING: RecordKind = {
  entity: 'filling',
  guid: 'fillingGuid',
  times: ['beginTime', 'endTime'],
  readings: ['endWeight', 'fillingPressure'],
  completed: [
    'fillingWeight',
    'plateNumber',
    'deliveryTime',
    'deliveryOperator',
    'deliveryUser',
    'deliveryAddress',
  ],
};
export const CHECK: RecordKind = {
  entity: 'fillingCheck',
  guid: 'guid',
  times: ['time'],
  readings: ['passed'],
  completed: [],
};

export function haveSameReadings(readings: string[], one: Values, other: Values): boolean {
  return readings.every((name) => (one[name] || 0) === (other[name] || 0));
}

export function validateRecordTimes(values: Values, times: string[], now: Date): FieldProblem | undefined {
  const latest = now.getTime() + UPLOAD.minutesAhead * 60_000;
  let earliest = -Infinity;
  for (const field of times.filter((name) => values[name])) {
    const time = Date.parse(String(values[field]));
    if (time < earliest) return { field, message: msg('早于开始时间') };
    if (time > latest)
      return {
        field,
        message: msg('比现在晚了 {minutes} 分钟以上，请校对时间', { minutes: UPLOAD.minutesAhead }),
      };
    earliest = time;
  }
  return undefined;
}

/** The station's records that have one of these guids, voided ones included, by guid. */
export async function findRecordsByGuid(
  context: Context,
  kind: RecordKind,
  stationId: number,
  guids: string[],
): Promise<Map<string, Values>> {
  const entity = getOrThrow(context.catalog.entities, kind.entity);
  const column = sql.id(columnOf(getOrThrow(entity.fields, kind.guid)));
  const rows = await queryEntityRows(
    context,
    entity.name,
    sql`select * from ${sql.table(entity.table)} where station_id = ${stationId} and ${column} = any (${guids}::text[])`,
  );
  return new Map(rows.map((row) => [String(row[kind.guid]), row]));
}

/**
 * Importing a file again does not bring back a voided record. A row with different readings is a correction, and is
 * accepted.
 */
export async function rejectVoidedRecords(
  context: WriteContext,
  readings: string[],
  drafts: Draft[],
): Promise<void> {
  const { identity, retired = NEVER } = context.entity;
  const entity = { ...context.entity, identity: identity && { ...identity, where: retired } };
  for (const [{ values, problems }, { row, key }] of await findStoredDuplicates(
    { ...context, entity },
    reject(drafts, 'before'),
  ))
    if (row && haveSameReadings(readings, row, values))
      problems.push({ field: key.fields[0]?.name, message: msg('这条记录已经作废') });
}

/**
 * A person who types impossible weights can read the scale again. An overfill is stored anyway, because it is the
 * evidence.
 */
export function validateWeights({ verdicts }: Values): FieldProblem | undefined {
  const has = (verdict: Verdict): boolean => (verdicts as Verdict[]).includes(verdict);
  return has('badReading') && !has('overWeight') && !has('overPressure')
    ? { field: 'endWeight', message: msg('应是总重，不能小于皮重、充前重量或充装量') }
    : undefined;
}

/** The preview shows the verdicts, since a station cannot void a record that has one. */
export function warnOfVerdicts({ entity }: WriteContext, { values, warnings }: Draft): void {
  const kind = getOrThrow(entity.fields, 'verdicts');
  const verdicts = (values.verdicts as Verdict[]).map((verdict) => msg(String(displayValue(verdict, kind))));
  if (verdicts.length > 0) warnings.push({ field: 'verdicts', message: msg('{verdicts}', { verdicts }) });
}

/**
 * Validates the times and guids of new records from a form or a file, and returns the valid ones. A missing guid is
 * generated.
 */
export async function validateEnteredRecords(
  context: WriteContext,
  kind: RecordKind,
  drafts: Draft[],
): Promise<Draft[]> {
  await rejectVoidedRecords(context, kind.readings, drafts);
  const created = drafts.filter((draft) => !draft.before && isValidDraft(draft));
  const [given, withoutGuid] = partition(created, ({ values }) => values[kind.guid]);
  for (const [stationId, own] of Object.entries(groupBy(given, 'values.stationId'))) {
    const guids = own.map(({ values }) => String(values[kind.guid]));
    const used = await findRecordsByGuid(context, kind, Number(stationId), guids);
    own.forEach(({ problems }, index) => {
      const guid = guids[index] ?? '';
      if (used.has(guid))
        problems.push({ field: kind.guid, message: msg('已被另一条记录使用，或这条记录已经作废') });
      used.set(guid, {});
    });
  }
  for (const { values } of withoutGuid) values[kind.guid] = randomUUID();
  for (const { values, problems } of created)
    problems.push(...compact([validateRecordTimes(values, kind.times, context.now)]));
  return created.filter(isValidDraft);
}
