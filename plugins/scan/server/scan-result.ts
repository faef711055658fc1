/** Builds what the public is told about a cylinder that they have scanned. */
import { compact, pick } from 'lodash-es';
import {
  queryReadOnly,
  allOf,
  caseKey,
  type Context,
  type Entity,
  findStoredRows,
  getOrThrow,
  NEVER,
  rowsAllowingAction,
  sql,
  withoutScope,
} from 'qiping/plugin';
import { CONDEMNED, STATUS } from '../../archive/index.ts';
import { Facts } from '../../filling/server/index.ts';
import type { Verdict } from '../../filling/index.ts';
import { findCurrentVerdicts } from './current-verdicts.ts';
import { scanSections } from './extension-points.ts';
import type { Section } from './phone-page.ts';
import { emptySectionText, fieldCondition, type PublicRow, readNewestPublicRow } from './public-rows.ts';

export interface ScanResult {
  /** As the archive spells it, or as it was scanned if no cylinder can be shown. */
  barcode: string;
  tone: 'safe' | 'caution' | 'unsafe';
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

/** Builds the result for a barcode that is unknown, replaced or not public. */
async function buildNotFoundResult(
  context: Context,
  barcode: string,
  isRegistered: boolean,
): Promise<ScanResult> {
  const { t } = context;
  if (isRegistered)
    return {
      barcode,
      tone: 'caution',
      headline: t('无法在此查询'),
      reasons: [t('这只气瓶所在的地区没有开放公众查询，请向充装单位或市场监督管理部门核实')],
      sections: [],
    };
  const [replaced] = await queryReadOnly(
    context,
    sql`select from cylinder_past past join cylinder on cylinder.id = cylinder_id 
      where upper(past.barcode) = ${caseKey(barcode)} and cylinder.barcode <> past.barcode limit 1`,
  );
  const reason = replaced ? t('这张标签已经作废，请扫描瓶上的新标签') : t('查不到这只气瓶的登记档案');
  return { barcode, tone: 'unsafe', headline: t('请勿使用'), reasons: [reason], sections: [] };
}

/** The page uses the permissions of the public query, so it shows nothing where that is switched off. */
export async function buildScanResult(context: Context, barcode: string): Promise<ScanResult> {
  const { catalog, caller, t } = context;
  const [cylinders, fillings, inspections] = ['cylinder', 'filling', 'inspection'].map((name) =>
    getOrThrow(catalog.entities, name),
  ) as [Entity, Entity, Entity];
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

  const { barcodes, found } = await findCurrentVerdicts(context, cylinder);
  // The scan may have come from another cylinder, whose barcode differs in letter case alone.
  for (const other of compact(facts.caseVariantsOf(barcode).map((each) => facts.cylinderAt(each, Infinity))))
    found.push(...(await findCurrentVerdicts(context, other)).found);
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
    allOf(
      fieldCondition(inspections, 'cylinderId', cylinder.id),
      isScrapped ? fieldCondition(inspections, 'result', CONDEMNED) : undefined,
    ),
    isScrapped ? ['inspectionDay', 'stationName', 'result'] : ['stationName', 'result'],
    'inspectionDay',
  );
  const [station] = await findStoredRows(
    withoutScope(context, 'a scan names the station that owns the cylinder'),
    'station',
    'id',
    [cylinder.stationId],
  );
  const addedSections = await Promise.all(
    scanSections.list(context).map((build) => build(context, cylinder.id, station)),
  );

  const [dangers, cautions] = [DANGERS, CAUTIONS].map((texts) =>
    Object.values<string>(pick(texts, found)).map((text) => t(text)),
  ) as [string[], string[]];
  const tone = dangers.length > 0 ? 'unsafe' : cautions.length > 0 ? 'caution' : 'safe';
  return {
    barcode: cylinder.barcode,
    tone,
    headline: { safe: t('可以使用'), caution: t('可以使用，但请留意'), unsafe: t('请勿使用') }[tone],
    reasons: tone === 'safe' ? [t('已登记，在检验有效期和使用年限内')] : [...dangers, ...cautions],
    sections: [
      { title: t('气瓶与产权'), facts: owner.facts },
      {
        title: t('最近一次充装'),
        facts: filling.facts,
        emptyText: emptySectionText(context, station?.showsFillings, t('没有充装记录')),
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
      ...addedSections,
    ],
  };
}
