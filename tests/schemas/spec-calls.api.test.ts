/**
 * Every call that the customer's specification names, in its order, under its verb and path.
 *
 * @module-tag sweep
 */
import { readFileSync } from 'node:fs';
import { map } from 'lodash-es';
import { describe, expect, test } from 'vitest';
import XLSX from 'xlsx';
import { useAccountCalls } from '../support/account-calls.ts';
import { useAccounts } from '../support/accounts.ts';
import { useCallChecks } from '../support/call-checks.ts';
import { useCity } from '../support/city.ts';
import { month, PARTICULARS, useOffice } from '../support/workflows.ts';
import { startWechat } from '../support/wechat.ts';

const wechat = await startWechat();
const city = useCity({
  schemas: {
    ...wechat.schemas,
    'regions/420100/templates/cylinder-query.json': { filters: { StationIds: { hidden: false } } },
    'regions/440900/templates/cylinder-query.json': { filters: { StationType: { hidden: true } } },
  },
});
const office = useOffice(city);
const { withToken } = useAccounts(city);
const { AUTH, JAVA } = useAccountCalls(city, wechat);
const {
  adds,
  answers,
  as,
  asking,
  changes,
  counts,
  edits,
  first,
  given,
  includes,
  lists,
  offers,
  removes,
  send,
  shows,
} = useCallChecks(city);

/** Their names do not say what they would do. */
const NOT_BUILT = ['GET Summary/Jsc_Presummary'];

const cylinders = (category, more = 'true') =>
  `cylinder where approval_status = 3 and category = ${category} and ${more}`;
const fillings = (category, more = 'true') =>
  `filling where state <> 'voided' and category = ${category} and ${more}`;
const judged = (...verdicts) => fillings(1, `verdicts && '{${verdicts}}'`);
/** The rows of a table that belong to a cylinder of the category. */
const ofCylinders = (table, category, more = 'true') =>
  `${table} join cylinder on cylinder.id = cylinder_id where cylinder.category = ${category} and ${more}`;
const inspections = (category, more) => ofCylinders('inspection', category, more ?? `state = 'effective'`);
const ofStations = (table, more = 'true') =>
  `${table} where station_id in (select id from station where station_type = 1) and ${more}`;
const having = (table, more = 'true') =>
  `cylinder where approval_status = 3 and id in (select cylinder_id from ${table} where ${more})`;
const IN_USE = cylinders(1, 'cylinder_status = 0 and not black_list');
const ABNORMAL = 'cylinder_status in (7, 9, 10)';
const REGISTERED = 'cylinder_status not in (5, 6, 8)';
const PENDING = 'cylinder where approval_status = 1';
const FILLED = having('filling', `state <> 'voided'`);
const BY_STATION = 'station_id';
const CHINA_MONTH = `to_char(begin_time at time zone 'Asia/Shanghai', 'YYYY-MM')`;
const REASON = '核查后处理';

const newCylinder = (barcode, { stationId, typeId, mediumId, vendorId }) => ({
  stationId,
  typeId,
  mediumId,
  vendorId,
  barcode,
  serialNumber: barcode,
  makeDate: month(-12),
  spec: 'YSP35.5',
});

const PUBLIC = {
  'GET PublicQuery/PublicQueryList': as(
    null,
    given(IN_USE, ({ id, barcode, serialNumber }) =>
      lists(`cylinder where id = ${id}`, {
        Barcode: barcode,
        SerialNumber: serialNumber,
        MakeDateStart: '1990-01',
        MakeDateEnd: month(),
        NextInspectionDateStart: '1990-01',
        NextInspectionDateEnd: '2099-12',
        PageIndex: 1,
      }),
    ),
  ),
  'GET CylinderFilling/FillingListByCylinderId': as(
    null,
    given(`${FILLED} and cylinder_status = 0`, ({ id, barcode }) =>
      lists(`filling where state <> 'voided' and cylinder_id = ${id}`, {
        CylinderId: id,
        Barcode: barcode,
        sumType: 0,
      }),
    ),
  ),
};

const ALL_REGISTERED = `cylinder where approval_status = 3 and ${REGISTERED}`;
const byDivision = async (ask) => {
  const { n } = (
    await city.sql(`select count(*)::int as n from ${ALL_REGISTERED} and division_code = '110105'`)
  )[0];
  await includes(
    { divisionCode: '110105', divisionName: '朝阳区', registerdCylinderCount: n },
    { DivisionCode: '110100' },
  )(ask);
};
const samples = async (ask) => {
  const { scrappedBarcode } = await ask({ CylinderCategory: 1 });
  expect(await first(`cylinder where barcode = '${scrappedBarcode}'`)).toMatchObject({
    category: 1,
    cylinderStatus: 2,
  });
};

