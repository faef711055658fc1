/** What the archive derives and refuses whenever a cylinder is added, changed or imported. */
import { sql } from 'kysely';
import { uniq } from 'lodash-es';
import { formatInstant, monthOf } from '../../../engine/schema/calendar.ts';
import type { Values } from '../../../engine/schema/json.ts';
import { phrase } from '../../../engine/schema/phrase.ts';
import { rowsOf, type Sql } from '../../../engine/server/database/database.ts';
import type { SaveRule } from '../../../engine/server/plugin.ts';
import { type Draft, touches } from '../../../engine/server/write/draft.ts';
import { type Dates, endOfLife, faultInDates, latestNextInspection } from '../service-life.ts';
import { type Build, rate } from '../specs.ts';
import { type Kind, loadRuleBook, type RuleBook } from './rule-book.ts';

const VEHICLE = 3;
const APPROVED = 3;
const NORMAL = 0;
const DELETED = 8;

const DATE_INPUTS = ['typeId', 'mediumId', 'makeDate', 'lastInspectionDate', 'isAssessed'];

interface Home {
  id: number;
  divisionCode: string;
  regulatorName: string | null;
}

async function homesOf(
  db: Sql,
  table: 'station' | 'department',
  ids: unknown[],
): Promise<Map<unknown, Home>> {
  const homes = await rowsOf<Home>(
    db,
    sql`
    select unit.id, division_code as "divisionCode", regulator_name as "regulatorName"
    from ${sql.id(table)} unit left join regulator using (division_code)
    where unit.id in (select value::bigint from json_array_elements_text(${JSON.stringify(uniq(ids))}::json))`,
  );
  return new Map(homes.map((home) => [home.id, home]));
}

function kindOf({ typeId, mediumId }: Values, { kinds }: RuleBook): Kind | undefined {
  return kinds.find((kind) => kind.typeId === typeId && kind.mediumId === mediumId);
}

/** A next inspection that only followed from the other dates, and that this edit leaves alone, goes on following. */
function keepsFollowing(draft: Draft, book: RuleBook): boolean {
  const { before } = draft;
  const kind = before && kindOf(before, book);
  if (!kind || touches(draft, 'nextInspectionDate')) return false;
  return before.nextInspectionDate === latestNextInspection(before as unknown as Dates, kind);
}

function settleDates(draft: Draft, kind: Kind, thisMonth: string): void {
  const { values, problems } = draft;
  const dates = values as unknown as Dates;
  const fault = faultInDates(dates, kind, thisMonth);
  if (fault) problems.push(fault);
  values.scrapDate = endOfLife(dates, kind);
  values.nextInspectionDate ??= latestNextInspection(dates, kind);
}

function settleRating({ values, warnings }: Draft, { specs }: RuleBook): void {
  const { warning, ...rating } = rate(values as unknown as Build, specs);
  Object.assign(values, rating);
  if (warning) warnings.push({ field: 'spec', message: warning });
}

/** A stored row is judged again only where it changes, so that a corrected rule does not block an edit of its remark. */
function settleKind(draft: Draft, book: RuleBook, thisMonth: string): void {
  const { values, problems } = draft;
  const kind = kindOf(values, book);
  if (!kind) {
    const media = book.kinds
      .filter(({ typeId }) => typeId === values.typeId)
      .map(({ mediumName }) => phrase(mediumName));
    if (touches(draft, 'typeId', 'mediumId'))
      problems.push({ field: 'mediumId', message: phrase('这个品种只能充装：{media}', { media }) });
    return;
  }
  values.category = kind.category;
  if (touches(draft, ...DATE_INPUTS) && keepsFollowing(draft, book)) values.nextInspectionDate = null;
  if (touches(draft, ...DATE_INPUTS, 'nextInspectionDate')) settleDates(draft, kind, thisMonth);
  if (touches(draft, 'typeId', 'mediumId', 'spec', 'volume', 'nominalWorkingPressure'))
    settleRating(draft, book);
}

function checkNewcomer({ values, problems, warnings }: Draft): void {
  if (values.cylinderStatus === DELETED)
    problems.push({ field: 'cylinderStatus', message: phrase('不能登记已删除的气瓶') });
  const lacking =
    values.category === VEHICLE ? ['departmentId', 'plateNum'].filter((field) => !values[field]) : [];
  for (const field of lacking) warnings.push({ field, message: phrase('车用气瓶应填写，请尽快补上') });
}

export const cylinderRule: SaveRule = async (drafts, { db, now, caller }) => {
  const book = await loadRuleBook(db);
  const stations = await homesOf(
    db,
    'station',
    drafts.map(({ values }) => values.stationId),
  );
  const departments = await homesOf(
    db,
    'department',
    drafts.map(({ values }) => values.departmentId),
  );
  const [thisMonth, auditTime] = [monthOf(now), formatInstant(now)];

  for (const draft of drafts) {
    const { values, before } = draft;
    settleKind(draft, book, thisMonth);
    // A vehicle's cylinder is at home where its user unit is. A unit that is new takes the station's division.
    const home =
      (values.category === VEHICLE && departments.get(values.departmentId)) || stations.get(values.stationId);
    values.divisionCode = home?.divisionCode;
    if (before ? touches(draft, 'cylinderStatus') : values.cylinderStatus !== NORMAL)
      Object.assign(values, { statusUser: caller.name, statusTime: auditTime });
    if (before) continue;
    checkNewcomer(draft);
    // The automatic audit approves every valid row, an overdue one too: it is registered so that it shows as overdue.
    Object.assign(values, {
      approvalStatus: APPROVED,
      auditRegulatorName: home?.regulatorName,
      auditPersonName: '自动审核',
      auditTime,
    });
  }
};
