/** Builds what the public is told about a cylinder that they have scanned. */
import { sql } from 'kysely';
import { compact, pick } from 'lodash-es';
import { canSee, rowsAllowingAction } from '../../../engine/schema/access.ts';
import { dayOf } from '../../../engine/schema/calendar.ts';
import { allOf, notRetired } from '../../../engine/schema/conditions.ts';
import { displayValue } from '../../../engine/schema/field-types/index.ts';
import { getOrThrow } from '../../../engine/schema/fields.ts';
import type { Row, Scalar } from '../../../engine/schema/json.ts';
import { caseKey } from '../../../engine/schema/letter-case.ts';
import { type Comparison, type Condition, type Entity, NEVER } from '../../../engine/schema/model.ts';
import { kindView } from '../../../engine/schema/view/value-view.ts';
import { queryRows } from '../../../engine/server/database/database.ts';
import type { Context } from '../../../engine/server/runtime.ts';
import { type Query, selectAll, selectSql } from '../../../engine/server/query/query.ts';
import { formatRows } from '../../../engine/server/query/read.ts';
import { findUnscoped } from '../../../engine/server/write/related-rows.ts';
import { APPROVAL, CONDEMNED, STATUS } from '../../archive/codes.ts';
import { Facts } from '../../filling/server/facts.ts';
import type { Verdict } from '../../filling/verdicts.ts';
import { findCurrentVerdicts } from './current-verdicts.ts';
import type { Section } from './phone-page.ts';

export interface ScanResult {
  tone: 'safe' | 'heed' | 'unsafe';
  headline: string;
  reasons: string[];
  /** Empty if no cylinder can be shown. */
  sections: Section[];
}

const DANGERS: Partial<Record<Verdict, string>> = {
  scrapped: '已报废或超过使用年限',
  expired: '已超过检验期限',
  notInUse: '登记状态不是在用',
  blacklisted: '已被监管部门列入黑名单',
  overWeight: '最近一次充装超量',
  overPressure: '最近一次充装超压',
  specDiffer: '最近一次充装的介质或规格与档案不符',
  failedCheck: '最近一次检查不合格',
};

const CAUTIONS: Partial<Record<Verdict, string>> = {
  noCertificate: '没有本地的使用登记证',
  thirdParty: '最近一次不是由产权单位充装的',
  licenceExpired: '最近一次充装时，充装单位的许可证已过期',
  unlicensedMedium: '最近一次充装的介质不在充装单位的许可范围内',
  badReading: '最近一次充装的重量记录不可信',
};

interface PublicRow {
  row?: Row;
  facts: Section['facts'];
}

/** Reads the newest row that the public may see, and formats these of its fields. */
async function readNewestPublicRow(
  context: Context,
  entity: Entity,
  where: Condition,
  names: string[],
  by = 'id',
): Promise<PublicRow> {
  const { t, caller } = context;
  const fields = compact(names.map((name) => entity.fields.get(name)));
  const query: Query = {
    entity,
    where: allOf(notRetired(entity), where),
    select: selectAll(fields),
    sort: { field: getOrThrow(entity.fields, by), order: 'desc' },
  };
  const [row] = formatRows(
    await queryRows<Row>(context.db, sql`${selectSql(query, context)} limit 1`),
    query,
    0,
    context,
  );
  const facts = fields
    .filter((field) => canSee(field, caller))
    .flatMap((field): PublicRow['facts'] => {
      const text = displayValue(row?.[field.name], { ...kindView(field, t), blankZero: true });
      return text === '' ? [] : [[t(field.title), `${text} ${field.unit ?? ''}`.trim()]];
    });
  return { row, facts };
}

function fieldCondition(entity: Entity, name: string, value: Scalar, op?: Comparison): Condition {
  const path = [getOrThrow(entity.fields, name)];
  return op ? { kind: 'compare', path, op, value } : { kind: 'in', path, values: [value] };
}

/** Builds the result for a barcode that is unknown, replaced or not public. */
async function buildNotFoundResult(
  context: Context,
  barcode: string,
  isRegistered: boolean,
): Promise<ScanResult> {
  const { t, db } = context;
  if (isRegistered)
    return {
      tone: 'heed',
      headline: t('无法在此查询'),
      reasons: [t('这只气瓶所在的地区没有开放公众查询，请向充装单位或市场监督管理部门核实')],
      sections: [],
    };
  const [replaced] = await queryRows(
    db,
    sql`select from cylinder_past past join cylinder on cylinder.id = cylinder_id 
      where upper(past.barcode) = ${caseKey(barcode)} and cylinder.barcode <> past.barcode limit 1`,
  );
  const reason = replaced ? t('这张标签已经作废，请扫描瓶上的新标签') : t('查不到这只气瓶的登记档案');
  return { tone: 'unsafe', headline: t('请勿使用'), reasons: [reason], sections: [] };
}