const DASHBOARD = {
  'GET Summary/Summary': async (ask) => {
    const rows = await city.sql(`select from ${cylinders(1, REGISTERED)} and division_code = '110105'`);
    await answers(
      { registerdCylinderCount: rows.length },
      { CylinderCategory: 1, DivisionCode: '110105' },
    )(ask);
  },
  'GET Summary/random': samples,
  'GET Summary/jsc_QueryByDivision': byDivision,
  'GET Summary/NewFrontQueryByDivision': byDivision,
  'GET Summary/QR_Random': samples,
  'GET Summary/QRCylinderById': shows(IN_USE, 'barcode, serial_number, spec'),
  'GET DashboardWuhan/IndustryOverview': counts('stations', 'station where is_valid', 'division_code'),
  'GET DashboardWuhan/CylinderHealthy': counts(
    'total',
    'cylinder where approval_status = 3 and cylinder_status = 0',
    `to_char(make_date, 'YYYY')`,
  ),
  'GET DashboardWuhan/WarningAnalysis': counts('total', 'warning', 'division_code'),
  'GET DashboardWuhan/SunVideo': lists('monitor'),
  'GET DashboardWuhan/SituationOverview': counts(
    'total',
    `filling where state <> 'voided' and ${CHINA_MONTH} >= '${month(-11)}'`,
    CHINA_MONTH,
  ),
  'GET DashboardWuhan/CylinderOverview': counts('registered', ALL_REGISTERED, 'division_code'),
  'GET DashboardWuhan/DangerCheck': counts('total', `problem where state <> 'cancelled'`, 'division_code'),
  'GET /cityres/110100/110100.json': async (ask) =>
    expect(map((await ask()).features, 'properties.adcode')).toContain('110105'),
  'GET /cityres/110100/setting.json': answers({
    areaName: '北京市',
    mapZoom: 1.3,
    bubbleData: expect.any(Array),
  }),
  'GET /gzdp_config.json': as(null, answers({ select_multiple: ['420100'], station_type: ['440900'] })),
  'GET Front/frontEnd': as(
    null,
    answers({ code: '110100', temstyle: 'default', title: '气瓶质量安全追溯监管平台' }),
  ),
  'GET Front/GetApplicationName': as(null, answers({ applicationName: '气瓶质量安全追溯监管平台' })),
};

const STATION = 'name, station_type, division_code';
const inDistrict = (make) =>
  given(`regulator where division_code = '110105'`, ({ id }) => make(id, `division_code = '110105'`));
const inTwoDistricts = (rows, params) => async (ask) => {
  const RegulatorIds = map(
    await city.sql(`select id from regulator where division_code in ('110105', '110108')`),
    'id',
  ).join(',');
  await offers(`${rows} and division_code in ('110105', '110108')`, STATION, { RegulatorIds, ...params })(
    ask,
  );
};

const DROPDOWNS = {
  'GET DropDown/FillingstationForCylinderQuery': inDistrict((regulatorId, here) =>
    offers(`station where station_type = 1 and ${here}`, STATION, {
      regulatorId,
      IsAll: true,
      StationType: 1,
    }),
  ),
  'GET DropDown/fillingstation': inDistrict((regulatorId, here) =>
    offers(`station where is_valid and ${here}`, STATION, { regulatorId }),
  ),
  'GET DropDown/GetFillingStationListByType': offers('station where is_valid and station_type = 2', STATION, {
    regulatorId: 1,
    StationType: 2,
  }),
  'GET DropDown/regulator': offers('regulator', 'regulator_name'),
  'GET DropDown/cylindervendor': offers('vendor', 'vendor_name'),
  'GET DropDown/cylindertype': offers('cylinder_type where category = 2', 'name', { CylinderCategory: 2 }),
  'GET DropDown/cylinderspec': offers('spec', 'name'),
  'GET DropDown/cylinderstatus': includes({ id: 2, name: '报废' }),
  'GET DropDown/fillingMedium': offers('medium', 'medium_name'),
  'GET DropDown/division': offers('division', 'division_code, division_name'),
  'GET DropDown/inspectionstation': offers('institution', 'name'),
  'GET DropDown/GetInspectorRole': async (ask) =>
    expect(map(await ask(), 'role').sort()).toEqual(['approver', 'auditor', 'inspector', 'institution']),
  'GET DropDown/inspectionstationByIsValid': async (ask) => {
    await city.sql('update institution set is_valid = false where id = (select max(id) from institution)');
    await offers('institution where not is_valid', 'name', { IsValid: 0 })(ask);
    await offers('institution where is_valid', 'name', { IsValid: 1 })(ask);
  },
  'GET DropDown/fillingstationByDivision': offers(
    `station where is_valid and division_code = '110108'`,
    STATION,
    { DivisionCode: '110108' },
  ),
  'GET DropDown/QpregCylinderTypeCode': answers([{ name: '液化石油气钢瓶', typeCode: '2320' }], {
    CylinderCategory: 1,
  }),
  'GET DropDown/cylinderdepartment': offers('department', 'name'),
  'GET DropDown/GetinspectionstationByDivisionCode': given('institution', ({ divisionCode }) =>
    offers(`institution where is_valid and division_code = '${divisionCode}'`, 'name', {
      DivisionCode: divisionCode,
    }),
  ),
  'GET DropDown/GetFillingStationInspectionStation': offers(
    'binding where state = 3 and station_id = 1',
    'station_id, institution_id',
    { StationId: 1 },
  ),
  'GET DropDown/GetInspectionStationByProvince': as('district', async (ask) => {
    await offers('institution where is_valid', 'name', { DivisionCode: '110000' })(ask);
    expect(await ask({ DivisionCode: '120000' })).toEqual([]);
  }),
  'GET /javaApi/newSamr/DropDown/getEnterpriseStatusSelect': answers([
    { id: 1, name: '启用' },
    { id: 0, name: '禁用' },
  ]),
  'GET /javaApi/newSamr/DropDown/getEnterpriseSelect': inTwoDistricts('station where station_type = 1', {
    stationType: 1,
  }),
  'GET /javaApi/newSamr/DropDown/getFillingStationSelect': inTwoDistricts('station where is_valid'),
};

const CHECKS = `filling_check where state <> 'voided' and category = 1`;
const VOIDABLE = fillings(1, 'station_id in (select id from station where void_cut_off is null)');

const FILLING = {
  'GET CylinderFilling/fillingsummary': counts('fillingCount', fillings(1), BY_STATION),
  'GET CylinderFilling/fillinglist': lists(fillings(2), { CylinderCategory: 2 }),
  'GET CylinderFilling/summary': counts('afterCount', `${CHECKS} and stage = 'after'`, BY_STATION),
  'GET CylinderFilling/list': lists(CHECKS),
  'GET CylinderFilling/ActiveCylinderDetail': counts(
    'fillingCount',
    fillings(1, 'cylinder_id is not null'),
    'cylinder_barcode',
  ),
  'GET CylinderFilling/ActiveCylinderSummarry': counts(
    'activeCount',
    cylinders(3, `${REGISTERED} and id in (select cylinder_id from ${fillings(3)})`),
    BY_STATION,
    { CylinderCategory: 3 },
  ),
  'GET CylinderFilling/OverWeightFillinglist': lists(judged('overWeight')),
  'GET CylinderFilling/OverWeightFillingsummary': counts('breachCount', judged('overWeight'), BY_STATION),
  'GET CylinderFilling/NoArchiveSummary': counts('breachCount', judged('noArchive'), BY_STATION),
  'GET CylinderFilling/OverdueSummary': counts('breachCount', judged('expired', 'scrapped'), BY_STATION),
  'GET CylinderFilling/SpecDifferSummary': counts('breachCount', judged('specDiffer'), BY_STATION),
  'GET CylinderFilling/LessFillingSummary': counts('breachCount', judged('lessFilling'), BY_STATION),
  'GET CylinderFilling/NoBeforeFillingSummary': counts(
    'breachCount',
    judged('noBeforeCheck'),
    'station_id, operator_name',
  ),
  'GET CylinderFilling/fillingsummaryByDay': counts(
    'fillingCount',
    fillings(1),
    `(begin_time at time zone 'Asia/Shanghai')::date`,
  ),
  'GET CylinderFilling/fillingBeforeAfterlist': lists(`${CHECKS} and stage = 'before'`, { Stage: 'before' }),
  'GET CylinderFilling/AppendGasSummary': counts('appendCount', fillings(1, 'is_top_up'), BY_STATION),
  'GET CylinderFilling/AppendGasSummary?DrillColumn=abnormalCount': lists(
    fillings(1, `is_top_up and verdicts <> '{}'`),
  ),
  'GET CylinderFilling/AppendGasList': lists(fillings(1, 'is_top_up')),
  'GET CylinderFilling/AppendGasDetail': shows(
    fillings(1, 'is_top_up'),
    'cylinder_barcode, is_top_up, previous_weight::float',
  ),
  'GET CylinderFilling/ThirdFillingWarning': lists(judged('thirdParty')),
  'GET CylinderFilling/ThirdFillingWarningSummary': counts(
    'fillingCount',
    judged('thirdParty'),
    'station_id, owner_id',
  ),
  'GET CylinderFilling/CompressedGasFillingGroup': lists(fillings(2, 'group_code is not null')),
  'GET CylinderFilling/QueryAbnormalFilling': lists(fillings(1, `verdicts <> '{}'`)),
  'GET CylinderFilling/vcSummary': counts('fillingCount', fillings(3), BY_STATION),
  'GET CylinderFilling/vcList': lists(fillings(3)),
  'GET CylinderFilling/ContinueFilling': lists(judged('tooFrequent')),
  'POST CylinderFilling/AddBeforeAfterRecord': given(IN_USE, ({ id, stationId, barcode }) =>
    adds(`filling_check where stage = 'before' and cylinder_id = ${id}`, {
      stationId,
      cylinderBarcode: barcode,
      stage: 'before',
      passed: true,
    }),
  ),
  'POST CylinderFilling/RegulatorStopCylinder': changes(
    IN_USE,
    ({ barcode }) => ({ barcode, statusReason: REASON }),
    'cylinder_status = 7',
  ),
  'POST CylinderFilling/RegulatorLostCylinder': changes(
    IN_USE,
    { statusReason: REASON },
    'cylinder_status = 10',
  ),
  'POST CylinderFilling/RegulatorOperateCylinder': lists('cylinder_change where operation is not null'),
  'POST CylinderFilling/DeleteRecordByFillingGuid': changes(
    VOIDABLE,
    ({ fillingGuid }) => ({ fillingGuid, voidReason: REASON }),
    `state = 'voided'`,
  ),
  'POST CylinderFilling/BatchDeleteRecord': changes(
    VOIDABLE,
    ({ id }) => ({ ids: [id], voidReason: REASON }),
    `state = 'voided'`,
  ),
  'POST CylinderFilling/AbnormalFillingApprove': changes(
    `filling where state = 'explained'`,
    {},
    `state = 'accepted'`,
  ),
};