/** The page uses the permissions of the public query, so it shows nothing where that is switched off. */
export async function buildScanResult(context: Context, barcode: string): Promise<ScanResult> {
  const { catalog, caller, t, now } = context;
  const [cylinders, fillings, inspections, coverages] = ['cylinder', 'filling', 'inspection', 'coverage'].map(
    (name) => getOrThrow(catalog.entities, name),
  ) as [Entity, Entity, Entity, Entity];
  const facts = await Facts.read(context.db, ['cylinders', 'media'], [{ barcode, since: 0, until: 0 }]);
  const cylinder = facts.cylinderAt(barcode, Infinity);
  const open = allOf(
    rowsAllowingAction(catalog, caller, cylinders, 'detail') ?? NEVER,
    fieldCondition(cylinders, 'id', cylinder?.id ?? 0),
  );
  const read = (...names: string[]): Promise<PublicRow> =>
    readNewestPublicRow(context, cylinders, open, names);
  const owner = await read(
    'stationName',
    'typeName',
    'mediumName',
    'spec',
    'serialNumber',
    'plateNum',
    'issuedNo',
    'displayStatus',
  );
  if (!cylinder || !owner.row)
    return buildNotFoundResult(
      context,
      barcode,
      cylinder !== undefined && cylinder.status !== STATUS.deleted,
    );

  const day = dayOf(now);
  const { barcodes, found } = await findCurrentVerdicts(context, cylinder);
  // The scan may have come from another cylinder, whose barcode differs in letter case alone.
  for (const other of compact(facts.caseVariantsOf(barcode).map((each) => facts.cylinderAt(each, Infinity))))
    found.push(...(await findCurrentVerdicts(context, other)).found);
  const own = (entity: Entity): Condition => fieldCondition(entity, 'cylinderId', cylinder.id);
  const filling = await readNewestPublicRow(
    context,
    fillings,
    { kind: 'in', path: [getOrThrow(fillings.fields, 'cylinderBarcode')], values: barcodes },
    ['beginTime', 'stationName', 'fillingWeight', 'fillingPressure'],
    'beginTime',
  );
  // For a scrapped cylinder, earlier passes and the dates that they gave are hidden, because they no longer apply.
  const isScrapped = cylinder.status === STATUS.scrapped;
  const inspection = await readNewestPublicRow(
    context,
    inspections,
    allOf(own(inspections), isScrapped ? fieldCondition(inspections, 'result', CONDEMNED) : undefined),
    isScrapped ? ['inspectionDay', 'stationName', 'result'] : ['stationName', 'result'],
    'inspectionDay',
  );
  const inForce = allOf(
    own(coverages),
    fieldCondition(coverages, 'state', APPROVAL.approved),
    fieldCondition(coverages, 'startDate', day, 'lte'),
    fieldCondition(coverages, 'expiry', day, 'gte'),
  );
  const cover = await readNewestPublicRow(context, coverages, inForce, ['insurerName', 'expiry'], 'expiry');

  // A section that the station's tracing settings withhold must not look like a missing record.
  const [station] = await findUnscoped(context, 'station', 'id', [cylinder.stationId]);
  const emptyText = (isShown: unknown, text: string): string => (isShown ? text : t('此项未公示'));

  const [dangers, cautions] = [DANGERS, CAUTIONS].map((texts) =>
    Object.values<string>(pick(texts, found)).map((text) => t(text)),
  ) as [string[], string[]];
  const tone = dangers.length > 0 ? 'unsafe' : cautions.length > 0 ? 'heed' : 'safe';
  return {
    tone,
    headline: { safe: t('可以使用'), heed: t('可以使用，但请留意'), unsafe: t('请勿使用') }[tone],
    reasons: tone === 'safe' ? [t('已登记，在检验有效期和使用年限内')] : [...dangers, ...cautions],
    sections: [
      { title: t('气瓶与产权'), facts: owner.facts },
      {
        title: t('最近一次充装'),
        facts: filling.facts,
        emptyText: emptyText(station?.showsFillings, t('没有充装记录')),
      },
      {
        title: t('检验'),
        facts: [
          ...(isScrapped ? [] : (await read('lastInspectionDate', 'nextInspectionDate')).facts),
          ...inspection.facts,
        ],
        emptyText: isScrapped ? t('已报废，不再检验') : undefined,
      },
      {
        title: t('使用年限'),
        facts: (await read('makeDate', ...(isScrapped ? [] : ['scrapDate']), 'vendorName')).facts,
      },
      {
        title: t('保险'),
        facts: cover.facts,
        emptyText: emptyText(station?.showsInsurance, t('现在没有有效的保单')),
      },
    ],
  };
}