/** Its list has a cylinder's rows of that table. */
const listsItsOwn = (table, more = 'true') =>
  given(having(table, more), ({ id }) => lists(`${table} where cylinder_id = ${id} and ${more}`, { Id: id }));
const tellsHistory = given(having('inspection', `state = 'effective'`), ({ id }) => async (ask) => {
  const { list } = await ask({ Id: id, CountPerPage: 500 });
  expect(map(list, 'event')).toEqual(expect.arrayContaining(['recorded', 'inspected']));
});
const exportsAll = async (ask) => {
  const [{ barcode }, book] = [await first(cylinders(2)), XLSX.read(await ask({ CylinderCategory: 2 }))];
  const rows = XLSX.utils.sheet_to_json(book.Sheets[book.SheetNames[0]]);
  expect(rows).toHaveLength((await city.sql(`select from ${cylinders(2)}`)).length);
  expect(map(rows, '气瓶条码')).toContain(barcode);
};

const CYLINDER = {
  'GET Cylinder/list': lists(cylinders(1, 'station_id in (1, 2)'), { StationIds: '1,2' }),
  'GET Cylinder/list?isExport=true': exportsAll,
  'POST Cylinder/list?isExport=true': exportsAll,
  'GET Cylinder/countByStation': counts('total', cylinders(1), BY_STATION),
  'GET Cylinder/CountTransferCylinderByStation': counts(
    'inCount',
    ofCylinders('transfer', 1, `state = 'approved'`),
    'receiver_id',
  ),
  'GET Cylinder/countByDepartment': counts('cylinderCount', cylinders(3, REGISTERED), 'department_id'),
  'GET Cylinder/queryBaseInfoById': shows(
    cylinders(3),
    'barcode, serial_number, plate_num, proof_material, audit_person_name',
  ),
  'GET Cylinder/queryInspectionInfoById': listsItsOwn('inspection', `state = 'effective'`),
  'GET Cylinder/queryImageInfoById': listsItsOwn('file', `image_type = 'archive'`),
  'GET Cylinder/queryIssuedInfoById': listsItsOwn('certified_cylinder'),
  'GET Cylinder/queryHistoryInfoById': tellsHistory,
  'GET Cylinder/queryHistoryInfoById2': tellsHistory,
  'GET Cylinder/queryCylinderValveById': listsItsOwn('valve'),
  'GET Cylinder/QueryCylinderChainById': tellsHistory,
  'GET Cylinder/CylinderLastFilling': async (ask) => {
    const [{ id, barcode }] = await city.sql(
      `select id, cylinder_barcode as barcode from ${fillings(1, 'cylinder_id is not null')} order by begin_time desc, id desc`,
    );
    expect(await ask({ Barcode: barcode })).toMatchObject({ list: [{ id }] });
  },
  'GET Cylinder/AuditStatistics': counts('pending', PENDING, 'division_code'),
  'GET /api/data/GasCylinder/LostSummary': counts('lost', cylinders(1, 'cylinder_status = 10'), BY_STATION),
  'GET Cylinder/CancleAuditList': lists('cylinder where approval_status = 3 or approved_time is not null'),
  'GET Cylinder/GetMaxLimitByCylinderTypeAndMedium': given(
    `spec where name = 'YSP35.5'`,
    ({ typeId, mediumId }) =>
      async (ask) =>
        expect(map(await ask({ TypeId: typeId, MediumId: mediumId }), 'fillLimit')).toEqual([
          1.9, 5, 9.8, 14.9, 49.5,
        ]),
  ),
  'GET Cylinder/GetCylinderRepeatRule': lists('repeat_rule'),
  'GET Cylinder/vclist': lists(cylinders(3, 'issued_no is not null'), { isIssued: 1 }),
  'GET Cylinder/autoaudit/list': lists('cylinder where auto_audit is not null'),
  'GET Cylinder/belongTo': given(cylinders(1, 'station_id = 2'), ({ barcode, belongType }) => async (ask) => {
    const { name } = await first('station where id = 2');
    expect(await ask({ Barcode: barcode })).toMatchObject({ stationId: 2, stationName: name, belongType });
  }),
  'GET Cylinder/noPassIssued': lists(cylinders(3, 'cylinder_status = 0 and issued_no is null')),
  'GET Cylinder/AbnormalCylinderAccurateList': given(
    cylinders(1, ABNORMAL),
    ({ id, barcode }) =>
      async (ask) => {
        await lists(`cylinder where id = ${id}`, { Barcode: barcode })(ask);
        expect(await ask({ Barcode: barcode.slice(1) })).toMatchObject({ totalCount: 0 });
      },
  ),
  'GET Cylinder/GetTracingConfig': includes({ id: 1, showsOwner: true }, { StationId: 1 }),
  'POST Cylinder/CylinderAdd': given(IN_USE, (like) =>
    adds(cylinders(1, `barcode = 'NEW1'`), newCylinder('NEW1', like)),
  ),
  'POST Cylinder/AddCylinderRepeatRule': adds(`repeat_rule where division_code = '110101'`, {
    divisionCode: '110101',
    keyFields: '123',
  }),
  'POST Cylinder/UpdateCylinderRepeatRule': changes(
    'repeat_rule',
    { keyFields: '1235' },
    `key_fields = '1235'`,
  ),
  'POST Cylinder/DelCylinderRepeatRule': removes('repeat_rule'),
  'POST Cylinder/CancleAudit': changes(IN_USE, { auditNotice: REASON }, 'approval_status = 1'),
  'POST Cylinder/GetCylinderVendorSeal': given('vendor where seal is not null', ({ id }) =>
    offers(`vendor where id = ${id}`, 'vendor_name, seal', { VendorId: id }),
  ),
  'POST Cylinder/autoaudit/batch': changes(
    `${PENDING} and auto_audit = 'held' and audit_notice is null`,
    ({ id }) => ({ ids: [id] }),
    'approval_status = 3',
  ),
  'POST Cylinder/delete': changes(IN_USE, { statusReason: REASON }, 'cylinder_status = 8'),
  'POST Cylinder/UpdateTracingConfig': given(`${IN_USE} and station_id = 2`, ({ barcode }) => async (ask) => {
    await ask({ id: 2, showsMaker: false });
    await includes(
      { barcode, vendorName: null },
      { Barcode: barcode },
    )(asking('GET PublicQuery/PublicQueryList', null));
  }),
  'PUT Cylinder/CylinderUpdate': changes(IN_USE, { selfCode: 'Z-1' }, `self_code = 'Z-1'`),
};

const BLACKLISTED = `blacklisting where state = 'active'`;
const withBlacklistedVehicle = (check) => async (ask) => {
  const { barcode } = await office.vehicle();
  await asking('POST CylinderBlack/AddBlackList')({
    cylinderBarcode: barcode,
    reasonType: 'defect',
    reason: REASON,
  });
  await check(ask);
};
const approves = (table, more) =>
  changes(`${table} where state = 1`, { auditResult: 1, ...more }, 'state = 3');

/** The specification names these groups, and only some of their calls. */
const GROUPS = {
  'GET AbnormalCylinder/summary': counts('total', cylinders(1, ABNORMAL), BY_STATION),
  'GET AbnormalCylinder/list': lists(cylinders(1, ABNORMAL)),
  'GET AbnormalCylinder/vcList': lists(cylinders(3, ABNORMAL)),
  'POST AbnormalCylinder/listPost': lists(cylinders(1, 'cylinder_status = 7'), { Status: 7 }),
  'POST AbnormalCylinder/BatchRestore': changes(
    cylinders(1, ABNORMAL),
    ({ id }) => ({ ids: [id], statusReason: REASON }),
    'cylinder_status = 0',
  ),
  'GET AbnormalCylinder/vcSummary': counts('total', cylinders(3, ABNORMAL), BY_STATION),

  'GET CylinderBlack/summary': counts('total', cylinders(1, 'black_list'), BY_STATION),
  'GET CylinderBlack/list': lists(ofCylinders('blacklisting', 1)),
  'GET CylinderBlack/BlackListDetail': shows(BLACKLISTED, 'cylinder_barcode, reason, operation_name'),
  'POST CylinderBlack/AddBlackList': changes(
    IN_USE,
    ({ barcode }) => ({ cylinderBarcode: barcode, reasonType: 'defect', reason: REASON }),
    'black_list',
  ),
  'GET CylinderBlack/vcSummary': withBlacklistedVehicle(
    counts('total', cylinders(3, 'black_list'), BY_STATION),
  ),
  'GET CylinderBlack/vcList': withBlacklistedVehicle(lists(ofCylinders('blacklisting', 3))),
  'POST CylinderBlack/cancelChoose': changes(BLACKLISTED, { cancelReason: REASON }, `state <> 'active'`),
  'POST CylinderBlack/bulkCancel': changes(
    BLACKLISTED,
    ({ id }) => ({ ids: [id], cancelReason: REASON }),
    `state <> 'active'`,
  ),

  'GET UnitManage/QueryLockRule': lists('lock_rule'),
  'POST UnitManage/LockScale': changes(
    `device_lock where device_id is null and state = 'open'`,
    { reason: REASON },
    `state = 'locked'`,
  ),
  'GET UnitManage/QueryLockStatus': lists(ofStations('device_lock', `state = 'locked'`), { State: 'locked' }),
  'GET UnitManage/QueryFillStation?FileColumn=licencePicture': given(
    'station where station_type = 1 and licence_picture is not null',
    ({ id }) =>
      async (ask) =>
        expect((await ask({ FileRow: id })).equals(readFileSync('app/demo/pictures/licence.png'))).toBe(true),
  ),
  'GET UnitManage/QueryFillingStationUnion': lists('union_member'),
  'GET UnitManage/QueryScaleDevice': lists(
    ofStations('device', `kind in ('scale', 'dispenser', 'manifold')`),
  ),
  'GET UnitManage/QueryMonitor': lists('monitor'),
  'GET UnitManage/QueryInspectUser': lists('inspector'),
  'POST UnitManage/UpdateExpiryWarning': changes(
    'station where is_valid and licence_expiry is null',
    { licenceWarningMonths: 11 },
    'licence_warning_months = 11',
  ),
  'GET UnitManage/QueryOperator': lists(ofStations('filling_operator')),
  'GET UnitManage/QuerySendUnit': lists('send_unit'),
  'GET UnitManage/QueryStationToken': lists('station_token'),
  'POST UnitManage/AddStationToken': async (ask) => {
    const { secrets } = await ask({ stationId: 1 });
    const { body } = await withToken(secrets[0].value, '/api/device/permit?barcode=UNKNOWN');
    expect(body.reasons).toContain('noArchive');
  },
  'GET UnitManage/QueryDistrict': lists('division'),
  'POST UnitManage/AddDistrict': adds(
    `division where division_code = '330102' and division_name = '上城区'`,
    { divisionCode: '330102' },
  ),
  'POST UnitManage/UpdateDistrict': changes(
    `division where division_code = '110119'`,
    { divisionName: '改名' },
    `division_name = '改名'`,
  ),
  'POST UnitManage/DeleteDistrict': async (ask) => {
    await asking('POST UnitManage/AddDistrict')({ divisionCode: '310101' });
    await removes(`division where division_code = '310101'`)(ask);
  },
  'GET UnitManage/QueryRegulatorUnit': lists('regulator'),
  'GET UnitManage/QueryInspectStation': lists('institution'),
  'GET UnitManage/QueryFillStation': lists('station where station_type = 1'),
  'DELETE UnitManage/DeleteFillingFrequency': removes('filling_limit'),
  'DELETE UnitManage/DeleteFillingStationUnion': changes(
    'union_member where leave_time is null',
    {},
    'leave_time is not null',
  ),

  'POST CylinderInspection/UpdateInspection': changes(
    inspections(1, `state = 'effective' and result = 1`),
    { reportCode: 'R-1', reason: REASON },
    `report_code = 'R-1'`,
  ),
  'POST CylinderInspection/DeleteInspection': changes(inspections(1), { reason: REASON }, `state = 'voided'`),
  'GET CylinderInspection/CylinderValid': given(IN_USE, ({ id, barcode }) =>
    answers({ valid: true, cylinder: { id } }, { Barcode: barcode }),
  ),
  'GET CylinderInspection/PhotoList': lists(inspections(1, `state = 'effective' and photos is not null`)),
  'GET CylinderInspection/byDepartment': counts('total', inspections(3), 'department_id'),
  'GET CylinderInspection/byVcInspectionStation': counts('total', inspections(3), 'institution_id'),
  'GET CylinderInspection/vcList': lists(inspections(3, `state in ('effective', 'voided')`)),
  'GET CylinderInspection/InspectionByFillingStation': counts('total', inspections(1), 'cylinder.station_id'),
  'GET CylinderInspection/GetCylinderInspectionUploadList': counts('total', inspections(1), 'institution_id'),

  'GET CylinderInspectionReport/list': lists('inspection_report'),
  'GET CylinderUpdateApply/list': lists(`amendment where kind in ('update', 'retag')`),
  'POST CylinderUpdateApply/Audit': approves('amendment'),
  'GET Apply/list': lists(PENDING, { ApprovalStatus: 1 }),
  'POST Apply/Audit': changes(PENDING, { auditResult: -1, auditNotice: REASON }, 'approval_status = 2'),
  'GET Insurance/PolicyList': lists('policy where state in (3, 4)'),
  'POST Insurance/Cancel': changes(
    'policy where state = 3 and expiry > now()',
    { endReason: REASON },
    'state = 4',
  ),
  'GET InspectionStationFillingStationApply/list': lists('binding'),
  'POST InspectionStationFillingStationApply/Audit': approves('binding'),
  'GET VehicleWhiteList/list': lists('vehicle_pass'),
  'POST VehicleWhiteList/Audit': approves('vehicle_pass'),
  'GET Monitor/list': lists('monitor where station_id = 1', { StationId: 1 }),
  'POST Monitor/Add': adds(`monitor where name = '后门'`, { stationId: 1, name: '后门' }),
  'GET IotDevice/list': lists(`device where kind not in ('scale', 'dispenser', 'manifold')`),
  'GET CylinderChange/list': lists(ofCylinders('cylinder_change', 1)),
  'GET AuditApprovedCylinderSpotCheck/list': lists('spot_check'),
  'POST AuditApprovedCylinderSpotCheck/Draw': adds('spot_check', { divisionCode: '110105', sampleSize: 1 }),
  'GET CylinderFillingHistory/list': lists(`filling where state = 'voided' and category = 1`),
  'GET ProblemRecord/list': lists('problem'),
  'POST ProblemRecord/Close': changes(`problem where state = 'reported'`, {}, `state = 'closed'`),
  'GET Supervise/ProjectList': lists('supervise_project'),
  'GET Supervise/TaskList': lists('supervise_task'),
  'POST Supervise/ReviewTask': changes(
    `supervise_task where state = 'replied'`,
    { auditResult: 1 },
    `state = 'accepted'`,
  ),
  'GET LawsFile/list': lists('laws_file'),
  'GET FillingStationAnnualAudit/list': lists('annual_audit'),
  'POST FillingStationAnnualAudit/Audit': approves('annual_audit'),
  'GET App/list': lists(`feedback where state <> 'deleted'`),
  'POST App/DelFeedBack': changes(`feedback where state = 'open'`, {}, `state = 'deleted'`),
  'GET XlhtCheck/QueryCheckInfoList': lists(`supervision_check where record_state <> 'voided'`),
  'GET XlhtCheck/QueryCheckType': lists('checklist'),
  'GET XlhtCheck/QueryCheckInfoDetail': shows(`supervision_check where state = 3`, 'check_no, state, remedy'),
  'GET Parameter/GetStopNeedAuditParam': as('station', answers({ stopNeedAudit: true })),
};

const SIGNED = inspections(3, `state = 'effective' and approver_time is not null`);
const showsReport = shows(SIGNED, 'cylinder_barcode, report_code, hydrostatic, approver_name');
const byPlate = given(cylinders(3, 'plate_num is not null'), ({ plateNum }) =>
  lists(cylinders(3, `plate_num = '${plateNum}'`), { PlateNumber: plateNum }),
);

/** Decides a new application for a certificate, which `name` names in the call. */
const reviews = (name) => async (ask) => {
  const { plateNum } = await office.vehicle();
  await office.done('driver', 'VehicleCylinder/VcCertApplication', 'add', {
    ...PARTICULARS,
    plateNum,
    documents: [await office.document()],
  });
  const values = ({ id }) => ({ [name]: name === 'ids' ? [id] : id, auditResult: 1 });
  await changes(`certificate where plate_num = '${plateNum}'`, values, 'certificate_no is not null')(ask);
};

const SECOND_CLIENT = {
  'GET /swagger/CertApplication/Detail': as(
    null,
    given('certificate where state = 3', ({ registerId, certificateNo, plateNum }) =>
      answers(
        {
          CertApplication: { CertificateNo: certificateNo, PlateNumber: plateNum },
          Cylinders: expect.arrayContaining([expect.objectContaining({ ProductNo: expect.any(String) })]),
        },
        { RegisterId: registerId },
      ),
    ),
  ),
  'POST /swagger/Auth/Login': async (ask) => {
    const { ResultInfo } = await ask.as('city')({
      clientKey: 'k',
      uid: 'city',
      type: 4,
      unitCode: '',
      cnName: '',
      approvalArea: 0,
    });
    expect((await withToken(ResultInfo.Token, '/api/samr/Auth/GetProfile')).body.loginCode).toBe('city');
  },
  'GET /swagger/Review/Page': lists('certificate'),
  'GET /swagger/Review/ByPlateNumber': byPlate,
  'GET /swagger/Review/ByPlateNumber/Full': byPlate,
  'GET /swagger/Review/Config': includes({ name: 'auditStop', value: 'true' }),
  'GET /swagger/Review/Analyze': counts('issued', 'certificate where state = 3', 'division_code'),
  'GET /swagger/Review/tobeReviewList': lists('certificate where state = 1'),
  'GET /swagger/Review/webReviewDetail': shows('certificate', 'plate_num, state, use_company_name'),
  'GET /swagger/Review/webReviewedList': lists('certificate where state in (2, 3, 4)'),
  'POST /swagger/Review/SendResult': reviews('id'),
  'POST /swagger/Review/SendResult/Many': reviews('ids'),
  'POST /swagger/Review/Config': edits(
    'Setting/ReviewSetting',
    () => city.row('admin', 'Setting/ReviewSetting', { name: 'holdNoLimit' }),
    { value: 'true' },
    { value: 'true' },
  ),
  'POST /swagger/Review/webReviewSubmit': reviews('id'),
  'POST /swagger/Review/webReviewSubmitBatch': reviews('ids'),
  'GET /swagger/ApplicantUser/List': lists('department where id in (select department_id from certificate)'),
  'GET /swagger/CylinderInspectionRecord/queryList': lists(inspections(3, 'true')),
  'GET /swagger/CylinderInspectionRecord/inspectDetail': showsReport,
  'GET /swagger/CylinderInspectionRecord/queryExamine': lists(`inspection where state = 'submitted'`),
  'GET /swagger/CylinderInspectionRecord/print': lists(SIGNED),
  'GET /swagger/CylinderInspectionRecord/printDetail': showsReport,
  'GET /swagger/CylinderInspectionRecord/printDetailById': showsReport,
  'POST /swagger/CylinderInspectionRecord/inspectExamine': as(
    'auditor',
    changes(`inspection where state = 'submitted'`, { auditResult: 1 }, `auditor_login = 'auditor'`),
  ),
  'POST /swagger/CylinderInspectionRecord/inspectApproval': as(
    'approver',
    changes(`inspection where state = 'audited'`, { auditResult: 1 }, `state = 'effective'`),
  ),
  'GET /swagger/Vehicle/getVehicleType': offers('vehicle_type', 'name'),
  'GET /swagger/SystemBaseData/CylinderType': offers('cylinder_type', 'name'),
  'GET /swagger/ValveManufacturer/query': lists('valve_maker'),
  'POST /swagger/ValveManufacturer/add': adds(`valve_maker where name = '新阀门厂'`, { name: '新阀门厂' }),
  'POST /swagger/ValveManufacturer/edit': changes(
    'valve_maker',
    { licenceNo: 'TS-1' },
    `licence_no = 'TS-1'`,
  ),
  'DELETE /swagger/ValveManufacturer/delete': async (ask) => {
    const { id } = await asking('POST /swagger/ValveManufacturer/add')({ name: '误录' });
    await removes(`valve_maker where id = ${id}`)(ask);
  },
  'GET /swagger/ValveType/query': lists('valve_type'),
  'POST /swagger/ValveType/add': adds(`valve_type where name = 'QF-1'`, { name: 'QF-1', makerId: 1 }),
  'POST /swagger/ValveType/edit': changes('valve_type', { workingPressure: 21 }, 'working_pressure = 21'),
  'DELETE /swagger/ValveType/delete': async (ask) => {
    const { id } = await asking('POST /swagger/ValveType/add')({ name: '误录', makerId: 1 });
    await removes(`valve_type where id = ${id}`)(ask);
  },
  'GET /swagger/Cylinder/orgQuery': offers('institution', 'name'),
  'GET /swagger/Cylinder/orgTotal': counts(
    'total',
    cylinders(3, REGISTERED),
    'install_entity_name, inspection_station_id',
  ),
  'GET /swagger/Cylinder/orgDetailList': given(
    cylinders(3, 'inspection_station_id is not null'),
    ({ inspectionStationId }) =>
      lists(cylinders(3, `inspection_station_id = ${inspectionStationId}`), {
        InspectionStationId: inspectionStationId,
      }),
  ),
  'GET /swagger/Cylinder/getNextInspectDateList': lists(
    cylinders(
      3,
      `cylinder_status = 0 and to_char(next_inspection_date, 'YYYY-MM') between '${month()}' and '${month(3)}'`,
    ),
  ),
};

describe.each(
  Object.entries({ PUBLIC, AUTH, DASHBOARD, DROPDOWNS, FILLING, CYLINDER, GROUPS, JAVA, SECOND_CLIENT }),
)('%s', (_, calls) => {
  test.each(Object.entries(calls))('%s', (call, check) => check(asking(call)));
});

test.each(['CylinderLastFilling', 'belongTo', 'AbnormalCylinderAccurateList'])(
  "Cylinder/%s tells nothing of another station's cylinder, nor to a role without the archive",
  async (name) => {
    const { barcode } = await first(
      `${having('filling', `state <> 'voided'`)} and category = 1 and station_id <> 1 and ${ABNORMAL}`,
    );
    const [own, other, ungranted] = await Promise.all(
      ['city', 'station', 'insurer'].map((login) =>
        send(`GET Cylinder/${name}`, login, { Barcode: barcode }),
      ),
    );
    expect([own, other].map(({ body }) => JSON.stringify(body).includes(barcode))).toEqual([true, false]);
    expect(ungranted.status).toBe(403);
  },
);

test('the calls that are not built answer 404, and are exactly those that the manual lists', async () => {
  const [, section] = /^## Calls that are not built$(.*?)^## /ms.exec(
    readFileSync('docs/platform/differences.md', 'utf8'),
  );
  expect(map([...section.matchAll(/^\| `(.*?)`/gm)], 1)).toEqual(NOT_BUILT);
  for (const call of NOT_BUILT) expect([call, (await send(call, 'admin')).status]).toEqual([call, 404]);
});
